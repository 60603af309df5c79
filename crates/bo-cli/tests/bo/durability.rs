//! `bo run` under signals, full disks and other people's edits.

mod edits;
mod files;
mod journal;

use crate::run::{ECHO, finish};
use crate::{BO, Lab, Output, SQUARE, numbers};
use rustix::process::{Pid, Signal, kill_process};
use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::thread::sleep;
use std::time::Duration;

/// Like [`ECHO`], but call N waits for as long as there is a file `holdN`.
const HELD: &str = "echo $1 >> calls; while [ -e hold$(($(wc -l < calls))) ]; do sleep 0.01; done; echo $1";

/// Runs with a budget of 8, and calls `edit` during each of the given evaluations.
fn edited(lab: &Lab, calls: &[usize], mut edit: impl FnMut(usize)) -> Output {
    calls.iter().for_each(|call| lab.write(&format!("hold{call}"), ""));
    let child = lab.start("--budget 8", HELD);
    for &call in calls {
        lab.await_calls(call);
        edit(call);
        fs::remove_file(lab.path(&format!("hold{call}"))).unwrap();
    }
    finish(child)
}

/// Saves the data file with each cell below the header as `cell` gives it, from its row, its column and its text.
fn rewrite(lab: &Lab, cell: impl Fn(usize, usize, &str) -> String) {
    let data = lab.data();
    let (header, rows) = data.split_once('\n').unwrap();
    let row = |(i, row): (usize, &str)| {
        let cells: Vec<_> = row.split(',').enumerate().map(|(j, text)| cell(i, j, text)).collect();
        cells.join(",") + "\n"
    };
    lab.write("results.csv", &format!("{header}\n{}", rows.lines().enumerate().map(row).collect::<String>()));
}

#[test]
fn an_interrupt_ends_the_whole_process_group() {
    for signal in [Signal::INT, Signal::TERM] {
        let lab = Lab::new(SQUARE);
        let child = lab.start("--budget 8 --jobs 2", "(while echo . >> calls; do sleep 0.02; done) & wait");
        lab.await_calls(6);
        kill_process(Pid::from_child(&child), signal).unwrap();
        finish(child).expect(130, "Interrupted");
        let calls = lab.calls();
        sleep(Duration::from_millis(200));
        assert_eq!(lab.calls(), calls);
        assert!(lab.data().lines().skip(1).all(|line| line.ends_with(',')), "{}", lab.data());
    }
}

#[test]
fn a_run_killed_again_and_again_equals_an_unbroken_one() {
    let (whole, broken) = (Lab::new(SQUARE), Lab::new(SQUARE));
    whole.run("--budget 20", ECHO).expect(0, "");
    for delay in 0..8 {
        let mut child = broken.start("--budget 20", ECHO);
        if broken.calls() < 18 {
            broken.await_calls(broken.calls() + 1);
        }
        sleep(Duration::from_micros(700 * delay));
        child.kill().unwrap();
        let shown = finish(child).stderr;
        let data = broken.data();
        assert!(data.ends_with('\n') && whole.data().starts_with(data.trim_end()), "{data}");
        let mut results = shown.lines().filter_map(|line| line.split_once(": y = ")?.1.split_once(' '));
        assert!(results.all(|(result, _)| data.contains(&format!(",{result}\n"))), "{shown}");
    }
    broken.run("--budget 20", ECHO).expect(0, "");
    assert_eq!(broken.data(), whole.data());
}

#[test]
fn a_second_run_is_refused_by_any_name() {
    let lab = Lab::new(SQUARE);
    let second = |_| {
        symlink("results.csv", lab.path("link.csv")).unwrap();
        lab.run("--budget 8", ECHO).expect(5, "another");
        lab.run("--budget 8 --data link.csv", ECHO).expect(5, "another");
    };
    edited(&lab, &[2], second).expect(0, "");
    lab.assert_complete(8);
}

