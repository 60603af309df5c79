use crate::fixtures::{all_runs, below, identity, small_study};
use bo_core::Seed;
use bo_study::{Progress, Results, Runner, Shard, Study, digest};
use rand::RngExt;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

fn run_in(folder: &Path, study: &Study, shard: Shard) -> (Results, Progress) {
    let last = Mutex::new(Progress::default());
    let runner = Runner::new().threads(1).store(folder).shard(shard).progress(|p| *last.lock().unwrap() = p);
    let results = runner.run(study).unwrap();
    results.plan().save(folder).unwrap();
    (results, *last.lock().unwrap())
}

fn reused(folder: &Path, study: &Study) -> u64 {
    run_in(folder, study, Shard::WHOLE).1.reused
}

fn only_log(folder: &Path) -> PathBuf {
    let mut paths = folder.join("store").read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.find(|path| path.extension().is_some_and(|extension| extension == "log")).unwrap()
}

#[test]
fn runs_are_reused_unless_a_setting_changed() {
    let folder = tempfile::tempdir().unwrap();
    let reused = |study: Study| reused(folder.path(), &study);
    let single = |problem, arm| Study::new(3).seeds(4).problem(problem).arm(arm);
    assert_eq!(reused(small_study()), 0);
    assert_eq!(reused(small_study().seeds(6)), 8);
    assert_eq!(reused(small_study().arm(below("c", 0.1)).problem(identity("q"))), 8);
    assert_eq!(reused(single(identity("p"), below("a", 1.0))), 4);
    assert_eq!(reused(single(identity("p"), below("a", 0.9).settings("0.9"))), 0);
    assert_eq!(reused(single(identity("p").settings("new"), below("a", 1.0))), 0);
    assert_eq!(reused(single(identity("p").budget(2), below("a", 1.0))), 0);
    assert_eq!(reused(small_study().seed(1)), 0);
    assert_eq!(reused(small_study().settings("other code")), 0);
    assert_eq!(reused(small_study().stop_at_gap(0.0)), 0);
}

#[test]
fn a_log_cut_anywhere_keeps_its_whole_lines() {
    let original = tempfile::tempdir().unwrap();
    let expected = all_runs(&run_in(original.path(), &small_study(), Shard::WHOLE).0);
    let log = fs::read(only_log(original.path())).unwrap();
    for length in (0..log.len() - 1).step_by(97) {
        let folder = tempfile::tempdir().unwrap();
        small_study().plan().unwrap().save(folder.path()).unwrap();
        fs::write(folder.path().join("store/cut.log"), &log[..length]).unwrap();
        let (results, progress) = run_in(folder.path(), &small_study(), Shard::WHOLE);
        assert_eq!(progress.reused as usize, log[..=length].iter().filter(|&&byte| byte == b'\n').count());
        assert_eq!(all_runs(&results), expected);
    }
}

#[test]
fn shards_cover_the_study_once_and_the_missing_runs_are_named() {
    let folders = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let [first, second, joined] = folders.each_ref().map(|folder| folder.path());
    let shard = |folder, index| run_in(folder, &small_study(), Shard::new(index, 3).unwrap()).1;
    assert_eq!(shard(first, 0).total, 3);
    assert_eq!(
        Results::open(first).unwrap().check_complete().unwrap_err().to_string(),
        "5 of 8 runs are missing:\n  problem `p`, arm `a`: seeds 1-2\n  problem `p`, arm `b`: seeds 0-1, 3"
    );
    assert_eq!([shard(first, 1), shard(second, 2)].map(|p| (p.total, p.reused)), [(3, 0), (2, 0)]);
    let results = Results::gather(joined, &[first, second]).unwrap();
    assert_eq!(all_runs(&results), all_runs(&Runner::new().run(&small_study()).unwrap()));

    reused(second, &small_study().seed(1));
    assert!(Results::gather(joined, &[second]).unwrap_err().to_string().contains("different studies"));
}

#[test]
fn a_folder_of_another_format_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    reused(folder.path(), &small_study());
    fs::write(folder.path().join("store/format"), "2\n").unwrap();
    let error = Runner::new().store(folder.path()).run(&small_study()).unwrap_err();
    assert!(error.to_string().contains("format \"2\""));
    assert!(Results::open(folder.path()).is_err());
}

/// Set `FUZZ_CASES` to search for longer.
#[test]
fn a_mangled_folder_gives_results_or_an_error() {
    let folder = tempfile::tempdir().unwrap();
    reused(folder.path(), &small_study().seeds(2));
    let paths = [folder.path().join("store/plan.json"), only_log(folder.path())];
    let originals = paths.each_ref().map(|path| fs::read_to_string(path).unwrap());
    let words = ["", "0", "-1", "1e308", "-1e308", "null", "[]", "99999999999", "\"\"", "[null]", "\n", "1"];
    let (mut rng, mut analysed) = (Seed::new(0).rng(), 0);
    for case in 0..std::env::var("FUZZ_CASES").map_or(400, |cases| cases.parse().unwrap()) {
        let mut tokens: Vec<String> =
            originals[case % 2].split_inclusive([',', ':', '[']).map(Into::into).collect();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..tokens.len());
            let end: String = tokens[at].chars().filter(|c| ",:[]{}".contains(*c)).collect();
            tokens[at] = format!("{}{end}", words[rng.random_range(0..words.len())]);
        }
        // Checksums are mended, so that the damage reaches the parser.
        let sign = |line: &str| match line.split_once('\t') {
            Some((_, body)) => format!("{:016x}\t{body}\n", digest(body.as_bytes())),
            None => format!("{line}\n"),
        };
        fs::write(&paths[case % 2], tokens.concat().lines().map(sign).collect::<String>()).unwrap();
        if let Ok(analysis) = Results::open(folder.path()).and_then(|results| results.analyze()) {
            assert!(!analysis.verdict().concat().contains("NaN"));
            analysed += 1;
        }
        fs::write(&paths[case % 2], &originals[case % 2]).unwrap();
    }
    assert!(analysed > 0);
}
