//! What a folder held before its study, or the release, changed.

use crate::scratch::{STUDY, Scratch, assert_has};
use std::process::Stdio;

const FILES: [&str; 6] =
    ["runs.csv", "summary.csv", "comparisons.csv", "report.html", "figures/ranks.svg", "store/plan.json"];

fn contents(scratch: &Scratch, folder: &str) -> [String; 6] {
    FILES.map(|name| scratch.read(&format!("{folder}/{name}")))
}

#[test]
fn each_change_of_study_keeps_the_tables_and_their_plan() {
    let scratch = Scratch::with_study(STUDY);
    scratch.write("other.toml", &STUDY.replace("branin", "sphere-1d"));
    let mut history = Vec::new();
    for (turn, study) in ["study", "other", "study", "other"].into_iter().enumerate() {
        scratch.run(&format!("run {study}.toml --out out"));
        scratch.run(&format!("run {study}.toml --out out"));
        scratch.write("out/summary.csv", &format!("annotated in turn {turn}"));
        history.push(contents(&scratch, "out"));
    }
    for number in 1..=3 {
        assert_eq!(contents(&scratch, &format!("out/earlier/{number}")), history[number - 1]);
    }
    assert!(!scratch.path("out/earlier/4").exists());
}

#[test]
fn shards_that_start_together_make_one_subfolder() {
    let scratch = Scratch::with_study(STUDY);
    scratch.run("run study.toml --out out");
    let before = contents(&scratch, "out");
    scratch.write("study.toml", &STUDY.replace("seeds = 3", "seeds = 2"));
    let shard =
        |i| scratch.command(&format!("run study.toml --out out --shard {i}/8")).stdout(Stdio::null()).spawn();
    for child in [0, 1, 2, 3, 4, 5, 6, 7].map(shard) {
        assert!(child.unwrap().wait().unwrap().success());
    }
    assert_eq!(contents(&scratch, "out/earlier/1"), before);
    assert!(!scratch.path("out/earlier/2").exists());
    // Until the merge, nothing could pass for the new study's results.
    assert!(!scratch.path("out/runs.csv").exists() && !scratch.path("out/figures").exists());
}

#[test]
fn a_move_that_was_cut_short_is_finished() {
    let scratch = Scratch::with_study(STUDY);
    scratch.run("run study.toml --out out");
    let before = contents(&scratch, "out");
    std::fs::create_dir_all(scratch.path("out/earlier/1/store")).unwrap();
    scratch.write("out/earlier/1/store/plan.json", &scratch.read("out/store/plan.json"));
    std::fs::rename(scratch.path("out/runs.csv"), scratch.path("out/earlier/1/runs.csv")).unwrap();
    scratch.write("study.toml", &STUDY.replace("seeds = 3", "seeds = 2"));
    scratch.run("run study.toml --out out");
    assert_eq!(contents(&scratch, "out/earlier/1"), before);
}

#[test]
fn tables_whose_plan_is_damaged_or_missing_are_kept_too() {
    let scratch = Scratch::with_study(STUDY);
    scratch.run("run study.toml --out out");
    scratch.write("out/store/plan.json", "{");
    let before = contents(&scratch, "out");
    scratch.run("run study.toml --out out");
    assert_eq!(contents(&scratch, "out/earlier/1"), before);
    for number in [2, 3] {
        std::fs::remove_file(scratch.path("out/store/plan.json")).unwrap();
        scratch.write("out/runs.csv", &number.to_string());
        scratch.run("run study.toml --out out");
        assert_eq!(scratch.read(&format!("out/earlier/{number}/runs.csv")), number.to_string());
    }
}

#[test]
fn a_refused_submission_leaves_the_folder_as_it_was() {
    let scratch = Scratch::with_study(STUDY);
    scratch.run("run study.toml --out out");
    let before = contents(&scratch, "out");
    scratch.write("study.toml", &STUDY.replace("seeds = 3", "seeds = 4"));
    crate::scratch::output(1, scratch.command("submit study.toml --out out").env("PATH", scratch.path("")));
    assert_eq!(contents(&scratch, "out"), before);
}

#[test]
fn a_paper_keeps_the_report_of_another_experiment() {
    let scratch = Scratch::with_study("");
    scratch.run("paper kernel-samples --out out");
    scratch.run("paper kernel-samples --out out");
    assert!(!scratch.path("out/earlier").exists());
    let before = scratch.read("out/report.html");
    scratch.run("paper gallery --out out");
    assert_eq!(scratch.read("out/earlier/1/report.html"), before);
}

/// The fixture is what release 0.1.0 wrote for a noisy function, and for a command that often fails.
#[test]
fn a_folder_of_format_1_opens_in_every_release_even_after_another_study() {
    let scratch = Scratch::with_study(STUDY);
    let plan = include_str!("format-1/plan.json");
    std::fs::create_dir_all(scratch.path("out/store")).unwrap();
    scratch.write("out/store/format", "1\n");
    scratch.write("out/store/plan.json", plan);
    scratch.write("out/store/old.log", include_str!("format-1/runs.txt"));
    let opens_whole = |folder: &str| {
        assert_has(&scratch.expect(3, &format!("merge {folder}")), "2 of 2 runs of default failed");
        assert_eq!(scratch.read(&format!("{folder}/runs.csv")), include_str!("format-1/runs.csv"));
        assert_eq!(scratch.read(&format!("{folder}/failures.csv")), include_str!("format-1/failures.csv"));
        assert_eq!(scratch.read(&format!("{folder}/store/plan.json")), plan);
    };
    opens_whole("out");
    scratch.run("run study.toml --out out");
    std::fs::remove_file(scratch.path("out/earlier/1/runs.csv")).unwrap();
    opens_whole("out/earlier/1");
}
