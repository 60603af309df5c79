//! Writes a file whole or not at all: a draft goes to the disk first, and then takes the file's name.

use crate::{Error, Result};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// What came of writing a file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Written {
    /// Whether the file had hard links, which are now another file with the old content.
    pub parted_links: bool,
}

/// Writes a file so that a full disk or a crash leaves the old content whole. Symbolic links and access rights stay.
///
/// What cannot be replaced is written in place: a device, a pipe, a mount point, or a file in a read-only folder.
pub fn write_whole(path: &Path, content: &[u8]) -> Result<Written> {
    let in_place = || fs::write(path, content).map(|()| Written::default());
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return in_place().map_err(Error::writing(path));
    }
    let target = target(path);
    // No lock is held, so each process needs a draft of its own.
    let draft = sibling(&target, &format!("{}.draft", std::process::id()));
    let written = match Draft::write(draft, &target, content).and_then(Draft::commit) {
        Ok((written, _)) => Ok(written),
        Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy) => {
            in_place()
        }
        Err(error) => Err(error),
    };
    written.map_err(Error::writing(path))
}

/// The file that a chain of links leads to, even if it does not exist yet.
pub(crate) fn target(name: &Path) -> PathBuf {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let follow = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    let last = || std::iter::successors(Some(name.into()), follow).take(MOST_LINKS).last();
    name.canonicalize().ok().or_else(last).unwrap_or_default()
}

/// The same path with a further extension.
pub(crate) fn sibling(path: &Path, extension: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}

/// New content that is on the disk, beside the file that it is to replace. Dropping it deletes it.
pub(crate) struct Draft<'a> {
    path: PathBuf,
    target: &'a Path,
    old: Option<File>,
}

impl<'a> Draft<'a> {
    pub fn write(path: PathBuf, target: &'a Path, content: &[u8]) -> io::Result<Self> {
        // Renaming needs no right to write to the file, so this is what protects one that is read-only.
        let old = match File::options().read(true).append(true).open(target) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            old => Some(old?),
        };
        // A process that was killed may have left its draft, with other rights.
        let _ = fs::remove_file(&path);
        let draft = Self { path, target, old };
        let mut file = File::create_new(&draft.path)?;
        if let Some(old) = &draft.old {
            copy_rights(old, &file)?;
        }
        file.write_all(content)?;
        file.sync_all()?;
        Ok(draft)
    }

    /// Replaces the file, and returns the old one if there was one.
    pub fn commit(mut self) -> io::Result<(Written, Option<File>)> {
        let parted_links = self.target.metadata().is_ok_and(|metadata| has_hard_links(&metadata));
        fs::rename(&self.path, self.target)?;
        // Not every system can sync a folder.
        let _ = File::open(self.target.with_file_name(".")).and_then(|folder| folder.sync_all());
        Ok((Written { parted_links }, self.old.take()))
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        // After a commit, there is nothing to delete.
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(unix)]
fn has_hard_links(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
fn has_hard_links(_: &Metadata) -> bool {
    false
}

fn copy_rights(from: &File, to: &File) -> io::Result<()> {
    let metadata = from.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only members may pass a file to a group, and only root to another user.
        let _ = fchown(to, None, Some(metadata.gid()));
        let _ = fchown(to, Some(metadata.uid()), None);
    }
    #[cfg(target_os = "linux")]
    copy_attributes(from, to);
    // Memory sticks and some network drives have no permissions to set.
    if to.metadata()?.permissions() != metadata.permissions() {
        to.set_permissions(metadata.permissions())?;
    }
    Ok(())
}

/// Access control lists are among a file's extended attributes. Some others are only the system's to set, and
/// some file systems have none, so errors are no reason to stop.
#[cfg(target_os = "linux")]
fn copy_attributes(from: &File, to: &File) {
    use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};
    /// The limit of xattr(7), both for the list of names and for a value.
    const LONGEST: usize = 1 << 16;
    // A new file inherits its folder's list, which the old file may not have had.
    let _ = fremovexattr(to, "system.posix_acl_access");
    let mut names = vec![0; LONGEST];
    let mut value = vec![0; LONGEST];
    let length = flistxattr(from, &mut names[..]).unwrap_or(0);
    for name in names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        if let Ok(length) = fgetxattr(from, name, &mut value[..]) {
            let _ = fsetxattr(to, name, &value[..length], XattrFlags::empty());
        }
    }
}
