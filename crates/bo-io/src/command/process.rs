//! Runs a child in a process group of its own, and keeps the end of what it prints.

use super::slurm::says_queued;
use super::tail::Tail;
use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// After a child has exited, output that does not end is taken as complete once it has been silent this long. What
/// still holds the pipe is then a daemon.
const SILENCE: Duration = Duration::from_millis(1500);
/// How long output may go on after the child has exited.
const PATIENCE: Duration = Duration::from_secs(30);
/// How often to look whether the child waits on the terminal.
const TERMINAL_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) enum Ending {
    Exited(i32),
    /// It ended with no exit code, as this says.
    Aborted(String),
    TimedOut(Duration),
    Stopped,
    /// It waited on the terminal.
    Prompted,
    /// It exited, but something that it left behind kept printing.
    Endless,
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        status.code().map_or_else(|| Self::Aborted(format!("ended with {status}")), Self::Exited)
    }
}

pub(crate) struct Output {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

pub(crate) fn run(mut command: Command, timeout: Option<Duration>, stop: &AtomicBool) -> io::Result<Output> {
    let (stdout, to_stdout) = Tail::new()?;
    let (stderr, to_stderr) = Tail::new()?;
    command.stdin(Stdio::null()).stdout(to_stdout).stderr(to_stderr);
    group::isolate(&mut command);
    let mut child = spawn(&mut command)?;
    // It holds our copies of the pipes, which would keep them from ending.
    drop(command);
    let mut ending = watch(&mut child, &stderr, timeout, stop)?;
    // A logger such as `tee` may still be passing the result on.
    if matches!(ending, Ending::Exited(0)) && !stdout.wait(SILENCE, PATIENCE, stop) {
        ending = if stop.load(Ordering::Relaxed) { Ending::Stopped } else { Ending::Endless };
    }
    if matches!(ending, Ending::Stopped | Ending::TimedOut(_) | Ending::Prompted) {
        group::end(&mut child);
        child.wait()?;
    }
    Ok(Output { ending, stdout: stdout.finish()?, stderr: stderr.finish()? })
}

/// A script that was just filled in is busy for as long as another thread's half-started child has it open.
fn spawn(command: &mut Command) -> io::Result<Child> {
    for _ in 0..100 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(Duration::from_millis(10))
            }
            child => return child,
        }
    }
    command.spawn()
}

/// Waits for the child to exit, or for a reason to end it.
fn watch(
    child: &mut Child,
    stderr: &Tail,
    timeout: Option<Duration>,
    stop: &AtomicBool,
) -> io::Result<Ending> {
    let start = Instant::now();
    let mut worked = Duration::ZERO;
    let mut next_look = TERMINAL_INTERVAL;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status.into());
        } else if stop.load(Ordering::Relaxed) {
            return Ok(Ending::Stopped);
        } else if let Some(timeout) = timeout.filter(|&timeout| worked >= timeout) {
            return Ok(Ending::TimedOut(timeout));
        }
        let before = start.elapsed();
        if before >= next_look {
            next_look = before + TERMINAL_INTERVAL;
            if group::awaits_terminal(child) {
                return Ok(Ending::Prompted);
            }
        }
        // Quick commands are noticed quickly, and slow ones cost few wake-ups.
        thread::sleep((before / 20).clamp(Duration::from_micros(200), Duration::from_millis(20)));
        if timeout.is_some() && !says_queued(&stderr.last_line()) {
            worked += start.elapsed() - before;
        }
    }
}

#[cfg(unix)]
mod group {
    use super::{Child, Command, Duration, Instant, thread};
    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
    use std::os::unix::process::CommandExt;

    pub(super) use crate::command::terminal::is_awaited_by as awaits_terminal;

    /// How long a group may tidy up between SIGTERM and SIGKILL.
    const GRACE: Duration = Duration::from_secs(1);

    pub fn isolate(command: &mut Command) {
        command.process_group(0);
        // Outside our group, the child would outlive a parent that is killed outright.
        #[cfg(target_os = "linux")]
        #[expect(unsafe_code)]
        // SAFETY: the closure makes one system call, and neither allocates nor locks.
        unsafe {
            command.pre_exec(|| Ok(rustix::process::set_parent_process_death_signal(Some(Signal::TERM))?));
        }
    }

    /// Signals fail only if the group has already gone.
    pub fn end(child: &mut Child) {
        let (group, start) = (Pid::from_child(child), Instant::now());
        let _ = kill_process_group(group, Signal::TERM);
        // A stopped process acts on no signal until it is continued.
        let _ = kill_process_group(group, Signal::CONT);
        while start.elapsed() < GRACE {
            if matches!(child.try_wait(), Ok(Some(_))) && test_kill_process_group(group).is_err() {
                return;
            }
            thread::sleep(Duration::from_millis(5));
        }
        let _ = kill_process_group(group, Signal::KILL);
        let _ = child.kill();
    }
}

#[cfg(not(unix))]
mod group {
    use super::{Child, Command};

    pub fn isolate(_: &mut Command) {}

    pub fn awaits_terminal(_: &Child) -> bool {
        false
    }

    /// This fails only if the child has already gone.
    pub fn end(child: &mut Child) {
        let _ = child.kill();
    }
}
