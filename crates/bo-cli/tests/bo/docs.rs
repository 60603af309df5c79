//! Runs the documentation: a block marked `file=NAME` is saved, and any other `sh` block is run.

use crate::{BO, Lab, Output, numbers};
use std::path::Path;

fn follow(page: &str) -> Lab {
    let text =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(page)).unwrap();
    let lab = Lab(tempfile::tempdir().unwrap());
    let path = format!("{}:{}", Path::new(BO).parent().unwrap().display(), std::env::var("PATH").unwrap());
    for block in text.split("```").skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = kind.split_once(" file=") {
            lab.write(name, body);
        } else {
            assert_eq!(kind, "sh", "nothing checks this block:\n{body}");
            Output::from(lab.command("sh").env("PATH", &path).args(["-exc", body]).output().unwrap())
                .expect(0, "");
        }
    }
    lab
}

#[test]
fn the_tutorial_works_and_nears_the_optimum_that_it_states() {
    let lab = follow("tutorial.md");
    assert_eq!(numbers(&lab.data()).len(), 13);
    assert_eq!(numbers(&lab.read("pure.csv")).len(), 14);
    assert!(lab.read("pure.report.html").contains("fails a limit"));
    assert!(lab.read("results.report.html").contains("Leave-one-out"));
    let rows = numbers(&lab.read("alloy.csv"));
    let best = rows.iter().map(|row| row[4]).fold(0.0, f64::max);
    assert!(rows.len() == 30 && (390.0..=400.0).contains(&best), "{best}");
}

#[test]
fn the_manual_works() {
    let lab = follow("bo.md");
    assert_eq!(lab.data().lines().count(), 2 + 15);
    assert!(lab.read("findings.html").contains("Importance"));
}

#[test]
fn the_page_on_outcomes_works_and_finds_the_front_that_its_example_has() {
    // The impurity allows a heat of 70, at which a pH of 7.4 goes with a yield of 49.
    let rows = numbers(&follow("outcomes.md").data());
    assert!(rows.iter().any(|row| row[2] > 48.0 && (row[3] - 7.4).abs() < 0.1 && row[4] <= 1.0), "{rows:?}");
}

#[test]
fn the_page_on_spaces_works() {
    let lab = follow("spaces.md");
    assert_eq!(lab.data().lines().count(), 1 + 4 + 4);
    assert_eq!(lab.read("picked.csv").lines().next(), Some("name,weight,polarity,activity"));
}
