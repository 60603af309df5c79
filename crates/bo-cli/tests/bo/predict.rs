//! `bo predict`.

use crate::{Lab, SQUARE, bowl, numbers, survey};

#[test]
fn rows_come_back_in_their_own_dialect_with_predictions_that_hold() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", &survey(25, |a, b| bowl(a, b) + 0.03 * (1e6 * a * b).sin()));
    lab.write("ideas.csv", "Ideas\r\nB;Note;A\r\n0,70;\"x; y\";0,3\r\n\r\n0,1;;0,9\r\n1,2;far;0,5\r\n");
    let printed =
        lab.bo("predict ideas.csv").expect(0, "1 row outside the bounds or constraints, from line 6").stdout;
    assert!(printed.starts_with("B;Note;A;y_mean;y_low;y_high\r\n0,70;\"x; y\";0,3;"), "{printed}");
    let rows = numbers(&printed.replace("; ", "").replace(',', ".").replace(';', ","));
    assert_eq!(rows.len(), 3);
    for row in rows {
        assert!((row[4]..row[5]).contains(&bowl(row[2], row[0])) && row[5] - row[4] < 0.5, "{row:?}");
    }
    // Its own output gets new predictions in place of the old ones.
    lab.write("again.csv", &printed);
    assert_eq!(lab.bo("predict again.csv").stdout, printed);
}

#[test]
fn it_agrees_with_the_report_and_warns_of_failures() {
    let lab = Lab::new(SQUARE);
    lab.write(
        "results.csv",
        &survey(30, |a, b| if a > 0.7 { f64::NAN } else { bowl(a, b) + 0.1 * (1e6 * a * b).sin() }),
    );
    let best = &lab.findings()["predicted_best"];
    lab.write("ideas.csv", &format!("a,b\n{},{}\n0.95,0.5\n", best["settings"]["a"], best["settings"]["b"]));
    let rows = lab.rows("predict ideas.csv");
    assert!((rows[0][2] - best["outcomes"]["y"]["mean"].as_f64().unwrap()).abs() < 1e-3);
    assert!(rows[0][5] > 0.9 && rows[1][5] < 0.15, "{rows:?}");
}

#[test]
fn faults_name_their_file_and_cause() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", &survey(4, bowl));
    lab.write("ideas.csv", "a,b\n0.5,0.5\n");
    lab.bo("predict ideas.csv").expect(6, "at least 5 results");
    lab.write("ideas.csv", "a,b\n0.5,half\n");
    lab.bo("predict ideas.csv").expect(3, "ideas.csv").expect(3, "half");
    lab.write("ideas.csv", "a\n0.5\n");
    lab.bo("predict ideas.csv").expect(3, "no column `b`");
    assert!(!lab.bo("predict nowhere.csv").expect(3, "nowhere.csv").stderr.contains("--append"));
}
