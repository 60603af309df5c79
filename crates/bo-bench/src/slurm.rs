//! A study as a Slurm job array, followed by a job that merges its shards.

use crate::{Error, Result, output, study_file};
use bo_study::write_whole;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};

// Paths reach the scripts as arguments, so no shell ever reads them.
const SHARD_SCRIPT: &str = r#"#!/bin/sh
exec "$1" run "$2" --out "$3" --shard "$SLURM_ARRAY_TASK_ID/$4" --threads "${SLURM_CPUS_ON_NODE:-1}"
"#;
const MERGE_SCRIPT: &str = r#"#!/bin/sh
exec "$1" merge "$2"
"#;

/// A study to hand to `sbatch`. The compute nodes must see the program, the study and the folder.
#[derive(Debug, Clone)]
pub struct Submission {
    /// The `bo-bench` binary.
    pub program: PathBuf,
    /// The study file.
    pub study: PathBuf,
    /// The result folder.
    pub out: PathBuf,
    /// The number of tasks in the array. A study with fewer runs gets one task per run.
    pub shards: u64,
    /// The most tasks that may run at once.
    pub at_once: Option<u64>,
    /// Further options, which `sbatch` gets for both jobs.
    pub options: Vec<OsString>,
}

/// The ids of the submitted jobs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Jobs {
    /// The array that runs the shards.
    pub array: u64,
    /// The job that joins them.
    pub merge: u64,
}

impl Submission {
    /// Checks the study, and submits both jobs. Submitting it again resumes it.
    pub fn submit(&self) -> Result<Jobs> {
        let sets_array = |option: &str| option.starts_with("--arr") || option.starts_with("-a");
        if self.options.iter().any(|option| sets_array(&option.to_string_lossy())) {
            return Err(Error::Invalid(
                "set the array with --shards and --at-once, not with sbatch's --array".into(),
            ));
        }
        if self.shards == 0 || self.at_once == Some(0) {
            return Err(Error::Invalid("--shards and --at-once must be at least 1".into()));
        }
        let plan = study_file::read(&self.study)?.plan()?;
        output::claim(&self.out)?;
        let full = |path: &Path| absolute(path).map(OsString::from).map_err(Error::io(path));
        let (program, study, out) = (full(&self.program)?, full(&self.study)?, full(&self.out)?);

        let shards = self.shards.min(plan.run_count());
        let limit = self.at_once.map_or_else(String::new, |limit| format!("%{limit}"));
        let tasks = format!("--array=0-{}{limit}", shards - 1);
        let array = self.sbatch(
            "shard",
            SHARD_SCRIPT,
            "%A_%a",
            &tasks,
            &[&program, &study, &out, &shards.to_string().into()],
        )?;
        // Only now does the folder change its study, so a refused submission leaves it as it was.
        let merge = output::adopt(&plan, &self.out).and_then(|()| {
            // The merge runs even after a shard has failed, so that it names the runs that are missing.
            let dependency = format!("--dependency=afterany:{array}");
            self.sbatch("merge", MERGE_SCRIPT, "%j", &dependency, &[&program, &out])
        });
        let merge = merge.map_err(|error| {
            Error::Slurm(format!(
                "job array {array} is submitted, but run `bo-bench merge` after it yourself: {error}"
            ))
        })?;
        Ok(Jobs { array, merge })
    }

    fn sbatch(
        &self,
        name: &str,
        script: &str,
        id: &str,
        option: &str,
        arguments: &[&OsString],
    ) -> Result<u64> {
        let folder = absolute(self.out.join("slurm")).map_err(Error::io(&self.out))?;
        let path = folder.join(format!("{name}.sh"));
        write_whole(&path, |file| file.write_all(script.as_bytes()).map_err(Error::io(&path)))?;
        let log = format!("--output={}/{name}-{id}.out", folder.to_string_lossy().replace('%', "%%"));
        // Later options win: the user's replace the name and the log, but not what ties the jobs together.
        let mut command = Command::new("sbatch");
        command
            .args([format!("--job-name=bo-bench-{name}"), log])
            .args(&self.options)
            .args(["--parsable", option]);
        let output = command.arg(path).args(arguments).stdin(Stdio::null()).output();
        let output = output.map_err(|error| Error::Slurm(format!("cannot start sbatch: {error}")))?;
        // It prints `ID` or `ID;CLUSTER`, after whatever a site's own wrapper has to say.
        let stdout = String::from_utf8_lossy(&output.stdout);
        let job = stdout.lines().rev().find_map(|line| line.split(';').next()?.trim().parse().ok());
        job.ok_or_else(|| {
            Error::Slurm(format!(
                "sbatch submitted no job: {}",
                String::from_utf8_lossy(&output.stderr).trim()
            ))
        })
    }
}
