use crate::scratch::{Scratch, assert_has, output};
use std::process::Command;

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
    output(0, scratch.command("run ../study.toml --out out").current_dir(scratch.path("other")));
}

#[test]
fn a_command_that_cannot_work_is_refused_before_any_run() {
    let scratch = simulator("echo $1");
    let faults = [
        ("\"sh\"", "\"./absent\"", "the program `./absent` is missing"),
        ("{x}", "{z}", "never gets `x`"),
        ("space =", "inputs = ['/dev/null']\nspace =", "/dev/null is not a file"),
        ("space =", "timeout = -1\nspace =", "`timeout`"),
        ("budget = 3", "budget = 3\nstop_at_gap = 1", "line 3: `stop_at_gap` needs the `optimum`"),
    ];
    for (old, new, expected) in faults {
        scratch.write("study.toml", &STUDY.replace(old, new));
        assert_has(&scratch.expect(1, "run study.toml --out out"), expected);
    }
    assert!(!scratch.path("out").exists());
}

/// Adds a line to `calls`, and keeps their number in `n`.
const COUNT: &str = "echo >> calls; n=$(wc -l < calls)";

fn make_executable(scratch: &Scratch, name: &str, script: &str) {
    std::fs::create_dir_all(scratch.path(name).parent().unwrap()).unwrap();
    // A file that this process had open for writing could be busy when it is run, as other tests fork meanwhile.
    let write = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0"; chmod +x "$0""#;
    output(0, Command::new("sh").args(["-c", write]).arg(scratch.path(name)).arg(script));
}

#[test]
fn no_outage_leaves_a_trace_in_the_resumed_study() {
    let script = format!(
        "{COUNT}; read from to < outage; [ $n -lt $from -o $n -gt $to ] && [ $(($1 % 3)) != 0 ] && echo $1"
    );
    let scratch = simulator(&script);
    scratch.write("study.toml", &STUDY.replace("seeds = 4", "seeds = 2").replace("budget = 3", "budget = 8"));
    scratch.write("outage", "0 0\n");
    scratch.run("run study.toml --out whole");
    assert_has(&scratch.read("whole/runs.csv"), "failed");
    for (from, to) in [(1, 1), (1, 4), (2, 2), (3, 4), (5, 9), (5, 999), (12, 999)] {
        let run = format!("run study.toml --out {from}-{to} --threads 1");
        scratch.write("calls", "");
        scratch.write("outage", &format!("{from} {to}\n"));
        scratch.command(&run).output().unwrap();
        if to == 999 {
            assert_has(&scratch.read(&format!("{from}-{to}/failures.csv")), "an outage");
        }
        scratch.write("outage", "0 0\n");
        scratch.run(&run);
        assert_eq!(
            scratch.read(&format!("{from}-{to}/runs.csv")),
            scratch.read("whole/runs.csv"),
            "{from}-{to}"
        );
    }
    assert_has(&scratch.run("run study.toml --out whole"), "2 reused");
}

