//! Links, rights, locks and other writers.

use super::edited;
use crate::run::{ECHO, finish};
use crate::{BO, Lab, Output, SQUARE, bowl, numbers, survey};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

#[test]
fn a_file_that_a_spreadsheet_has_open_is_left_alone() {
    for lock in ["~$results.csv", ".~lock.results.csv#"] {
        let lab = Lab::new(SQUARE);
        lab.write("results.csv", "a,b,y\n");
        lab.write(lock, "");
        lab.bo("suggest --append").expect(5, lock);
        lab.run("--budget 8", ECHO).expect(5, lock);
        assert_eq!((lab.data().as_str(), lab.calls()), ("a,b,y\n", 0));
        fs::remove_file(lab.path(lock)).unwrap();
        let edit = |call| match call {
            2 => lab.write(lock, ""),
            _ => {
                assert_eq!(numbers(&lab.data()).len(), 2);
                fs::remove_file(lab.path(lock)).unwrap();
            }
        };
        edited(&lab, &[2, 5], edit).expect(0, lock);
        lab.assert_complete(8);
    }
}

#[test]
fn parting_a_hard_link_is_mentioned() {
    for command in ["suggest --append", "run --budget 7 -- echo {a}", "report --out page"] {
        let lab = Lab::new(SQUARE);
        lab.write("results.csv", &survey(6, bowl));
        lab.write("page", "");
        assert!(!lab.bo("report --out page").expect(0, "").stderr.contains("hard link"));
        fs::hard_link(lab.path("results.csv"), lab.path("copy.csv")).unwrap();
        fs::hard_link(lab.path("page"), lab.path("copy")).unwrap();
        assert_eq!(lab.bo(command).expect(0, "").stderr.matches("hard link").count(), 1);
    }
}

#[test]
fn a_report_is_replaced_whole_and_keeps_its_link_and_rights() {
    let lab = Lab::new(SQUARE);
    lab.write("results.csv", &survey(6, bowl));
    lab.write("page", "old");
    fs::set_permissions(lab.path("page"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("page", lab.path("link")).unwrap();
    let limited = lab.command("sh").args(["-c", "ulimit -f 2; exec \"$0\" report --out link", BO]).output();
    Output::from(limited.unwrap()).expect(1, "cannot write link");
    assert_eq!((lab.read("page").as_str(), lab.path("").read_dir().unwrap().count()), ("old", 4));
    lab.bo("report --out link").expect(0, "");
    assert!(lab.read("page").contains("</html>") && lab.path("link").is_symlink());
    assert_eq!(lab.path("page").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(lab.bo("report --out /dev/stdout").expect(0, "").stdout.contains("</html>"));
}

#[test]
fn appending_beside_a_busy_run_ends_before_it_and_repeats_no_row() {
    let lab = Lab::new(SQUARE);
    let run = lab.start("--budget 100000", &format!("[ ! -e enough ] || kill $PPID; {ECHO}"));
    lab.await_calls(12);
    let appended = finish(lab.command(BO).args(["suggest", "--append", "--count", "10"]).spawn().unwrap());
    lab.write("enough", "");
    finish(run).expect(130, "");
    let rows = numbers(&lab.data());
    for point in numbers(&appended.expect(0, "Added 10 rows").stdout) {
        assert_eq!(rows.iter().filter(|row| row[..2] == point[..2]).count(), 1);
    }
}
