//! Runs a child in a process group of its own, and keeps the end of what it prints.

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

pub(crate) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Stopped,
    /// It exited, but something that it left behind kept printing.
    Endless,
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
    let mut child = command.spawn()?;
    // It holds our copies of the pipes, which would keep them from ending.
    drop(command);
    let start = Instant::now();
    let mut ending = loop {
        if let Some(status) = child.try_wait()? {
            break Ending::Exited(status);
        } else if stop.load(Ordering::Relaxed) {
            break Ending::Stopped;
        } else if timeout.is_some_and(|timeout| start.elapsed() >= timeout) {
            break Ending::TimedOut;
        }
        // Quick commands are noticed quickly, and slow ones cost few wake-ups.
        thread::sleep((start.elapsed() / 20).clamp(Duration::from_micros(200), Duration::from_millis(20)));
    };
    if !matches!(ending, Ending::Exited(_)) {
        group::end(&mut child);
        child.wait()?;
    }
    // A logger such as `tee` may still be passing the result on.
    if matches!(ending, Ending::Exited(status) if status.success()) && !stdout.wait(SILENCE, PATIENCE) {
        ending = Ending::Endless;
    }
    Ok(Output { ending, stdout: stdout.finish()?, stderr: stderr.finish()? })
}

#[cfg(unix)]
mod group {
    use super::{Child, Command, Duration, Instant, thread};
    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
    use std::os::unix::process::CommandExt;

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

    /// This fails only if the child has already gone.
    pub fn end(child: &mut Child) {
        let _ = child.kill();
    }
}
