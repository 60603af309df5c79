use crate::scratch::{Scratch, assert_has};

#[test]
fn an_unknown_experiment_or_a_missing_table_is_named() {
    let scratch = Scratch::with_study("");
    assert_has(&scratch.expect(1, "paper moral"), "morar-proposals");
    assert_has(&scratch.expect(1, "paper morar --tables nowhere"), "svm.csv");
}

#[test]
fn morar_runs_without_the_tables_and_adds_them_when_given() {
    let scratch = Scratch::with_study("");
    assert_has(&scratch.run("paper morar --seeds 1"), "The SVM and LDA problems are left out");
    assert_eq!(scratch.rows("results/morar/designs/runs.csv").len(), 5 * (100 + 100 + 200));

    // As published: no header, three parameters, the value and the seconds.
    let rows =
        (0..64).map(|i| format!("{:e},{:e},{:e},{:e},{}\n", i / 16, i / 4 % 4, i % 4, 100 + i, 64 - i));
    let table: String = rows.collect();
    ["svm.csv", "lda.csv"].iter().for_each(|name| scratch.write(name, &table));
    assert!(!scratch.run("paper morar --seeds 1 --tables .").contains("left out"));
    let runs = scratch.rows("results/morar/acquisitions/runs.csv");
    assert_eq!((runs.len(), &runs[runs.len() - 1][5]), (3 * 500, "100.0"));
}

#[test]
fn the_proposals_differ_only_in_when_they_switch() {
    let scratch = Scratch::with_study("");
    assert_has(&scratch.run("paper morar-proposals --seeds 1"), "Best fixed");
    let runs = scratch.rows("results/morar-proposals/switch/runs.csv");
    let values = |arm: &str| -> Vec<&str> {
        runs.iter().filter(|row| &row[0] == "hartmann-6d" && &row[1] == arm).map(|row| &row[4]).collect()
    };
    let longest = values("random-15d");
    for (arm, count) in [("random-2", 2), ("random-d+1", 7), ("random-2d", 12), ("random-10d", 60)] {
        assert_eq!(values(arm).iter().zip(&longest).take_while(|(a, b)| a == b).count(), count, "{arm}");
    }
}
