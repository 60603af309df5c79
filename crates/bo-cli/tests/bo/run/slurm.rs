//! `bo run` on a cluster.

use super::{ECHO, finish};
use crate::{BO, Lab, Output, SQUARE};
use rustix::process::{Pid, Signal, kill_process};
use std::time::{Duration, Instant};

/// Logs the call, and waits for as long as there is a file `hold`.
const HELD: &str = "echo $1 >> calls; while [ -e hold ]; do sleep 0.05; done; echo $1";

impl Lab {
    fn slurm(&self, command: &str) -> String {
        Output::from(self.command("sh").args(["-ec", command]).output().unwrap()).expect(0, "").stdout
    }

    /// Waits for the queue to hold this many jobs, and returns their ids.
    #[track_caller]
    fn await_queue(&self, count: usize) -> Vec<String> {
        let start = Instant::now();
        loop {
            let ids: Vec<_> = self.slurm("squeue --noheader --format=%i").lines().map(String::from).collect();
            if ids.len() == count {
                return ids;
            }
            assert!(start.elapsed() < Duration::from_secs(120), "the queue still has {ids:?}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

#[test]
fn a_bad_submission_never_reaches_sbatch() {
    let lab = Lab::new(SQUARE);
    let bo = |arguments: &str| {
        let mut command = lab.command(BO);
        command.env("PATH", lab.path("")).args(["run", "--budget", "2"]).args(arguments.split(' '));
        Output::from(command.output().unwrap())
    };
    bo("--sbatch --array=1-3 -- echo {a} {b}").expect(2, "--array=1-3 cannot be used");
    bo("-- sbatch --parsable job.sh {a} {b}").expect(2, "use --slurm");
    bo("--slurm -- echo {a} {b}").expect(4, "cannot start sbatch");
    assert!(!lab.data().contains("failed"));
}

#[test]
#[ignore = "needs the cluster that .ci/slurm starts"]
fn only_the_time_on_a_node_counts_against_the_time_out() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", "a,b,y\n0.1,0,\n0.2,0,\n0.3,0,\n0.4,0,\n");
    let script = "case $1 in 0.2) sleep 600;; 0.3) (sleep 0.5; echo $1) & echo 9;; 0.4) sleep 600 & echo $1;; *) echo $1; esac";
    lab.run("--budget 4 --jobs 4 --timeout 3 --sbatch=--begin=now+5", script).expect(0, "timed out after 3s");
    assert_eq!(lab.data(), "a,b,y\n0.1,0,0.1\n0.2,0,failed\n0.3,0,0.3\n0.4,0,0.4\n");
    lab.await_queue(0);

    let lab = Lab::new(SQUARE);
    lab.bo("run --budget 2 --jobs 2 --timeout 3 -- srun --begin=now+6 echo {a}").expect(0, "--slurm");
    lab.assert_complete(2);
    lab.await_queue(0);
}

#[test]
#[ignore = "needs the cluster that .ci/slurm starts"]
fn no_job_runs_twice_after_a_resume() {
    // The node has room for two of the three jobs. They end either before the resume, or after it.
    for (signal, ends_unwatched) in [(Signal::INT, false), (Signal::KILL, false), (Signal::KILL, true)] {
        let lab = Lab::new(SQUARE);
        lab.write("hold", "");
        let options = "--budget 4 --jobs 3 --slurm";
        let child = lab.start(options, HELD);
        lab.await_queue(3);
        lab.await_calls(2);
        kill_process(Pid::from_child(&child), signal).unwrap();
        finish(child);
        let resumed = (!ends_unwatched).then(|| lab.start(options, HELD));
        std::fs::remove_file(lab.path("hold")).unwrap();
        let resumed = resumed.unwrap_or_else(|| {
            lab.await_queue(0);
            lab.start(options, HELD)
        });
        finish(resumed).expect(0, "Taking up 3 Slurm jobs");
        lab.await_queue(0);
        lab.assert_complete(4);
        assert_eq!(lab.calls(), 4);
    }
}

#[test]
#[ignore = "needs the cluster that .ci/slurm starts"]
fn a_job_cancelled_between_runs_is_submitted_again_and_one_cancelled_during_a_run_fails() {
    let lab = Lab::new(SQUARE);
    lab.write("hold", "");
    let child = lab.start("--budget 1 --slurm", HELD);
    lab.await_calls(1);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let log = finish(child).expect(130, "Left 1 Slurm job").stderr;
    lab.slurm(log.split('`').nth(1).unwrap());
    lab.await_queue(0);
    let child = lab.start("--budget 1 --slurm", HELD);
    lab.await_calls(2);
    lab.slurm(&format!("scancel {}", lab.await_queue(1)[0]));
    finish(child).expect(4, "ended by Slurm").expect(4, "CANCELLED");
    lab.await_queue(0);
}

#[test]
#[ignore = "needs the cluster that .ci/slurm starts"]
fn names_and_values_stay_text_on_a_node() {
    let lab = Lab::new(r#"parameter = [{ name = 'a', type = 'choice', values = ["it's $(x); *"] }]"#);
    lab.write("model.inp", "{a}");
    lab.write_script("solver", r#"test "$1" = "$(cat model.inp)" && echo ${#1}"#);
    for data in ["it's $HOME; 100%j.csv", r"a\b%j.csv"] {
        let options = "--budget 1 --slurm --template model.inp -- ./solver {a}".split(' ');
        finish(lab.command(BO).args(["run", "--data", data]).args(options).spawn().unwrap()).expect(0, "");
        assert_eq!(lab.read(data), "a,y\nit's $(x); *,12\n");
    }
    lab.await_queue(0);
    Lab::new(SQUARE).run("--budget 1 --sbatch=--partition=absent", ECHO).expect(4, "invalid partition");
}
