//! A file that is replaced whole or not at all, while its owner may be editing it too.

use crate::lock::Lock;
use crate::whole_file::{Draft, sibling, target};
use crate::{Error, Result};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How long a file must stay the same before a save counts as complete.
const SETTLING: Duration = Duration::from_millis(100);
/// How long to wait for another `bo` to finish saving.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct DataFile {
    /// As the user wrote it, for messages.
    name: PathBuf,
    /// With links followed, so that the file is replaced rather than a link to it.
    path: PathBuf,
    /// The content when it was last read or written.
    seen: Option<Vec<u8>>,
    /// The file that was last replaced, and its content then. Whoever had it open may still write to it.
    replaced: Option<(File, Vec<u8>)>,
    /// The lock on saving, if it is held between saves too.
    kept_lock: Option<Lock>,
    parted_links: bool,
}

/// What was carried over from the file that was last replaced.
#[derive(PartialEq)]
pub(crate) enum Rescue {
    Nothing,
    /// Lines that were added at its end.
    Lines,
    /// A whole new content, which lacks our last change.
    Whole,
}

impl DataFile {
    /// How often to try saving a file that changes between reading and writing.
    pub const ATTEMPTS: usize = 20;

    pub fn new(name: &Path) -> Self {
        Self {
            name: name.into(),
            path: target(name),
            seen: None,
            replaced: None,
            kept_lock: None,
            parted_links: false,
        }
    }

    /// A file beside this one, with a further extension.
    pub fn sibling(&self, extension: &str) -> PathBuf {
        sibling(&self.path, extension)
    }

    /// Fails if Excel or LibreOffice has the file open, under either of its names.
    pub fn check_closed(&self) -> Result<()> {
        for path in [&self.name, &self.path] {
            for (prefix, suffix) in [("~$", ""), (".~lock.", "#")] {
                let name = [prefix.as_ref(), path.file_name().unwrap_or_default(), suffix.as_ref()];
                let lock = path.with_file_name(OsString::from_iter(name));
                if lock.exists() {
                    return Err(Error::OpenElsewhere { path: self.name.clone(), lock });
                }
            }
        }
        Ok(())
    }

    /// Keeps other `bo` processes from saving until this is dropped.
    pub fn keep_lock(&mut self) -> Result<()> {
        self.kept_lock = Some(self.lock()?);
        Ok(())
    }

    fn lock(&self) -> Result<Lock> {
        Lock::take(self.sibling("save-lock"), &self.name, PATIENCE)
    }

    /// Whether a save has parted the file from its hard links since the last call.
    pub fn take_parted_links(&mut self) -> bool {
        std::mem::take(&mut self.parted_links)
    }

    /// The error for when all [`Self::ATTEMPTS`] have failed.
    pub fn keeps_changing(&self) -> Error {
        let source = io::Error::new(ErrorKind::ResourceBusy, "another program keeps changing it");
        Error::writing(&self.name)(source)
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
        if self.seen.as_deref() == Some(content) {
            return Ok(self.current()? == content);
        }
        self.check_closed()?;
        let _lock = if self.kept_lock.is_none() { Some(self.lock()?) } else { None };
        let failed = Error::writing(&self.name);
        let draft = Draft::write(self.sibling("draft"), &self.path, content).map_err(&failed)?;
        if self.seen != Some(self.current()?) {
            return Ok(false);
        }
        let (written, old) = draft.commit().map_err(&failed)?;
        self.parted_links |= written.parted_links;
        // Under its other name, the old file is somebody's own from now on.
        let old = old.filter(|_| !written.parted_links);
        self.replaced = old.zip(self.seen.replace(content.into()));
        Ok(true)
    }

    /// Carries over what somebody wrote to the old file just as it was being replaced.
    pub fn rescue_late_edit(&mut self) -> Result<Rescue> {
        let Some((mut old, before)) = self.replaced.take() else { return Ok(Rescue::Nothing) };
        let mut reread = || {
            let mut content = Vec::new();
            old.rewind().and_then(|()| old.read_to_end(&mut content))?;
            Ok(content)
        };
        // A network file system cannot read a file that has lost its name. Nobody can write to it then, either.
        let Ok::<_, io::Error>(after) = reread() else { return Ok(Rescue::Nothing) };
        let reread = || reread().map_err(Error::writing(&self.name));
        let after = if after == before { after } else { settled(after, reread)? };
        if after == before || after.is_empty() {
            self.replaced = Some((old, before));
            return Ok(Rescue::Nothing);
        }
        // If the old file stopped short of a whole line, it was caught in the middle of a save.
        let is_lines = before.ends_with(b"\n") && !bo_io::is_workbook(&before);
        let added = after.strip_prefix(&before[..]).filter(|_| is_lines);
        for _ in 0..Self::ATTEMPTS {
            let current = self.read()?;
            let (rescued, rescue) = match added {
                Some(added) if !bo_io::is_workbook(current) => ([current, added].concat(), Rescue::Lines),
                _ => (after.clone(), Rescue::Whole),
            };
            if self.replace(&rescued)? {
                return Ok(rescue);
            }
        }
        Err(self.keeps_changing())
    }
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::fs;
    use std::io::Write;

    #[test]
    fn a_late_edit_of_a_workbook_is_never_joined_to_ours() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("data");
        fs::write(&path, b"PK\x03\x04old\n").unwrap();
        let mut editor = File::options().append(true).open(&path).unwrap();
        let mut file = DataFile::new(&path);
        file.read().unwrap();
        assert!(file.replace(b"PK\x03\x04ours\n").unwrap());
        editor.write_all(b"late").unwrap();
        assert_eq!(file.read().unwrap(), b"PK\x03\x04old\nlate");
    }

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
