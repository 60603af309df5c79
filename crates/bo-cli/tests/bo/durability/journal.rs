//! What a run takes over from the journal, and what it leaves there.

use super::edited;
use crate::run::ECHO;
use crate::{Lab, SQUARE, numbers};
use std::fs;

/// Gives -999, and kills the run in its fourth call.
const KILLER: &str = "echo >> calls; [ $(wc -l < calls) -lt 4 ] || kill -9 $PPID; echo -999";

/// A campaign of eight results, of which the last six are only in the journal.
fn with_unsaved_results() -> Lab {
    let lab = Lab::new(SQUARE);
    edited(&lab, &[3], |_| lab.write("~$results.csv", "")).expect(5, "results.csv.journal");
    fs::remove_file(lab.path("~$results.csv")).unwrap();
    lab
}

#[test]
fn renamed_columns_lose_no_result() {
    // The last swaps the two parameters' places in the space file too.
    for [first, second, header] in [["c", "b", "c,b,y"], ["d", "c", "d,c,z"], ["c", "d", "d,c,y"]] {
        let lab = with_unsaved_results();
        let space = lab.read("space.toml").replace("'a'", &format!("'{first}'"));
        let space =
            space.replace("'b'", &format!("'{second}'")).replace("'y'", &format!("'{}'", &header[4..]));
        lab.write("space.toml", &space);
        lab.write("results.csv", &lab.data().replace("a,b,y", header));
        lab.bo("run --budget 8 -- false").expect(0, "Put back 6 results");
        lab.assert_complete(8);
    }
}

#[test]
fn a_column_that_was_replaced_is_not_taken_for_renamed() {
    let lab = with_unsaved_results();
    lab.write("space.toml", &lab.read("space.toml").replace("'b'", "'c'"));
    let rows: String = numbers(&lab.data())[..2].iter().map(|row| format!("{0},1,{0}\n", row[0])).collect();
    lab.write("results.csv", &format!("a,c,y\n{rows}"));
    lab.bo("run --budget 2 -- false").expect(0, "8 results whose columns");
    lab.assert_complete(2);
}

#[test]
fn a_damaged_line_never_makes_the_data_file_unreadable() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", "a,b,y\n0.5,0.5,0.5\n");
    lab.write("results.csv.journal", r#"{"event":"result","row":{"a":1e99,"b":0,"y":1},"replicate":0}"#);
    lab.run("--budget 1 --recover", ECHO).expect(0, "1 result whose columns or values");
    lab.assert_complete(1);
}

#[test]
fn an_old_journal_stays_out_of_a_new_campaign_even_with_the_same_rows() {
    let lab = Lab::new(SQUARE);
    let design = lab.bo("design --count 6").stdout;
    lab.write("results.csv", &design);
    assert_eq!(lab.run("--budget 6", KILLER).code, None);
    lab.write("results.csv", &design);
    lab.run("--budget 6", ECHO).expect(0, "--recover");
    lab.assert_complete(6);
    lab.write("results.csv", &lab.data().split_inclusive('\n').take(4).collect::<String>());
    lab.run("--budget 1 --recover", ECHO).expect(0, "Put back 3 results");
    lab.assert_complete(6);
}

#[test]
fn a_chance_likeness_does_not_let_an_old_journal_in() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", "a,b,y\n0.52,0.48,\n0.13,0.77,\n0.91,0.22,\n0.35,0.66,\n");
    assert_eq!(lab.run("--budget 4", KILLER).code, None);
    let new = "a,b,y\n0.5,0.5,-1000\n0,0,3\n1,1,4\n";
    lab.write("results.csv", new);
    lab.run("--budget 3", ECHO).expect(0, "");
    assert_eq!(lab.data(), new);
}

#[test]
fn a_deleted_file_can_be_recovered_after_other_runs() {
    let lab = Lab::new(SQUARE);
    lab.run("--budget 5", "echo 77").expect(0, "");
    fs::remove_file(lab.path("results.csv")).unwrap();
    lab.bo("run --budget 5 -- ./typo").expect(4, "");
    lab.run("--budget 2", ECHO).expect(0, "");
    lab.assert_complete(2);
    for _ in 0..2 {
        lab.run("--budget 1 --recover", ECHO).expect(0, "");
        assert_eq!((lab.data().matches(",77\n").count(), numbers(&lab.data()).len()), (5, 7));
    }
}

#[test]
fn a_journal_of_release_0_1_opens_whole() {
    let lab = Lab::new(
        "parameter = [{ name = 'a', type = 'real', low = 0, high = 1 }, \
                      { name = 'b', type = 'choice', values = ['water', 'oil'] }]",
    );
    lab.write("results.csv.journal", include_str!("old.journal"));
    lab.write("results.csv", "a,b,y\n0.25,water,1.5\n0.5,oil,failed\n0.75,oil,\n");
    lab.run("--budget 1", ECHO).expect(0, "Put back 3 results").expect(0, "lacks 1 result");
    let saved = "a,b,y\n0.25,water,1.5\n0.5,oil,failed\n0.75,oil,3.0625\n0.75,oil,3.125\n1,water,failed\n";
    assert_eq!(lab.data(), saved);
    lab.run("--budget 1 --recover", ECHO).expect(0, "Put back 1 result");
    assert_eq!((lab.data(), lab.calls()), (format!("{saved}0.125,oil,-2\n"), 0));
}
