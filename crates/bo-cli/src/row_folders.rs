//! The folders of single evaluations, which lie together beside the data file.

use crate::whole_file::{sibling, target};
use crate::{Error, Result, Seed};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub(crate) struct RowFolders {
    /// An absolute path, which is the same under any name of the data file, and before that exists.
    root: PathBuf,
}

impl RowFolders {
    pub fn new(data: &Path) -> Result<Self> {
        let data = target(data);
        let folder = data.with_file_name(".").canonicalize().map_err(Error::writing(&data))?;
        Ok(Self { root: sibling(&folder.join(data.file_name().unwrap_or_default()), "rows") })
    }

    /// A name for Slurm's jobs that tells them from those of other data files.
    pub fn job_name(&self) -> String {
        format!("bo-{:08x}", Seed::default().derive(&self.root.to_string_lossy()).value() >> 32)
    }

    /// Makes a folder for the row on this line, and returns its name. It is always a new one, so that no earlier
    /// output is lost, or taken for this evaluation's.
    pub fn create(&self, line: usize) -> Result<String> {
        let failed = Error::writing(&self.root);
        fs::create_dir_all(&self.root).map_err(&failed)?;
        let mut name = format!("line-{line}");
        for attempt in 2.. {
            match fs::create_dir(self.root.join(&name)) {
                Ok(()) => break,
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    name = format!("line-{line}-{attempt}")
                }
                Err(error) => return Err(failed(error)),
            }
        }
        Ok(name)
    }

    /// A name may come from the journal, and the folder may be emptied, so it must not lead anywhere else.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(Path::new(name).file_name().unwrap_or("unnamed".as_ref()))
    }
}