#[test]
fn a_command_that_cannot_start_fails_its_run() {
    let scratch = simulator("");
    scratch.write(
        "study.toml",
        &STUDY.replace(r#""sh", "simulate.sh""#, r#""./solver""#).replace("space =", "inputs = []\nspace ="),
    );
    make_executable(&scratch, "solver", &format!("{COUNT}; [ $n -eq 5 ] && mv solver away; echo $1"));
    scratch.expect(3, "run study.toml --out out --threads 1");
    assert_has(&scratch.rows("out/failures.csv")[0][5], "cannot start");
    std::fs::rename(scratch.path("away"), scratch.path("solver")).unwrap();
    assert_has(&scratch.run("run study.toml --out out"), "1 reused, 3 made");
}

#[test]
fn a_run_whose_input_changed_is_discarded() {
    let original = format!("{COUNT}; [ $n -eq 6 ] && mv edited simulate.sh; echo 1");
    let scratch = simulator(&original);
    scratch.write("edited", "echo 2");
    assert_has(&scratch.expect(1, "run study.toml --out out --threads 1"), "simulate.sh changed while");
    scratch.write("simulate.sh", &original);
    assert_has(&scratch.run("run study.toml --out out"), "1 reused, 3 made");
    assert!(scratch.rows("out/runs.csv").iter().all(|row| &row[4] == "1.0"));
}

#[test]
fn an_edit_that_was_undone_within_an_evaluation_leaves_no_trace() {
    let edit = "cp -p mesh kept; echo 2 > mesh; cat mesh; mv kept mesh";
    let scratch = simulator(&format!("{COUNT}; if [ $n -eq 5 ]; then {edit}; else cat mesh; fi"));
    scratch.write("mesh", "1\n");
    scratch.write("study.toml", &STUDY.replace("space =", "inputs = ['mesh']\nspace ="));
    scratch.run("run study.toml --out out --threads 1");
    assert!(scratch.rows("out/runs.csv").iter().all(|row| &row[4] == "1.0"));
}

#[test]
fn runs_depend_on_the_users_program_but_not_on_a_nodes_interpreter() {
    let scratch = simulator("echo $1");
    for (program, reused) in [("python3.11", 4), ("solver", 0)] {
        scratch.write("study.toml", &STUDY.replace("\"sh\"", &format!("\"{program}\"")));
        for (node, reused) in [("a", 0), ("b", reused)] {
            make_executable(&scratch, &format!("{node}/{program}"), &format!("/bin/sh \"$@\" # on {node}"));
            let printed =
                output(0, scratch.command("run study.toml --out out").env("PATH", scratch.path(node)));
            assert_has(&printed, &format!(": {reused} reused"));
        }
    }
}

#[test]
fn ctrl_c_ends_the_simulators_children_and_stores_no_half_run() {
    let child = "sh -c \"trap 'echo > ended; exit' TERM; kill -INT $PPID; sleep 60 & wait\"";
    let scratch = simulator(&format!("{COUNT}; [ $n -eq 5 ] && {child}; echo $1"));
    assert_has(&scratch.expect(130, "run study.toml --out out --threads 1"), "Interrupted");
    assert!(scratch.path("ended").exists());
    assert_has(&scratch.expect(1, "merge out"), "3 of 4 runs are missing");
    assert_has(&scratch.run("run study.toml --out out"), "1 reused, 3 made");
}

#[test]
fn limits_and_fronts_are_scored_by_the_best_acceptable_value_and_by_hypervolume() {
    let study = "seeds = 1\nbudget = 3\n[[arm]]\nname = 'default'\n\
        [[problem]]\nspace = 'space.toml'\ncommand = ['sh', 'sim.sh', '{x}']\n";
    let scratch = Scratch::with_study(study);
    scratch.write("sim.sh", "echo a=$1 b=$((4 - $1))");
    let best = |outcomes: &str, reference: &str| {
        scratch.write(
            "space.toml",
            &format!("parameter = [{{ name = 'x', type = 'integer', low = 1, high = 3 }}]\n{outcomes}"),
        );
        scratch.write("study.toml", study);
        assert!(scratch.expect(1, "run study.toml --out out").contains("`reference = ["));
        scratch.write("study.toml", &format!("{study}reference = {reference}"));
        scratch.run("run study.toml --out out");
        assert_eq!(scratch.rows("out/outcomes.csv").len(), 6);
        scratch.rows("out/runs.csv")[2][5].to_owned()
    };
    assert_eq!(
        best("objective = { name = 'a', goal = 'maximize' }\nlimit = [{ name = 'b', at_least = 2 }]", "[0]"),
        "2.0"
    );
    assert_eq!(
        best("objective = [{ name = 'a', goal = 'maximize' }, { name = 'b', goal = 'minimize' }]", "[0, 5]"),
        "12.0"
    );
    assert_eq!(
        best("objective = [{ name = 'a', goal = 'minimize' }, { name = 'b', goal = 'minimize' }]", "[4, 4]"),
        "6.0"
    );
}
