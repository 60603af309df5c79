use crate::{Lab, SQUARE};

#[test]
fn a_campaign_in_a_workbook_has_the_rows_of_one_in_text() {
    let lab = Lab::new(SQUARE);
    let rows = ["results.csv", "results.xlsx"].map(|data| {
        lab.bo(&format!("design --count 3 --out {data}")).expect(0, "Wrote 3 rows");
        lab.bo(&format!("design --count 5 --out {data}")).expect(1, "exists");
        lab.bo(&format!("suggest --count 2 --append --data {data}")).expect(0, "from line 5");
        if cfg!(unix) {
            lab.bo(&format!("run --budget 8 --data {data} -- echo {{a}}")).expect(0, "budget is spent");
        }
        lab.rows(&format!("suggest --data {data}"))[0][..2].to_vec()
    });
    assert_eq!(rows[0], rows[1]);
    assert!(std::fs::read(lab.path("results.xlsx")).unwrap().starts_with(b"PK"));
    lab.bo("suggest --data results.xlsx --sheet March").expect(3, "no sheet `March`; it has `Runs`");
}
