use crate::scratch::{STUDY, Scratch, assert_has, output};
use std::process::Command;
use std::time::{Duration, Instant};

#[test]
fn a_bad_submission_never_reaches_sbatch() {
    let scratch = Scratch::with_study(STUDY);
    let refusal = |arguments| output(1, scratch.command(arguments).env("PATH", scratch.path("")));
    assert_has(&refusal("submit study.toml --out out -- --array=0-3"), "--shards");
    assert_has(&refusal("submit absent.toml --out out"), "absent.toml");
    assert_has(&refusal("submit study.toml --out out"), "cannot start sbatch");
}

fn wait_for_the_queue() {
    let start = Instant::now();
    while !output(0, Command::new("squeue").arg("--noheader")).is_empty() {
        assert!(start.elapsed() < Duration::from_secs(300), "the jobs did not end");
        std::thread::sleep(Duration::from_millis(300));
    }
}

#[test]
#[ignore = "needs the cluster that .ci/slurm starts"]
fn a_job_array_gives_the_same_runs_as_one_process() {
    let scratch = Scratch::with_study(STUDY);
    scratch.run("run study.toml --out whole");
    let out = "it's $HOME; 100%j";
    let submit = |code, options: &str| {
        output(code, scratch.command("submit study.toml --shards 3 --out").arg(out).args(options.split(' ')))
    };
    assert_has(&submit(1, "-- --partition=absent"), "absent");

    // The user's options reach both jobs, and the merge names the runs of a task that never ran.
    let message = submit(0, "-- --hold --comment=mine");
    let ids: Vec<&str> = message.split([' ', '.']).filter(|word| word.parse::<u64>().is_ok()).collect();
    assert_eq!(output(0, Command::new("squeue").args(["--noheader", "--format=%k"])), "mine\nmine\n");
    output(0, Command::new("scancel").arg(format!("{}_1", ids[0])));
    output(0, Command::new("scontrol").args(["release", &format!("{0}_0,{0}_2,{1}", ids[0], ids[1])]));
    wait_for_the_queue();
    assert_has(&scratch.read(&format!("{out}/slurm/merge-{}.out", ids[1])), "4 of 12 runs are missing");

    submit(0, "--at-once 2 -- --time=5");
    let (manual, commands) = crate::manual::examples();
    manual.run(commands.iter().find(|command| command.starts_with("submit")).unwrap());
    wait_for_the_queue();
    assert_eq!(manual.rows("cluster/summary.csv").len(), 2);
    assert_eq!(scratch.read(&format!("{out}/runs.csv")), scratch.read("whole/runs.csv"));
}
