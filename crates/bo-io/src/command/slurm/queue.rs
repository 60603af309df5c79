//! Asks Slurm which jobs it still has. All jobs share one answer, since a cluster suffers if it is asked often.

use super::super::CommandError;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub(super) const INTERVAL: Duration = Duration::from_secs(5);
/// For how long `squeue` may fail, as it does while the controller restarts.
const PATIENCE: Duration = Duration::from_secs(600);
/// The states of squeue(1) from which a job does not go on.
const ENDED: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];

#[derive(Debug, Default)]
pub(super) struct Queue(Mutex<Answers>);

#[derive(Debug, Default)]
struct Answers {
    last_try: Option<Instant>,
    failing_since: Option<Instant>,
    /// When the last answer was asked for, and the working folders of its jobs that had not ended.
    last: Option<(Instant, Vec<String>)>,
}

/// Whether a job was in the queue at some time.
pub(super) struct Sighting {
    pub time: Instant,
    pub is_queued: bool,
}

impl Queue {
    /// The latest news of the job with this name and working folder, if there is any.
    pub fn look_for(&self, name: &str, folder: &Path) -> Result<Option<Sighting>, CommandError> {
        // While one thread waits for an answer, the others go on watching for their results.
        let Ok(mut answers) = self.0.try_lock() else { return Ok(None) };
        if answers.last_try.is_none_or(|time| time.elapsed() >= INTERVAL) {
            answers.refresh(name)?;
        }
        let folder = folder.to_string_lossy();
        let sighting = |(time, folders): &(Instant, Vec<String>)| Sighting {
            time: *time,
            is_queued: folders.iter().any(|other| *other == folder),
        };
        Ok(answers.last.as_ref().map(sighting))
    }
}

impl Answers {
    fn refresh(&mut self, name: &str) -> Result<(), CommandError> {
        let time = Instant::now();
        let mut squeue = Command::new("squeue");
        squeue.args(["--noheader", "--all", "--states=all", "--format=%T %Z", &format!("--name={name}")]);
        // The user's own defaults could hide a job, which would then be run again.
        for filter in ["ACCOUNT", "FORMAT2", "LICENSES", "PARTITION", "QOS", "USERS"] {
            squeue.env_remove(format!("SQUEUE_{filter}"));
        }
        match call(&mut squeue)? {
            Ok(text) => {
                let jobs = text.lines().filter_map(|line| line.split_once(' '));
                let live = jobs.filter(|(state, _)| !ENDED.contains(state));
                self.last = Some((time, live.map(|(_, folder)| folder.into()).collect()));
                self.failing_since = None;
            }
            Err(complaint) if self.failing_since.get_or_insert(time).elapsed() >= PATIENCE => {
                return Err(CommandError::Slurm(format!("squeue keeps failing: {complaint}")));
            }
            Err(_) => {}
        }
        self.last_try = Some(Instant::now());
        Ok(())
    }
}

/// What one of Slurm's programs printed, or its complaint. It is an error if the program cannot be started.
pub(super) fn call(command: &mut Command) -> Result<Result<String, String>, CommandError> {
    let output = command.stdin(Stdio::null()).output();
    let program = command.get_program().display();
    let output = output.map_err(|error| CommandError::Slurm(format!("cannot start {program}: {error}")))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    Ok(if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) })
}
