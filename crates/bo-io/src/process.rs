//! Runs a child in a process group of its own, and keeps the end of what it prints.

use std::io::{self, PipeWriter, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub(crate) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Stopped,
}

pub(crate) struct Output {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

pub(crate) fn run(mut command: Command, timeout: Option<Duration>, stop: &AtomicBool) -> io::Result<Output> {
    let (stdout, stderr) = (Tail::new()?, Tail::new()?);
    command.stdin(Stdio::null()).stdout(stdout.writer.try_clone()?).stderr(stderr.writer.try_clone()?);
    group::isolate(&mut command);
    let mut child = command.spawn()?;
    let start = Instant::now();
    let ending = loop {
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
    Ok(Output { ending, stdout: stdout.finish()?, stderr: stderr.finish()? })
}

/// Drains a pipe, so that a talkative child neither blocks nor fills the memory.
struct Tail {
    writer: PipeWriter,
    reader: JoinHandle<io::Result<Vec<u8>>>,
}

impl Tail {
    const KEPT: usize = 1 << 16;
    /// Written once the child has exited. The pipe's own end may never come, if it left a daemon behind.
    const END: &[u8] = b"\0\xffend of output\xff\0";

    fn new() -> io::Result<Self> {
        let (mut pipe, writer) = io::pipe()?;
        let reader = thread::Builder::new().spawn(move || {
            let (mut tail, mut chunk) = (Vec::new(), vec![0; Self::KEPT]);
            loop {
                let count = match pipe.read(&mut chunk) {
                    Ok(0) => return Ok(tail),
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    count => count?,
                };
                tail.drain(..tail.len().saturating_sub(Self::KEPT));
                let from = tail.len().saturating_sub(Self::END.len());
                tail.extend_from_slice(&chunk[..count]);
                let fresh = &tail[from..];
                if fresh.contains(&0xff)
                    && let Some(end) = fresh.windows(Self::END.len()).position(|window| window == Self::END)
                {
                    tail.truncate(from + end);
                    return Ok(tail);
                }
            }
        })?;
        Ok(Self { writer, reader })
    }

    fn finish(mut self) -> io::Result<String> {
        self.writer.write_all(Self::END)?;
        let tail = self.reader.join().expect("reading a pipe does not panic")?;
        Ok(String::from_utf8_lossy(&tail).into_owned())
    }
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
