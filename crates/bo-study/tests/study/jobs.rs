use bo_study::{Error, Runner, Shard, write_whole};
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[test]
fn jobs_come_back_in_order_and_only_failed_ones_are_repeated() {
    let folder = tempfile::tempdir().unwrap();
    let calls = AtomicUsize::new(0);
    let invert = |&x: &i32| {
        calls.fetch_add(1, Relaxed);
        assert!(x != 5, "five");
        if x < 0 { Err("negative") } else { Ok(1.0 / f64::from(x)) }
    };
    let runner = Runner::new().threads(3).store(folder.path());
    for expected_calls in [5, 8] {
        let results = runner.map("invert", &[3, -1, 0, 5, 4], invert).unwrap();
        assert_eq!(results[0], Ok(1.0 / 3.0));
        assert_eq!(results[1], Err("negative".into()));
        assert!(results[2].as_ref().unwrap_err().contains("JSON"));
        assert_eq!(results[3], Err("panicked: five".into()));
        assert_eq!(results[4], Ok(0.25));
        assert_eq!(calls.load(Relaxed), expected_calls);
    }
    assert_eq!(runner.map("double", &[3], |x| Ok::<_, Error>(2 * x)).unwrap(), [Ok(6)]);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv");
    std::fs::write(&path, "old").unwrap();
    let written = write_whole(&path, |file| {
        file.write_all(b"ne").unwrap();
        Err(Error::Invalid("full".into()))
    });
    assert!(written.is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn shards_count_from_zero() {
    assert_eq!("3/4".parse::<Shard>().unwrap(), Shard::new(3, 4).unwrap());
    for text in ["4/4", "0/0", "-1/2", "1", "a/b", ""] {
        assert!(text.parse::<Shard>().is_err(), "{text}");
    }
}
