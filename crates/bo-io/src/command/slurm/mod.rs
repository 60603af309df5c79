//! Evaluations as Slurm batch jobs.
//!
//! A job leaves its output and its status in a folder, so it needs no process to wait for it. Whoever is given that
//! folder later takes up the job, rather than submitting another.

mod queue;

use super::process::{Ending, Output};
use super::{CommandError, Invocation, pause};
use queue::{INTERVAL, Queue, call};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// A cluster whose nodes see the same files as this computer, and have bash and GNU `timeout`.
#[derive(Debug)]
pub struct Slurm {
    job_name: String,
    options: Vec<String>,
    queue: Queue,
}

/// How the wait for a job ended.
enum Fate {
    Finished(Output),
    /// It has left the queue with no status.
    Vanished {
        was_seen: bool,
    },
}

impl Slurm {
    /// Every job gets this name, and these `options` of `sbatch`, each as one word.
    pub fn new(job_name: impl Into<String>, options: Vec<String>) -> Result<Self, CommandError> {
        /// These would give several jobs, another script, a queue that is not watched, or a wait that cannot be ended.
        const UNFIT: [&str; 8] = ["-a", "--array", "--wrap", "-M", "--cluster", "--clusters", "-W", "--wait"];
        for option in &options {
            let name = if option.starts_with("--") { option.split('=').next() } else { option.get(..2) };
            if !option.starts_with('-') {
                let reason =
                    format!("`{option}` is no option of sbatch: write each as one word, such as --mem=4G");
                return Err(CommandError::Slurm(reason));
            } else if name.is_some_and(|name| UNFIT.contains(&name)) {
                return Err(CommandError::Slurm(format!(
                    "sbatch's {option} cannot be used for an evaluation"
                )));
            }
        }
        Ok(Self { job_name: job_name.into(), options, queue: Queue::default() })
    }

    /// The name that `squeue` and `scancel` know the jobs by.
    pub fn job_name(&self) -> &str {
        &self.job_name
    }

    /// The output of the job that `folder` holds already. There is none if that was cancelled, or never submitted.
    pub(super) fn resume(&self, folder: &Path, stop: &AtomicBool) -> Result<Option<Output>, CommandError> {
        let job = Job::within(folder);
        if !job.folder.exists() {
            return Ok(None);
        }
        Ok(match self.wait(&job, stop)? {
            Fate::Finished(output) => Some(output),
            Fate::Vanished { was_seen } if was_seen || job.has_hit_limit() => Some(job.remains()),
            Fate::Vanished { .. } => None,
        })
    }

    pub(super) fn run(
        &self,
        invocation: &Invocation,
        folder: &Path,
        stop: &AtomicBool,
    ) -> Result<Output, CommandError> {
        let job = Job::within(folder);
        job.write(invocation).map_err(CommandError::folder(folder))?;
        // Later options win. The user's may replace the log, but not the name and the folder, by which a job is found.
        let mut sbatch = Command::new("sbatch");
        sbatch.arg(format!("--output={}", job.log_pattern())).arg("--open-mode=append").args(&self.options);
        sbatch.arg(format!("--job-name={}", self.job_name)).arg("--chdir").arg(&job.folder);
        sbatch.arg(job.folder.join("job.sh")).arg(&job.folder);
        call(&mut sbatch)?
            .map_err(|complaint| CommandError::Slurm(format!("the job was refused: {complaint}")))?;
        Ok(match self.wait(&job, stop)? {
            Fate::Finished(output) => output,
            Fate::Vanished { .. } => job.remains(),
        })
    }

    /// Setting `stop` ends the wait, but not the job.
    fn wait(&self, job: &Job, stop: &AtomicBool) -> Result<Fate, CommandError> {
        let mut last_seen = Instant::now();
        let mut was_seen = false;
        loop {
            let sighting = self.queue.look_for(&self.job_name, &job.folder);
            if let Some(output) = job.output().map_err(CommandError::folder(&job.folder))? {
                return Ok(Fate::Finished(output));
            }
            match sighting? {
                Some(sighting) if sighting.is_queued => {
                    last_seen = last_seen.max(sighting.time);
                    was_seen = true;
                }
                // It has to be absent twice, since its status may take a while to cross the network.
                Some(sighting) if sighting.time > last_seen + INTERVAL * 3 / 2 => {
                    return Ok(Fate::Vanished { was_seen });
                }
                _ => {}
            }
            pause(Duration::from_millis(250), stop)?;
        }
    }
}

