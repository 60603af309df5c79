//! Files that are replaced whole or not at all.

use crate::folder::new_file;
use crate::{Error, Result};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

/// New versions of files that belong together. They replace the old ones only once all are on the disk, so that a
/// full disk leaves the old set as it was.
#[derive(Debug, Default)]
#[must_use = "drafts are deleted unless they are committed"]
pub struct Drafts {
    files: Vec<Draft>,
}

#[derive(Debug)]
struct Draft {
    path: PathBuf,
    target: PathBuf,
}

impl Drafts {
    /// Drafts the file at `path`, and makes its folder if need be.
    pub fn write_with<E: From<Error>>(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut File) -> Result<(), E>,
    ) -> Result<(), E> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder).map_err(Error::io(path))?;
        let (draft, mut file) = new_file(folder, "tmp").map_err(Error::io(path))?;
        let draft = Draft { path: draft, target: path.to_owned() };
        fill(&mut file)?;
        file.sync_data().map_err(Error::io(path))?;
        self.files.push(draft);
        Ok(())
    }

    /// Drafts a file with these contents.
    pub fn write(&mut self, path: &Path, contents: &[u8]) -> Result<()> {
        self.write_with(path, |file| file.write_all(contents).map_err(Error::io(path)))
    }

    /// Puts the drafts in their places.
    pub fn commit(self) -> Result<()> {
        for mut draft in self.files {
            fs::rename(&draft.path, &draft.target).map_err(Error::io(&draft.target))?;
            // Another process may now take the draft's name.
            draft.path.clear();
        }
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // The error that kept the draft from its place is the one to report.
        let _ = fs::remove_file(&self.path);
    }
}

/// Writes a file whole or not at all: a crash or a full disk leaves the old one as it was.
pub fn write_whole<E: From<Error>>(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<(), E> {
    let mut drafts = Drafts::default();
    drafts.write_with(path, write)?;
    Ok(drafts.commit()?)
}

pub(crate) fn write_bytes(path: &Path, contents: &[u8]) -> Result<()> {
    let mut drafts = Drafts::default();
    drafts.write(path, contents)?;
    drafts.commit()
}
