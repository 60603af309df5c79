//! `bo run` with commands that work, fail and hang.

mod slurm;
mod template;

use crate::{BO, Lab, Output, SQUARE, numbers};
use rustix::process::{Pid, Signal, kill_process};
use std::process::Child;
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// Prints its first argument, so that each result shows which point it belongs to, and logs the call.
pub const ECHO: &str = "echo $1 >> calls; echo $1";

impl Lab {
    /// Starts a run whose script gets `a` and `b` as `$1` and `$2`.
    pub fn start(&self, options: &str, script: &str) -> Child {
        let mut command = self.command(BO);
        command
            .arg("run")
            .args(options.split_whitespace())
            .args(["--", "sh", "-c", script, "sh", "{a}", "{b}"]);
        command.spawn().unwrap()
    }

    pub fn run(&self, options: &str, script: &str) -> Output {
        finish(self.start(options, script))
    }

    pub fn calls(&self) -> usize {
        self.read("calls").lines().count()
    }

    #[track_caller]
    pub fn await_calls(&self, count: usize) {
        let start = Instant::now();
        while self.calls() < count {
            assert!(start.elapsed() < Duration::from_secs(120), "call {count} never came");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Checks that the data file has this many rows, each with the result that [`ECHO`] gives it.
    #[track_caller]
    pub fn assert_complete(&self, count: usize) {
        let rows = numbers(&self.data());
        assert!(rows.len() == count && rows.iter().all(|row| row[0] == row[2]), "{}", self.data());
    }
}

/// Kills a run that never ends, so that its test fails rather than hangs.
pub fn finish(child: Child) -> Output {
    let (pid, (sender, ended)) = (Pid::from_child(&child), mpsc::channel());
    std::thread::spawn(move || sender.send(child.wait_with_output()));
    let output = ended.recv_timeout(Duration::from_secs(180));
    output
        .inspect_err(|_| kill_process(pid, Signal::KILL).unwrap())
        .expect("the run should end")
        .unwrap()
        .into()
}

#[test]
fn a_run_gives_the_rows_that_suggest_would() {
    let lab = Lab::new(SQUARE);
    lab.run("--budget 9 --seed 3", ECHO).expect(0, "[9/9]");
    lab.assert_complete(9);
    let data = lab.data();
    let (earlier, last) = data.trim_end().rsplit_once('\n').unwrap();
    lab.write("earlier.csv", earlier);
    let suggested = lab.bo("suggest --data earlier.csv --budget 9 --seed 3").stdout;
    assert!(last.starts_with(suggested.lines().nth(1).unwrap()), "{last} {suggested}");
    lab.run("--budget 9", ECHO).expect(0, "Best: y = ");
    assert_eq!(lab.calls(), 9);
}

#[test]
fn waiting_rows_go_first_and_other_cells_stay() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", "a;b;y;notes\r\n0,50;1;;\"x;y\"\r\n0,5;1;0,6;again\r\n0,5;1\r\n");
    lab.run("--budget 4 --jobs 2", ECHO).expect(0, "");
    assert!(lab.data().starts_with("a;b;y;notes\r\n0,50;1;0,5;\"x;y\"\r\n0,5;1;0,6;again\r\n0,5;1;0,5\r\n"));
    assert_eq!((lab.data().lines().count(), lab.calls()), (5, 3));
}

#[test]
fn a_row_is_not_mistaken_for_a_neighbour_with_the_same_result() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", "a,b,y\n0,1,0\n0,0.8,\n0,0.9999999,\n");
    lab.run("--budget 3", ECHO).expect(0, "");
    lab.assert_complete(3);
    assert_eq!(lab.calls(), 2);
}

#[test]
fn jobs_run_side_by_side() {
    let lab = Lab::new(SQUARE);
    let script = "echo $1 >> calls; until [ $(wc -l < calls) -ge 4 ]; do sleep 0.01; done; echo $1";
    lab.run("--budget 14 --jobs 4 --timeout 60", script).expect(0, "");
    lab.assert_complete(14);
    assert_eq!(lab.calls(), 14);
}

