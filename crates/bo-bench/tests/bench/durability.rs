use crate::scratch::{STUDY, Scratch, assert_has};
use std::process::Stdio;

fn random_search(seeds: u64) -> String {
    format!(
        "seeds = {seeds}\nbudget = 3\nproblems = ['branin']\n[[arm]]\nname = 'r'\nstages = [{{ design = 'random' }}]"
    )
}

#[test]
fn threads_shards_and_resumption_give_the_same_bytes() {
    let scratch = Scratch::with_study(STUDY);
    scratch.run("run study.toml --out whole --threads 1");
    scratch.run("run study.toml --out threads --threads 5");

    let shard = |i| {
        scratch.command(&format!("run study.toml --out shared --shard {i}/5")).stdout(Stdio::null()).spawn()
    };
    for child in [0, 1, 3, 4].map(shard) {
        assert!(child.unwrap().wait().unwrap().success());
    }
    let missing = scratch.expect(1, "merge shared");
    assert_has(&missing, "2 of 12 runs are missing");
    assert_has(&missing, "problem `branin`, arm `gp`: seeds 2");
    assert!(!scratch.path("shared/runs.csv").exists());
    scratch.run("run study.toml --out elsewhere --shard 2/5");
    scratch.run("merge shared elsewhere");

    scratch.write(
        "fewer.toml",
        &STUDY.replace("seeds = 3", "seeds = 2").replace("[[arm]]\nname = \"default\"", ""),
    );
    scratch.run("run fewer.toml --out grown");
    assert_has(&scratch.run("run study.toml --out grown"), "12 runs: 4 reused, 8 made");

    for folder in ["threads", "shared", "grown"] {
        for file in ["runs.csv", "summary.csv", "comparisons.csv", "report.html"] {
            assert_eq!(scratch.read(&format!("{folder}/{file}")), scratch.read(&format!("whole/{file}")));
        }
    }
}

#[test]
fn a_changed_setting_reuses_only_what_it_leaves_alone() {
    let scratch = Scratch::with_study(STUDY);
    scratch.run("run study.toml --out out");
    let changes = [
        ("seeds = 3", "seeds = 3 # a comment", 12),
        ("count = 4", "count = 5", 6),
        ("\"ei\"", "\"ei\", ard = true", 6),
        ("+shift", "", 6),
        ("budget = 8", "budget = 7", 0),
        ("budget = 8", "budget = 8\nseed = 1", 0),
        ("budget = 8", "budget = 8\nstop_at_gap = 0.5", 0),
    ];
    for (old, new, reused) in changes {
        scratch.write("study.toml", &STUDY.replace(old, new));
        assert_has(&scratch.run("run study.toml --out out"), &format!("12 runs: {reused} reused"));
    }
}

/// Without `links`, Cargo would silently keep a crate's digest from the key.
#[test]
fn every_crate_below_a_run_passes_on_the_digest_of_its_code() {
    let crates = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut to_check = vec!["bo-bench".to_owned()];
    while let Some(name) = to_check.pop() {
        let read = |file| std::fs::read_to_string(crates.join(&name).join(file)).expect(&name);
        assert_has(&read("build.rs"), "bo_source_digest::export");
        let manifest: toml::Table = read("Cargo.toml").parse().unwrap();
        assert!(name == "bo-bench" || manifest["package"].get("links").is_some(), "{name}");
        let used = manifest["dependencies"].as_table().unwrap().keys().cloned();
        to_check.extend(used.filter(|used| used != "bo-report" && crates.join(used).is_dir()));
    }
}

#[test]
fn the_users_own_files_are_never_overwritten() {
    let scratch = Scratch::with_study(&random_search(1));
    scratch.run("run study.toml --out shard --shard 0/1");
    scratch.write("summary.csv", "mine");
    for command in ["run study.toml --out .", "merge . shard", "paper morar --out ."] {
        assert_has(&scratch.expect(1, command), "`summary.csv` could be overwritten");
    }
    assert_eq!(scratch.read("summary.csv"), "mine");
}

#[cfg(unix)]
mod unix {
    use super::*;
    use crate::scratch::{BINARY, output};
    use std::process::Command;

    /// Runs the command under a shell's resource limit.
    fn limited(scratch: &Scratch, code: i32, limit: &str, arguments: &str) -> String {
        let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {arguments}");
        output(code, Command::new("sh").args(["-c", &script, BINARY]).current_dir(scratch.path("")))
    }

    /// A limit on the size of files makes writes stop midway, as a full disk does.
    #[test]
    fn a_full_disk_loses_no_finished_run() {
        let scratch = Scratch::with_study(&random_search(100));
        scratch.run("run study.toml --out whole");
        assert_has(&limited(&scratch, 1, "-f 8", "run study.toml --out out"), "File too large");
        let resumed = scratch.run("run study.toml --out out");
        assert!(!resumed.contains(" 0 reused") && !resumed.contains(" 0 made"), "{resumed}");

        assert_has(&limited(&scratch, 1, "-f 8", "merge out"), "runs.csv");
        assert_eq!(scratch.read("out/runs.csv"), scratch.read("whole/runs.csv"));
    }

    /// The limit lets the tables through, but not the report.
    #[test]
    fn a_full_disk_leaves_the_old_tables_and_report_together() {
        let scratch = Scratch::with_study(&random_search(2));
        scratch.run("run study.toml --out out");
        let files = ["out/runs.csv", "out/summary.csv", "out/report.html"];
        files.iter().for_each(|name| scratch.write(name, "old"));
        let count = || scratch.path("out").read_dir().unwrap().count();
        let before = count();
        assert_has(&limited(&scratch, 1, "-f 2", "merge out"), "File too large");
        assert_eq!(files.map(|name| scratch.read(name)), ["old"; 3]);
        assert_eq!(count(), before);
    }

    /// The limit allows the program itself and a few hundred bytes per run.
    #[test]
    #[cfg(target_os = "linux")]
    fn a_hundred_thousand_runs_fit_in_little_memory() {
        let scratch = Scratch::with_study(&random_search(100_000));
        limited(&scratch, 0, "-d 32000", "run study.toml --out out --threads 2");
        assert_eq!(scratch.read("out/runs.csv").lines().count(), 300_001);
    }
}
