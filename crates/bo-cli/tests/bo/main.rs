//! The `bo` binary, driven as a user would drive it.

mod advice;
#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod durability;
mod outcomes;
mod predict;
mod random_spaces;
mod report;
#[cfg(unix)]
mod run;
mod search;
mod spaces;
mod suggest;
mod workbook;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

const BO: &str = env!("CARGO_BIN_EXE_bo");
const SQUARE: &str = "parameter = [{ name = 'a', type = 'real', low = 0, high = 1 }, { name = 'b', type = 'real', low = 0, high = 1 }]";

/// A folder with a space file whose objective, `y`, is minimised.
struct Lab(tempfile::TempDir);

struct Output {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Lab {
    fn new(space: &str) -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        lab.write("space.toml", &format!("objective = {{ name = 'y', goal = 'minimize' }}\n{space}"));
        lab
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn data(&self) -> String {
        self.read("results.csv")
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn bo(&self, arguments: &str) -> Output {
        self.command(BO).args(arguments.split_whitespace()).output().unwrap().into()
    }

    /// What `bo report --json` prints.
    #[track_caller]
    fn findings(&self) -> serde_json::Value {
        serde_json::from_str(&self.bo("report --json").expect(0, "").stdout).unwrap()
    }

    /// The rows that a successful command prints.
    #[track_caller]
    fn rows(&self, arguments: &str) -> Vec<Vec<f64>> {
        numbers(&self.bo(arguments).expect(0, "").stdout)
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Output {
    #[track_caller]
    fn expect(self, code: i32, message: &str) -> Self {
        assert!(self.code == Some(code) && self.stderr.contains(message), "{:?}: {}", self.code, self.stderr);
        self
    }
}

/// The cells below the header. Any that is not a number is NaN.
fn numbers(csv: &str) -> Vec<Vec<f64>> {
    let row = |line: &str| line.split(',').map(|cell| cell.parse().unwrap_or(f64::NAN)).collect();
    csv.lines().skip(1).map(row).collect()
}

/// A data file of evenly spread rows on the square.
fn survey(count: usize, result: impl Fn(f64, f64) -> f64) -> String {
    let points = (1..=count).map(|i| ((i as f64 * 0.754_877).fract(), (i as f64 * 0.569_84).fract()));
    points.fold("a,b,y\n".into(), |text, (a, b)| format!("{text}{a},{b},{}\n", result(a, b)))
}

fn bowl(a: f64, b: f64) -> f64 {
    (a - 0.3).powi(2) + 3.0 * (b - 0.7).powi(2)
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
