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

#[cfg(unix)]
#[test]
fn results_that_wait_in_the_journal_are_mentioned_and_stay_with_their_sheet() {
    let lab = Lab::new(SQUARE);
    // Its sheets `A` and `B` have the same two rows, with no results.
    std::fs::write(lab.path("two.xlsx"), include_bytes!("two-sheets.xlsx")).unwrap();
    lab.write("open.sh", "touch '.~lock.two.xlsx#'; echo 1");
    lab.bo("suggest --data two.xlsx").expect(3, "--sheet");
    lab.bo("run --data two.xlsx --sheet A --budget 2 -- sh open.sh {a} {b}").expect(5, "journal");
    std::fs::remove_file(lab.path(".~lock.two.xlsx#")).unwrap();
    lab.bo("suggest --data two.xlsx --sheet A").expect(0, "may lack 2 results");
    lab.bo("run --data two.xlsx --sheet B --budget 2 -- echo 2").expect(0, "Best: y = 2");
    lab.bo("run --data two.xlsx --sheet A --budget 2 -- echo 3")
        .expect(0, "Put back 2")
        .expect(0, "Best: y = 1");
}
