//! Files as people save and type them, and commands as they really behave.

#[cfg(unix)]
mod command;
mod fuzz;
mod lookup_table;
mod result_table;
mod space_file;
mod workbook;

const SPACE: &str = r#"[objective]
name = "yield"
goal = "maximize"

[[parameter]]
name = "heat"
type = "real"
low = 0
high = 5000

[[parameter]]
name = "solvent"
type = "choice"
values = ["water", "éther", "=a,b", true]

[[parameter]]
name = "size"
type = "choice"
values = [0.5, 16]
"#;

const CONSTRAINT: &str = "\n[[constraint]]\nterms = { Heat = 1, size = -2.5 }\nat_most = 80\n";

fn experiment() -> bo_io::Experiment {
    bo_io::Experiment::parse(SPACE).unwrap()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: bo_io::Result<T>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}
