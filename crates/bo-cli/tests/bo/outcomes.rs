//! Limits and several objectives, from the data file to the report.

use crate::{Lab, SQUARE, numbers};
use serde_json::json;

fn lab(outcomes: &str) -> Lab {
    let lab = Lab::new(SQUARE);
    lab.write("space.toml", &format!("{SQUARE}\n{outcomes}"));
    lab
}

const LIMITED: &str =
    "objective = { name = 'y', goal = 'maximize' }\nlimit = [{ name = 'waste', at_most = 1 }]";

/// Rows with y = 100 a and waste = `base` + 3 a².
fn rows(base: f64) -> String {
    let points = (1..=14).map(|i| (f64::from(i) / 15.0, (f64::from(i) * 0.618).fract()));
    points.fold("a,b,y,waste\n".into(), |text, (a, b)| {
        format!("{text}{a},{b},{},{}\n", 100.0 * a, base + 3.0 * a * a)
    })
}

#[test]
fn the_row_to_use_and_the_predicted_best_keep_to_the_limit() {
    let lab = lab(LIMITED);
    lab.write("results.csv", &rows(0.0));
    let findings = lab.findings();
    assert_eq!((&findings["recommended"]["line"], &findings["front"]), (&json!(9), &json!([9])));
    let predicted = findings["predicted_best"]["settings"]["a"].as_f64().unwrap();
    assert!((0.56..=3f64.powf(-0.5)).contains(&predicted), "{predicted}");
    assert!(lab.read("results.report.html").contains("The chance that the true waste is at most 1"));

    lab.write("ideas.csv", "a,b\n0.5,0.5\n0.7,0.5\n");
    let printed = lab.bo("predict ideas.csv").expect(0, "").stdout;
    assert!(printed.starts_with("a,b,y_mean,y_low,y_high,waste_mean,waste_low,waste_high,waste_chance\n"));
    let predicted = numbers(&printed);
    assert!(
        (predicted[0][5] - 0.75).abs() < 0.01 && [predicted[0][8], predicted[1][8]] == [1.0, 0.0],
        "{printed}"
    );
}

#[test]
fn with_nothing_acceptable_the_nearest_rows_are_shown() {
    let lab = lab(LIMITED);
    lab.write("results.csv", &rows(2.0));
    let printed = lab.bo("report").expect(0, "").stdout;
    assert!(printed.contains("no row meets every limit. The nearest is line 2"), "{printed}");
    assert!(printed.contains("fails the limit on waste"));
    let findings = lab.findings();
    assert!(findings["recommended"].is_null() && findings["predicted_best"].is_null());
}

#[test]
fn the_front_leaves_out_beaten_unacceptable_and_unfinished_rows() {
    let objectives = "objective = [{ name = 'y', goal = 'maximize' }, { name = 'cost', goal = 'minimize' }]";
    let lab = lab(&format!("{objectives}\nlimit = [{{ name = 'waste', at_most = 1 }}]"));
    let rows =
        "0.1,0.1,10,1,0\n0.5,0.5,50,5,0\n0.6,0.2,40,6,0\n0.9,0.9,90,2,3\n0.3,0.7,99,,\n0.2,0.9,failed,,\n";
    lab.write("results.csv", &format!("a,b,y,cost,waste\n{rows}"));
    let findings = lab.findings();
    assert_eq!(findings["front"], json!([2, 3]));
    assert_eq!(findings["rows"], json!({ "results": 5, "failed": 1, "under_way": 0 }));
}

#[cfg(unix)]
#[test]
fn a_run_keeps_every_result_even_if_some_are_missing() {
    let lab = lab(LIMITED);
    lab.run("--budget 2", "echo y=$1 waste=nan").expect(0, "No row meets every limit");
    lab.run("--budget 4", "echo y=$1 waste=$2").expect(0, "Best: y = ");
    let data = lab.data();
    assert_eq!(data.matches(",failed\n").count(), 2);
    assert!(numbers(&data)[2..].iter().all(|row| row[..2] == row[2..]));
    std::fs::remove_file(lab.path("results.csv")).unwrap();
    lab.run("--budget 1 --recover", "exit 1").expect(0, "Put back 4");
    assert_eq!(lab.data(), data);
}
