use crate::scratch::{Scratch, assert_has};

const SPACE: &str = r#"[objective]
name = "y"
goal = "maximize"

[[parameter]]
name = "x"
type = "integer"
low = 1
high = 50
"#;

const STUDY: &str = r#"seeds = 4
budget = 3

[[problem]]
space = "space.toml"
command = ["sh", "simulate.sh", "{x}"]

[[arm]]
name = "random"
stages = [{ design = "random" }]
"#;

fn simulator(script: &str) -> Scratch {
    let scratch = Scratch::with_study(STUDY);
    scratch.write("space.toml", SPACE);
    scratch.write("simulate.sh", script);
    scratch
}

#[test]
fn finished_runs_survive_kill_9() {
    let scratch = simulator("echo >> calls; [ $(wc -l < calls) -eq 8 ] && kill -9 $PPID; echo $1");
    let status = scratch.command("run study.toml --out out --threads 1").status().unwrap();
    assert_eq!(status.code(), None);
    assert_has(&scratch.run("run study.toml --out out"), "4 runs: 2 reused, 2 made");
    assert_eq!(scratch.read("calls").len(), 8 + 6);
    scratch.run("run study.toml --out whole");
    assert_eq!(scratch.read("out/runs.csv"), scratch.read("whole/runs.csv"));
}

#[test]
fn a_changed_program_space_or_input_is_never_reused() {
    let scratch = simulator("echo $1");
    let reuses = |count| assert_has(&scratch.run("run study.toml --out out"), &format!(": {count} reused"));
    reuses(0);
    scratch.write("space.toml", &format!("# A comment changes nothing.\n{SPACE}"));
    reuses(4);
    for space in [SPACE.replace("50", "51"), SPACE.replace("maximize", "minimize")] {
        scratch.write("space.toml", &space);
        reuses(0);
    }
    scratch.write("simulate.sh", "echo -$1");
    reuses(0);
    scratch.write("study.toml", &STUDY.replace("space =", "version = '2'\nspace ="));
    reuses(0);
    scratch.write("study.toml", &STUDY.replace("space =", "inputs = ['mesh']\nspace ="));
    for (mesh, count) in [("coarse", 0), ("coarse", 4), ("fine", 0)] {
        scratch.write("mesh", mesh);
        reuses(count);
    }
}

#[test]
fn failed_runs_are_reported_and_tried_again() {
    let scratch = simulator("[ -e licence ] || { echo no licence >&2; exit 1; }; echo $1");
    assert_has(&scratch.expect(3, "run study.toml --out out"), "4 of 4 runs of random failed");
    assert_has(&scratch.rows("out/failures.csv")[0][5], "no licence");
    assert_eq!(scratch.rows("out/runs.csv")[0], vec!["space", "random", "0", "1", "failed", ""]);
    assert_eq!(&scratch.rows("out/summary.csv")[0][3], "4");
    assert_has(&scratch.expect(3, "merge out"), "failed");

    scratch.write("licence", "");
    assert_has(&scratch.run("run study.toml --out out"), "4 made, 0 failed");
    assert!(scratch.rows("out/failures.csv").is_empty());
}

#[test]
fn the_command_runs_in_the_study_files_folder() {
    let scratch = simulator("echo $1");
    std::fs::create_dir(scratch.path("other")).unwrap();
    crate::scratch::output(
        0,
        scratch.command("run ../study.toml --out out").current_dir(scratch.path("other")),
    );
}

#[test]
fn a_command_that_cannot_work_is_refused_before_any_run() {
    let scratch = simulator("echo $1");
    let faults = [
        ("\"sh\"", "\"./absent\"", "the program `./absent` is missing"),
        ("{x}", "{z}", "never gets `x`"),
        ("space =", "timeout = -1\nspace =", "`timeout`"),
        ("budget = 3", "budget = 3\nstop_at_gap = 1", "line 3: `stop_at_gap` needs the `optimum`"),
    ];
    for (old, new, expected) in faults {
        scratch.write("study.toml", &STUDY.replace(old, new));
        assert_has(&scratch.expect(1, "run study.toml --out out"), expected);
    }
    assert!(!scratch.path("out").exists());
}
