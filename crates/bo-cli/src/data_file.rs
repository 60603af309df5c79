//! A file that is replaced whole or not at all, while its owner may be editing it too.

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How long a file must stay the same before a save counts as complete.
const SETTLING: Duration = Duration::from_millis(100);

pub(crate) struct DataFile {
    /// As the user wrote it, for messages.
    name: PathBuf,
    /// With links followed, so that the file is replaced rather than a link to it.
    path: PathBuf,
    /// The content when it was last read or written.
    seen: Option<Vec<u8>>,
    /// The file that was last replaced, and its content then. Whoever had it open may still write to it.
    replaced: Option<(File, Vec<u8>)>,
}

impl DataFile {
    pub fn new(name: &Path) -> Self {
        let path = name.canonicalize().unwrap_or_else(|_| target(name));
        Self { name: name.into(), path, seen: None, replaced: None }
    }

    /// A file beside this one, with a further extension.
    pub fn sibling(&self, extension: &str) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(format!(".{extension}"));
        name.into()
    }

    /// The content, once nobody is in the middle of saving it. A missing file is empty.
    pub fn read(&mut self) -> Result<&[u8]> {
        self.rescue_late_edit()?;
        let content = self.current()?;
        // A save in place begins by emptying the file.
        let may_be_changing = match &self.seen {
            Some(seen) => *seen != content,
            None => content.is_empty() && self.path.exists(),
        };
        let content = if may_be_changing { settled(content, || self.current())? } else { content };
        Ok(self.seen.insert(content))
    }

    fn current(&self) -> Result<Vec<u8>> {
        match bo_io::read_file(&self.name) {
            Err(bo_io::Error::Read { source, .. }) if source.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            content => Ok(content?),
        }
    }

    /// Replaces the content, unless it has changed since it was read. Returns whether it did.
    pub fn replace(&mut self, content: &[u8]) -> Result<bool> {
        let failed = Error::writing(&self.name);
        let old = File::options().read(true).append(true).create(true).open(&self.path).map_err(&failed)?;
        // Other `bo` processes take turns. Elsewhere than on Unix, a lock would shut out our own reads too.
        if cfg!(unix) {
            old.lock().map_err(&failed)?;
        }
        if self.seen != Some(self.current()?) {
            return Ok(false);
        }
        if self.seen.as_deref() == Some(content) {
            return Ok(true);
        }
        let draft = self.sibling("draft");
        let swap = || {
            write_like(&draft, content, &old).map_err(&failed)?;
            let is_unchanged = self.seen == Some(self.current()?);
            if is_unchanged {
                fs::rename(&draft, &self.path).map_err(&failed)?;
            }
            Ok(is_unchanged)
        };
        let swapped = swap();
        if !matches!(swapped, Ok(true)) {
            // The draft may not even exist, and the first error is the one to report.
            let _ = fs::remove_file(&draft);
            return swapped;
        }
        if cfg!(unix) {
            old.unlock().map_err(&failed)?;
            // Not every file system can sync a folder.
            let folder = self.path.canonicalize().map_err(&failed)?.with_file_name(".");
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        self.replaced = self.seen.replace(content.into()).map(|content| (old, content));
        Ok(true)
    }

    /// Carries over what somebody wrote to the old file just as it was being replaced.
    pub fn rescue_late_edit(&mut self) -> Result<()> {
        let Some((mut old, before)) = self.replaced.take() else { return Ok(()) };
        let mut reread = || {
            let mut content = Vec::new();
            old.rewind().and_then(|()| old.read_to_end(&mut content)).map_err(Error::writing(&self.name))?;
            Ok(content)
        };
        let after = reread()?;
        let after = if after == before { after } else { settled(after, reread)? };
        if after == before || after.is_empty() {
            self.replaced = Some((old, before));
            return Ok(());
        }
        // If the old file stopped short of a whole line, it was caught in the middle of a save.
        let added = after.strip_prefix(&before[..]).filter(|_| before.ends_with(b"\n"));
        loop {
            let current = self.read()?;
            let rescued = added.map_or(after.clone(), |added| [current, added].concat());
            if self.replace(&rescued)? {
                return Ok(());
            }
        }
    }
}

/// The file that a chain of links leads to, although it does not exist yet.
fn target(name: &Path) -> PathBuf {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let follow = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    std::iter::successors(Some(name.into()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

/// Reads until the content rests. A file that never does is being appended to, and holds whole rows.
fn settled(mut content: Vec<u8>, mut read: impl FnMut() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    for round in 1..=20 {
        std::thread::sleep(SETTLING);
        let earlier = std::mem::replace(&mut content, read()?);
        if earlier == content && (!content.is_empty() || round >= 5) {
            break;
        }
    }
    Ok(content)
}

/// Writes a file through to the disk, with another's permissions.
fn write_like(path: &Path, content: &[u8], model: &File) -> io::Result<()> {
    let (mut file, metadata) = (File::create(path)?, model.metadata()?);
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only members may pass a file to a group, and only root to another user.
        let _ = fchown(&file, None, Some(metadata.gid()));
        let _ = fchown(&file, Some(metadata.uid()), None);
    }
    // Memory sticks and some network drives have no permissions to set.
    if file.metadata()?.permissions() != metadata.permissions() {
        file.set_permissions(metadata.permissions())?;
    }
    file.write_all(content)?;
    file.sync_all()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn edits_just_before_and_just_after_a_replacement_survive() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("data");
        let mut file = DataFile::new(&path);
        assert_eq!(file.read().unwrap(), b"");
        fs::write(&path, "early\n").unwrap();
        assert!(!file.replace(b"ours\n").unwrap());
        assert_eq!(file.read().unwrap(), b"early\n");

        let mut editor = File::options().append(true).open(&path).unwrap();
        assert!(file.replace(b"early\nours\n").unwrap());
        editor.write_all(b"late\n").unwrap();
        file.read().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"early\nours\nlate\n");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_save_that_was_caught_halfway_survives() {
        for (half, rest) in [("", "a,b\n1,2\n"), ("a,b\n1", ",2\n")] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("data");
            let (mut editor, mut file) = (File::create(&path).unwrap(), DataFile::new(&path));
            editor.write_all(half.as_bytes()).unwrap();
            file.read().unwrap();
            assert!(file.replace(b"ours\n").unwrap());
            editor.write_all(rest.as_bytes()).unwrap();
            assert_eq!(file.read().unwrap(), b"a,b\n1,2\n");
        }
    }
}
