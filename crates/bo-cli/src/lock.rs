//! A lock that works on any file system: a small file that exists for as long as the lock is held.
//!
//! flock(2) is not enough. Some file systems lack it, and on SMB mounts it either hides from other computers or
//! blocks every read and write through another descriptor.
//!
//! A holder that is killed leaves its file behind. So the file names its computer and process, and holds a count
//! that goes up every second, which shows other computers that it is alive with no need for their clocks to agree.

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const HEARTBEAT: Duration = Duration::from_secs(1);
/// A holder on another computer has died if its count stands still for this long.
const SILENCE: Duration = Duration::from_secs(6);
const POLL: Duration = Duration::from_millis(2);

pub(crate) struct Lock {
    path: PathBuf,
    /// The thread that counts, and a channel whose end stops it.
    heart: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Lock {
    /// Takes the lock on `data` whose file is `path`, and waits up to `patience` for it.
    pub fn take(path: PathBuf, data: &Path, patience: Duration) -> Result<Self> {
        let start = Instant::now();
        loop {
            match File::create_new(&path) {
                Ok(file) => return Self::hold(path, file).map_err(Error::writing(data)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(Error::writing(data)(error)),
            }
            let holder = read(&path);
            if !is_alive(&path, &holder) && read(&path) == holder {
                remove(&path).map_err(Error::writing(&path))?;
            } else if start.elapsed() >= patience {
                return Err(Error::Locked { path: data.into(), lock: path });
            }
            thread::sleep(POLL);
        }
    }

    /// Removes a lock that was taken on this computer, for a caller who knows that its holder has ended.
    pub fn clear_local(path: &Path) -> Result<()> {
        match local_process(&read(path)) {
            Some(_) => remove(path).map_err(Error::writing(path)),
            None => Ok(()),
        }
    }

    fn hold(path: PathBuf, mut file: File) -> io::Result<Self> {
        let mut lock = Self { path, heart: None };
        let holder = format!("{}\n{}", system::host(), std::process::id());
        let beat = move |file: &mut File, count: u64| {
            file.rewind()?;
            file.write_all(format!("{holder}\n{count}\n").as_bytes())
        };
        beat(&mut file, 0)?;
        let (sender, released) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            for count in 1.. {
                if released.recv_timeout(HEARTBEAT) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
                // A network file system passes a write on only when it is told to. The next beat tries again.
                let _ = beat(&mut file, count).and_then(|()| file.sync_data());
            }
        })?;
        lock.heart = Some((sender, thread));
        Ok(lock)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.heart.take() {
            drop(sender);
            let _ = thread.join();
        }
        // A file that stays is removed by the next process to want the lock.
        let _ = remove(&self.path);
    }
}

/// What a lock's file says, or `None` if it has gone.
fn read(path: &Path) -> Option<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => None,
        text => Some(text.unwrap_or_default()),
    }
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// The holder's process, if it is one of this computer's.
fn local_process(holder: &Option<String>) -> Option<u32> {
    let mut lines = holder.as_ref()?.lines();
    lines.next().filter(|host| *host == system::host())?;
    lines.next()?.parse().ok()
}

fn is_alive(path: &Path, holder: &Option<String>) -> bool {
    // A lock that has just been released is not ours to remove, since it may be taken again at any moment.
    if holder.is_none() {
        return true;
    }
    // Our own number may be another thread's, or that of a process that had it before a restart.
    let other = local_process(holder).filter(|&process| process != std::process::id());
    if let Some(is_running) = other.and_then(system::is_running) {
        return is_running;
    }
    let start = Instant::now();
    while start.elapsed() < SILENCE {
        thread::sleep(10 * POLL);
        if read(path) != *holder {
            return true;
        }
    }
    false
}

#[cfg(unix)]
mod system {
    use rustix::process::{Pid, test_kill_process};

    pub fn host() -> String {
        rustix::system::uname().nodename().to_string_lossy().into_owned()
    }

    pub fn is_running(process: u32) -> Option<bool> {
        let process = Pid::from_raw(process.try_into().ok()?)?;
        Some(test_kill_process(process) != Err(rustix::io::Errno::SRCH))
    }
}

#[cfg(not(unix))]
mod system {
    pub fn host() -> String {
        String::new()
    }

    pub fn is_running(_: u32) -> Option<bool> {
        None
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn take(path: &Path) -> Result<Lock> {
        Lock::take(path.into(), Path::new("data"), Duration::ZERO)
    }

    #[test]
    fn a_lock_is_refused_while_its_count_goes_up_and_leaves_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let lock = take(&path).unwrap();
        assert!(matches!(take(&path), Err(Error::Locked { .. })));
        drop(lock);
        assert!(!path.exists());
    }

    #[test]
    fn a_lock_is_taken_over_only_from_a_holder_that_has_ended() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let mut holder = std::process::Command::new("sleep").arg("600").spawn().unwrap();
        fs::write(&path, format!("{}\n{}\n0\n", system::host(), holder.id())).unwrap();
        let refused = take(&path);
        holder.kill().unwrap();
        holder.wait().unwrap();
        assert!(matches!(refused, Err(Error::Locked { .. })));
        take(&path).unwrap();
        fs::write(&path, "another computer\n1\n0\n").unwrap();
        take(&path).unwrap();
    }
}
