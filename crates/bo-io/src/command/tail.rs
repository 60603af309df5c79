//! Drains a pipe, so that a talkative child neither blocks nor fills the memory.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// How many of the last bytes are kept, at least.
pub(super) const KEPT: usize = 1 << 16;
/// How long a pipe must be silent to count as drained.
const PAUSE: Duration = Duration::from_millis(50);

pub(crate) struct Tail {
    text: Arc<Mutex<io::Result<Vec<u8>>>>,
    /// A message for each read. The channel ends with the pipe.
    reads: Receiver<()>,
}

impl Tail {
    /// A tail, and the end of its pipe for the child.
    pub fn new() -> io::Result<(Self, PipeWriter)> {
        let (pipe, writer) = io::pipe()?;
        let (sender, reads) = mpsc::sync_channel(1);
        let text = Arc::new(Mutex::new(Ok(Vec::new())));
        let shared = text.clone();
        thread::Builder::new().spawn(move || {
            if let Err(error) = drain(pipe, &shared, &sender) {
                *shared.lock().expect("no holder panics") = Err(error);
            }
        })?;
        Ok((Self { text, reads }, writer))
    }

    /// Waits for the pipe to end, or to be silent for `silence`. Tells whether it did within `patience`, and before
    /// `stop` was set.
    pub fn wait(&self, silence: Duration, patience: Duration, stop: &AtomicBool) -> bool {
        let start = Instant::now();
        let mut last_read = start;
        while start.elapsed() < patience {
            match self.reads.recv_timeout(PAUSE) {
                Ok(()) => last_read = Instant::now(),
                Err(RecvTimeoutError::Timeout) if last_read.elapsed() < silence => {}
                Err(_) => return true,
            }
            // What is already in the pipe gets a moment to arrive, so that a finished result is not lost.
            if start.elapsed() >= PAUSE && stop.load(Ordering::Relaxed) {
                break;
            }
        }
        false
    }

    /// The last line so far.
    pub fn last_line(&self) -> String {
        let text = self.text.lock().expect("no holder panics");
        let text = text.as_deref().unwrap_or_default().trim_ascii_end();
        String::from_utf8_lossy(text.rsplit(|&byte| byte == b'\n').next().unwrap_or_default()).into_owned()
    }

    pub fn finish(self) -> io::Result<String> {
        self.wait(PAUSE, 4 * PAUSE, &AtomicBool::new(false));
        let text = std::mem::replace(&mut *self.text.lock().expect("no holder panics"), Ok(Vec::new()))?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}

/// Reads until the pipe ends, or nobody else holds `text`.
fn drain(
    mut pipe: PipeReader,
    text: &Arc<Mutex<io::Result<Vec<u8>>>>,
    reads: &SyncSender<()>,
) -> io::Result<()> {
    let mut chunk = vec![0; KEPT];
    while Arc::strong_count(text) > 1 {
        let count = match is_ready(&pipe).then(|| pipe.read(&mut chunk)) {
            None => continue,
            Some(Ok(0)) => break,
            Some(Err(error)) if error.kind() == ErrorKind::Interrupted => continue,
            Some(count) => count?,
        };
        if let Ok(text) = &mut *text.lock().expect("no holder panics") {
            text.drain(..text.len().saturating_sub(KEPT));
            text.extend_from_slice(&chunk[..count]);
        }
        // One waiting message says as much as several.
        let _ = reads.try_send(());
    }
    Ok(())
}

/// Waits a little for something to read, so that a silent daemon cannot hold a thread and a pipe for ever.
#[cfg(unix)]
fn is_ready(pipe: &PipeReader) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let timeout = Timespec { tv_sec: 1, tv_nsec: 0 };
    !matches!(
        poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&timeout)),
        Ok(0) | Err(rustix::io::Errno::INTR)
    )
}

#[cfg(not(unix))]
fn is_ready(_: &PipeReader) -> bool {
    true
}