#[test]
fn links_and_permissions_are_kept() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", "a,b,y\n");
    fs::set_permissions(lab.path("results.csv"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("results.csv", lab.path("link.csv")).unwrap();
    lab.run("--budget 3 --data link.csv", ECHO).expect(0, "");
    lab.assert_complete(3);
    assert_eq!(lab.path("results.csv").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_users_rows_columns_and_order_are_kept() {
    let lab = Lab::new(SQUARE);
    let edit = |_| {
        let rows: String =
            lab.data().lines().skip(1).fold(String::new(), |rows, row| format!("{row},seen\n{rows}"));
        lab.write("results.csv", &format!("a,b,y,notes\n0.125,0.5,,mine\n{rows}"));
    };
    edited(&lab, &[3], edit).expect(0, "");
    lab.assert_complete(8);
    assert!(lab.data().starts_with("a,b,y,notes\n0.125,0.5,0.125,mine\n"));
    assert_eq!((lab.data().matches("seen").count(), lab.calls()), (3, 8));
}

#[test]
fn a_stale_save_loses_nothing_even_if_it_is_rounded() {
    for digits in [None, Some(9)] {
        let (lab, mut stale) = (Lab::new(SQUARE), String::new());
        let cell = |cell: &str| match (cell.parse::<f64>(), digits) {
            (Ok(number), Some(digits)) => format!("{number:.digits$}"),
            _ => cell.into(),
        };
        let edit = |call| match call {
            3 => {
                stale = lab
                    .data()
                    .lines()
                    .map(|row| row.split(',').map(cell).collect::<Vec<_>>().join(",") + "\n")
                    .collect()
            }
            _ => lab.write("results.csv", &stale),
        };
        edited(&lab, &[3, 7], edit).expect(0, "Put back 4 results");
        let rows = numbers(&lab.data());
        assert!(rows.len() == 8 && rows.iter().all(|row| (row[0] - row[2]).abs() < 1e-9), "{rows:?}");
        assert_eq!(lab.calls(), 8);
    }
}

#[test]
fn a_file_that_is_deleted_during_a_run_comes_back_whole() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", "a,b,y\n0.25,1,0.25\n");
    edited(&lab, &[3], |_| fs::remove_file(lab.path("results.csv")).unwrap()).expect(0, "");
    lab.assert_complete(8);
}

#[test]
fn a_typing_error_leaves_the_file_alone_and_the_results_in_the_journal() {
    let (lab, mut sound) = (Lab::new(SQUARE), String::new());
    let spoil = |_| {
        sound = lab.data();
        lab.write("results.csv", &format!("{sound}oops,1,\n"));
    };
    edited(&lab, &[3], spoil).expect(3, "`oops`").expect(3, "results.csv.journal");
    assert_eq!(lab.data(), format!("{sound}oops,1,\n"));
    lab.write("results.csv", &sound);
    let mut journal = fs::File::options().append(true).open(lab.path("results.csv.journal")).unwrap();
    journal.write_all(b"{\"event\":\"result\",\"row\":{\"a\":0.").unwrap();
    lab.run("--budget 8", ECHO).expect(0, "Put back 6 results");
    lab.assert_complete(8);
    assert_eq!(lab.calls(), 8);
}

#[test]
fn rows_removed_between_runs_return_only_on_request() {
    let lab = Lab::new(SQUARE);
    lab.run("--budget 5", ECHO).expect(0, "");
    let whole = lab.data();
    lab.write("results.csv", &whole.split_inclusive('\n').take(3).collect::<String>());
    lab.run("--budget 2", ECHO).expect(0, "lacks 3 results");
    lab.assert_complete(2);
    lab.run("--budget 2 --recover", ECHO).expect(0, "Put back 3 results");
    assert_eq!((lab.data(), lab.calls()), (whole, 5));
    fs::remove_file(lab.path("results.csv")).unwrap();
    assert!(!lab.run("--budget 1", ECHO).expect(0, "").stderr.contains("lack"));
    lab.assert_complete(1);
}

#[test]
fn a_full_disk_stops_the_run_and_loses_nothing() {
    // With a long title the data file is the first to reach the limit, and without one the journal is.
    for title in [0, 700] {
        let lab = Lab::new(SQUARE);
        lab.write("results.csv", &format!("a,b,y,{}\n", "n".repeat(title)));
        let limited = "ulimit -f 2; exec \"$0\" run --budget 40 -- sh -c \"$1\" sh {a} {b}";
        let output = lab.command("sh").args(["-c", limited, BO, ECHO]).output().unwrap();
        Output::from(output).expect(1, "cannot write");
        assert!(lab.data().ends_with('\n') && !lab.path("results.csv.draft").exists());
        lab.run("--budget 40", ECHO).expect(0, "");
        lab.assert_complete(40);
        assert_eq!(lab.calls(), 40);
    }
}