#[test]
fn a_broken_command_stops_the_run_and_spoils_no_rows() {
    let lab = Lab::new(SQUARE);
    lab.bo("run --budget 30 -- ./absent")
        .expect(4, "cannot start `./absent`")
        .expect(4, "does not use {a}, {b}");
    lab.bo("run --budget 30 -- echo {a} {bb}").expect(2, "{bb}, which is no parameter");
    lab.run("--budget 30", "echo $1 >> calls; echo no licence >&2; exit 2").expect(4, "no licence");
    assert_eq!(lab.calls(), 5);
    lab.run("--budget 8", ECHO).expect(0, "");
    lab.assert_complete(8);
}

#[test]
fn later_failures_and_time_outs_are_recorded() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", "a,b,y\n0.1,0,\n0.2,0,\n0.3,0,\n0.4,0,\n");
    let script = "case $1 in 0.1) echo 5;; 0.2) exec sleep 600;; 0.3) echo -inf;; *) echo 1; exit 1;; esac";
    lab.run("--budget 4 --timeout 2s --max-failures 1", script)
        .expect(0, "timed out")
        .expect(0, "Best: y = 5");
    assert_eq!(lab.data(), "a,b,y\n0.1,0,5\n0.2,0,failed\n0.3,0,failed\n0.4,0,failed\n");
}

#[test]
fn a_small_space_ends_the_run_early() {
    let lab = Lab::new(&SQUARE.replace("real", "integer"));
    lab.run("--budget 10 --jobs 3", ECHO).expect(0, "Every point");
    lab.assert_complete(4);
}

#[test]
fn a_command_that_never_worked_spoils_no_row_however_few() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", "a,b,y\n0.1,0,\n0.2,0,\n");
    lab.run("--budget 2", "exit 1").expect(4, "left to be tried again");
    assert_eq!(lab.data(), "a,b,y\n0.1,0,\n0.2,0,\n");
}

#[test]
fn a_link_to_a_file_that_is_yet_to_be_written_stays_a_link() {
    let lab = Lab::new(SQUARE);
    std::fs::create_dir(lab.path("share")).unwrap();
    std::os::unix::fs::symlink("share/runs.csv", lab.path("results.csv")).unwrap();
    lab.run("--budget 3", ECHO).expect(0, "");
    assert!(lab.path("results.csv").is_symlink() && lab.read("share/runs.csv").lines().count() == 4);
}

#[test]
fn an_outage_stops_the_run_and_spoils_no_row() {
    for (jobs, budget) in [(1, 40), (3, 40), (1, 9)] {
        let lab = Lab::new(SQUARE);
        let options = format!("--budget {budget} --jobs {jobs}");
        lab.run(&options, "echo $1 >> calls; [ $(wc -l < calls) -le 7 ] && echo $1")
            .expect(4, "worked before");
        assert!(!lab.data().contains("failed") && lab.calls() <= 7 + 5 + jobs, "{}", lab.data());
        assert!(lab.read("results.csv.journal").contains(r#""reason":"ended with exit status: 1""#));
        lab.run(&options, ECHO).expect(0, "");
        lab.assert_complete(budget);
    }
}

#[test]
fn a_command_may_ask_to_be_tried_again_later() {
    let lab = Lab::new(SQUARE);
    lab.run("--budget 2", "echo $1 >> calls; [ $(wc -l < calls) = 1 ] && exit 75; echo $1").expect(0, "");
    lab.assert_complete(2);
    assert_eq!(lab.calls(), 3);
}

#[test]
#[cfg(target_os = "linux")]
fn a_command_that_waits_on_the_terminal_stops_the_run_and_spoils_no_row() {
    for command in ["sh -c 'read x < /dev/tty'", "timeout 600 sh -c 'stty -echo < /dev/tty'"] {
        let lab = Lab::new(SQUARE);
        let run = format!("\"$BO\" run --budget 3 -- {command} {{a}} {{b}} 2> log");
        // `script` gives it a terminal.
        let child = lab.command("script").env("BO", BO).args(["-qec", &run, "/dev/null"]).spawn().unwrap();
        finish(child).expect(4, "");
        assert!(lab.read("log").contains("waits on the terminal"), "{}", lab.read("log"));
        assert!(lab.data().ends_with(",\n") && lab.data().lines().count() == 2, "{}", lab.data());
    }
}
