use std::path::PathBuf;
use std::process::Command;

pub const BINARY: &str = env!("CARGO_BIN_EXE_bo-bench");

pub const STUDY: &str = r#"seeds = 3
budget = 8
problems = ["branin", "sphere-3d+shift"]

[[arm]]
name = "gp"
stages = [{ design = "random", count = 4 }, { acquisition = "ei" }]

[[arm]]
name = "default"
"#;

/// A folder to run the command in.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn with_study(text: &str) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.write("study.toml", text);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The rows of a CSV file, below its header.
    pub fn rows(&self, name: &str) -> Vec<csv::StringRecord> {
        csv::Reader::from_path(self.path(name)).unwrap().records().map(Result::unwrap).collect()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments.split_whitespace()).current_dir(self.path(""));
        command
    }

    /// What the command printed, given that it must end with `code`.
    pub fn expect(&self, code: i32, arguments: &str) -> String {
        output(code, &mut self.command(arguments))
    }

    pub fn run(&self, arguments: &str) -> String {
        self.expect(0, arguments)
    }
}

pub fn output(code: i32, command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    text
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
