//! Rows that are corrected, cleared or rounded while a run goes on.

use super::{HELD, edited, rewrite};
use crate::run::{ECHO, finish};
use crate::{Lab, SQUARE, numbers};

fn set_cell(lab: &Lab, row: usize, column: usize, text: &str) {
    rewrite(lab, |i, j, cell| if (i, j) == (row, column) { text.into() } else { cell.into() });
}

fn round(lab: &Lab, decimals: usize) {
    rewrite(lab, |_, _, cell| cell.parse().map_or(cell.into(), |number: f64| format!("{number:.decimals$}")));
}

#[test]
fn a_corrected_setting_adds_no_row_then_or_later() {
    for decimals in [None, Some(2)] {
        let lab = Lab::new(SQUARE);
        let correct = |_| {
            set_cell(&lab, 0, 1, "0.65");
            decimals.into_iter().for_each(|decimals| round(&lab, decimals));
        };
        edited(&lab, &[3], correct).expect(0, "");
        let rows = numbers(&lab.data());
        assert_eq!((rows.len(), rows[0][1], lab.calls()), (8, 0.65, 8));
    }
    let lab = Lab::new(SQUARE);
    lab.run("--budget 4", ECHO).expect(0, "");
    set_cell(&lab, 1, 1, "0.65");
    let corrected = lab.data();
    lab.run("--budget 4 --recover", ECHO).expect(0, "");
    assert_eq!(lab.data(), corrected);
}

#[test]
fn a_row_that_is_corrected_while_it_runs_is_run_again() {
    let lab = Lab::new(SQUARE);
    edited(&lab, &[3], |_| set_cell(&lab, 2, 0, "0.65")).expect(0, "only in the journal");
    lab.assert_complete(8);
    assert_eq!((numbers(&lab.data())[2][0], lab.calls()), (0.65, 9));
}

#[test]
fn a_failure_that_is_cleared_is_run_again() {
    for is_killed in [false, true] {
        let lab = Lab::new(SQUARE);
        lab.write("hold4", "");
        let script = format!("{HELD}; [ $(wc -l < calls) != 2 ]");
        let mut child = lab.start("--budget 6", &script);
        lab.await_calls(4);
        assert!(lab.data().contains("failed"));
        lab.write("results.csv", &lab.data().replace("failed", ""));
        if is_killed {
            child.kill().unwrap();
            child.wait().unwrap();
            child = lab.start("--budget 6", &script);
        }
        std::fs::remove_file(lab.path("hold4")).unwrap();
        finish(child).expect(0, "");
        lab.assert_complete(6);
    }
}

#[test]
fn rows_match_at_the_precision_shown() {
    for decimals in [1, 2, 3] {
        let lab = Lab::new(SQUARE);
        let mut stale = String::new();
        let edit = |call| {
            if call == 3 {
                round(&lab, decimals);
                stale = lab.data();
            } else {
                lab.write("results.csv", &stale);
            }
        };
        edited(&lab, &[3, 7], edit).expect(0, "Put back 4 results");
        let rows = numbers(&lab.data());
        assert!(rows.iter().all(|row| (row[0] - row[2]).abs() <= 0.05), "{rows:?}");
        assert_eq!((rows.len(), lab.calls()), (8, 8));
        round(&lab, decimals);
        let rounded = lab.data();
        lab.run("--budget 8 --recover", ECHO).expect(0, "");
        assert_eq!(lab.data(), rounded);
    }
}

#[test]
fn a_result_typed_into_the_row_under_way_stays_beside_ours() {
    let lab = Lab::new(SQUARE);
    edited(&lab, &[3], |_| set_cell(&lab, 2, 2, "7")).expect(0, "");
    let rows = numbers(&lab.data());
    assert_eq!((rows.len(), rows[2][2], rows[3][2]), (8, 7.0, rows[2][0]));
}

#[test]
fn a_coarse_change_to_a_row_under_way_is_a_correction() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", "a,b,y\n0.54,0.2,\n");
    lab.run("--budget 1", "sed s/0.54/0.5/ results.csv > new; cat new > results.csv; echo $1").expect(0, "");
    assert_eq!(lab.data(), "a,b,y\n0.5,0.2,0.5\n");
}
