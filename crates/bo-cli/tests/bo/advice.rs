//! What the report advises, in words, as JSON and in its figures.

use crate::{Lab, SQUARE, bowl, numbers, survey};
use serde_json::json;

/// A sine of so high a frequency is noise, with a standard deviation of 0.71.
fn noise(a: f64, b: f64) -> f64 {
    (1e6 * a * b).sin()
}

fn lab(space: &str, data: &str) -> Lab {
    let lab = Lab::new(space);
    lab.write("results.csv", data);
    lab
}

#[test]
fn the_row_to_use_is_no_lucky_one_and_the_predicted_best_is_no_worse() {
    let lab = lab(SQUARE, &(survey(40, |a, b| bowl(a, b) + 0.2 * noise(a, b)) + "0.75,0.8,-0.2\n"));
    let found = lab.findings();
    let [row, best] = ["recommended", "predicted_best"].map(|key| &found[key]);
    let truth = |at: &serde_json::Value| {
        bowl(at["settings"]["a"].as_f64().unwrap(), at["settings"]["b"].as_f64().unwrap())
    };
    let outcome = |at: &serde_json::Value, key: &str| at["outcomes"]["y"][key].as_f64().unwrap();
    assert!(
        truth(row) < 0.06 && truth(best) < 0.03 && outcome(best, "mean") <= outcome(row, "mean"),
        "{found}"
    );
    assert!((outcome(row, "low")..outcome(row, "high")).contains(&truth(row)));
    assert_eq!((&found["front"], found["best_rows"].as_array().unwrap().len()), (&json!([42]), 5));
    assert!(best["settings"]["a"].to_string().len() <= 5, "{best}");
    assert!(lab.bo("report").stdout.starts_with(&format!("Use line {}.", row["line"])));
}

#[test]
fn replicates_do_not_flatter_the_check() {
    let once = numbers(&survey(16, noise));
    let thrice = once
        .iter()
        .flat_map(|r| [-0.03, 0.0, 0.04].map(|error| format!("{},{},{}\n", r[0], r[1], r[2] + error)));
    let lab = lab(SQUARE, &("a,b,y\n".to_owned() + &thrice.collect::<String>()));
    assert!(lab.findings()["models"]["y"]["r2"].as_f64().unwrap() < 0.3);
    assert!(lab.bo("report").stdout.contains("predicts poorly"));
}

#[test]
fn a_stray_is_named_by_its_line_and_flattens_no_figure() {
    let lab = lab(SQUARE, &format!("Bowl\n\n{}0.4,0.4,999999\n0.9,0.1,failed\n", survey(20, bowl)));
    assert_eq!(lab.findings()["models"]["y"]["suspect_lines"], json!([24]));
    assert!(lab.bo("report").stdout.contains("Check line 24: its y is 999999"));
    let page = lab.read("results.report.html");
    assert!(page.contains(">left out<") && page.contains(">failed<") && page.contains(">0.5<"), "{page}");
}

#[test]
fn a_sorted_sheet_has_no_best_so_far() {
    let mut rows = numbers(&survey(12, bowl));
    for is_sorted in [false, true] {
        let text: String = rows.iter().map(|row| format!("{},{},{}\n", row[0], row[1], row[2])).collect();
        let lab = lab(SQUARE, &format!("a,b,y\n{text}"));
        lab.bo("report").expect(0, "");
        assert_eq!(lab.read("results.report.html").contains(">best so far<"), !is_sorted);
        rows.sort_by(|a, b| b[2].total_cmp(&a[2]));
    }
}

#[test]
fn untried_values_and_the_ranges_behind_importances_are_stated() {
    let space = "parameter = [{ name = 'a', type = 'real', low = 0, high = 9 }, { name = 'c', type = 'choice', values = ['p', 'q', 'r'] }]";
    let lab = lab(space, "a,c,y\n2,p,4\n3,p,2\n4,q,3\n5,q,5\n6,p,9\n7,p,16\n");
    let found = lab.findings();
    assert_eq!(found["untried"], json!({ "a": [], "c": ["r"] }));
    let printed = lab.bo("report").stdout;
    assert!(
        ["Not yet tried for c: r.", "2 to 7", "2 of 3 values"].iter().all(|text| printed.contains(text)),
        "{printed}"
    );
}

#[test]
fn a_rounded_mixture_still_sums_to_one() {
    let parts = ["a", "b", "c"]
        .map(|name| format!("{{ name = '{name}', type = 'real', low = 0, high = 1 }}"))
        .join(",");
    let space =
        format!("parameter = [{parts}]\n[[constraint]]\nterms = {{ a = 1, b = 1, c = 1 }}\nequals = 1");
    let row = |r: &Vec<f64>| {
        let x = [r[0], (1.0 - r[0]) * r[1], (1.0 - r[0]) * (1.0 - r[1])];
        let loss: f64 = x.iter().map(|x| (x - 1.0 / 3.0).powi(2)).sum();
        format!("{},{},{},{}\n", x[0], x[1], x[2], loss + 0.02 * r[2])
    };
    let data: String = numbers(&survey(25, noise)).iter().map(row).collect();
    let found = lab(&space, &format!("a,b,c,y\n{data}")).findings();
    let settings = found["predicted_best"]["settings"].as_object().unwrap();
    assert!((settings.values().map(|value| value.as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 1e-12);
    assert!(settings.values().all(|value| value.to_string().len() <= 5), "{settings:?}");
}

#[test]
fn a_replicate_is_announced() {
    let lab = lab(SQUARE, &survey(50, |a, b| bowl(a, b) + 0.2 * noise(a, b)));
    let printed = lab.bo("suggest --count 3 --append").expect(0, "suggested row 1 is a replicate of line");
    let line: usize =
        printed.stderr.split("line ").nth(1).unwrap().split('.').next().unwrap().parse().unwrap();
    assert_eq!(numbers(&printed.stdout)[0][..2], numbers(&lab.data())[line - 2][..2]);
    assert!(!lab.bo("suggest --count 3").expect(0, "").stderr.contains("replicate"));
}

#[test]
fn with_too_few_results_json_still_has_the_row_to_use() {
    let found = lab(SQUARE, "a,b,y\n0.1,0.2,5\n2,0.4,1\n0.5,0.6,3\n").findings();
    assert_eq!((&found["recommended"]["line"], &found["predicted_best"]), (&json!(4), &json!(null)));
}