/// The files that `job.sh` reads and writes.
struct Job {
    folder: PathBuf,
}

impl Job {
    fn within(folder: &Path) -> Self {
        Self { folder: folder.join("bo-slurm") }
    }

    fn write(&self, invocation: &Invocation) -> io::Result<()> {
        let seconds = invocation.timeout.unwrap_or_default().as_secs_f64().to_string();
        let seed = invocation.seed.to_string();
        let folder = invocation.folder.as_deref().unwrap_or(&invocation.origin);
        let settings: [&OsStr; 4] =
            [folder.as_ref(), seconds.as_ref(), seed.as_ref(), invocation.origin.as_ref()];
        let mut command = Vec::new();
        for word in settings.into_iter().chain(invocation.words.iter().map(AsRef::as_ref)) {
            if word.as_encoded_bytes().contains(&0) {
                return Err(io::Error::other("a word of the command holds a NUL character"));
            }
            command.extend(word.as_encoded_bytes());
            command.push(0);
        }
        fs::create_dir(&self.folder)?;
        fs::write(self.folder.join("command"), command)?;
        fs::write(self.folder.join("job.sh"), include_str!("job.sh"))
    }

    /// The log's path as a "filename pattern" of sbatch(1). A backslash anywhere in one turns `%` into plain text.
    fn log_pattern(&self) -> String {
        let path = self.folder.join("log").to_string_lossy().into_owned();
        if path.contains('\\') { path.replace('\\', r"\\") } else { path.replace('%', "%%") }
    }

    /// What the command gave, once it has ended.
    fn output(&self) -> io::Result<Option<Output>> {
        // Opening the folder makes NFS forget that a file was absent.
        let _ = self.folder.read_dir();
        let status = match self.tail("status") {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            status => status?,
        };
        let numbers: Vec<i32> = status.split_whitespace().flat_map(str::parse).collect();
        let limit = self.time_limit()?;
        let ending = match numbers[..] {
            // These are the codes of `timeout` after SIGTERM and SIGKILL, but the command may have them too.
            [124 | 137, seconds] if !limit.is_zero() && f64::from(seconds) + 1.0 > limit.as_secs_f64() => {
                Ending::TimedOut(limit)
            }
            [code, _] => Ending::Exited(code),
            _ => Ending::Endless,
        };
        Ok(Some(Output { ending, stdout: self.tail("stdout")?, stderr: self.tail("stderr")? }))
    }

    /// The limit that it was submitted with, perhaps by an earlier run.
    fn time_limit(&self) -> io::Result<Duration> {
        let command = fs::read(self.folder.join("command"))?;
        let seconds = String::from_utf8_lossy(&command).split('\0').nth(1).and_then(|word| word.parse().ok());
        Ok(seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or_default())
    }

    /// What there is to show of a job that ended with no status. Slurm writes its reason into the log.
    fn remains(&self) -> Output {
        let stderr = ["stderr", "log"].map(|name| self.tail(name).unwrap_or_default()).concat();
        Output { ending: Ending::Aborted("was ended by Slurm".into()), stdout: String::new(), stderr }
    }

    /// Whether Slurm ended it for needing too much, as it would a second time.
    fn has_hit_limit(&self) -> bool {
        let log = self.tail("log").unwrap_or_default();
        ["DUE TO TIME LIMIT", "oom-kill", "oom_kill"].iter().any(|sign| log.contains(sign))
    }

    fn tail(&self, name: &str) -> io::Result<String> {
        let mut file = File::open(self.folder.join(name))?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(super::tail::KEPT as u64)))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// Whether this is what `srun` or `salloc` prints when it starts to wait. Each prints another line when the wait ends.
pub(super) fn says_queued(line: &str) -> bool {
    const SIGNS: [&str; 3] = [
        "queued and waiting for resources",
        "step creation temporarily disabled",
        "step creation still disabled",
    ];
    (line.contains("srun: ") || line.contains("salloc: ")) && SIGNS.iter().any(|sign| line.contains(sign))
}
