//! The files that a command's results depend on.

use crate::{Error, Result};
use bo_study::{Halt, digest};
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

/// Programs that only run other programs. Each node of a cluster may have its own build of them.
const INTERPRETERS: &str = "sh bash dash ksh zsh csh tcsh fish cmd pwsh powershell env python pypy py uv conda \
    perl ruby node lua tclsh java julia Rscript octave matlab srun mpirun mpiexec";
/// The same goes for whatever comes with the operating system.
const SYSTEM_FOLDERS: [&str; 4] = ["/bin", "/sbin", "/usr/bin", "/usr/sbin"];

/// The program, and the arguments that are files, such as a script or `--config=FILE`. The node's own programs
/// are left out.
pub(super) fn named_files(words: &[String], folder: &Path) -> Result<Vec<PathBuf>> {
    let find = |program: &String| {
        which::which_in(program, std::env::var_os("PATH"), folder)
            .map_err(|_| Error::Invalid(format!("the program `{program}` is missing or not executable")))
    };
    // A program that a parameter picks has no one file.
    let program = words.first().filter(|program| !program.contains('{')).map(find).transpose()?;
    let pieces = words.iter().skip(1).flat_map(|word| word.split(['=', ' ']).chain([word.as_str()]));
    let paths = program.into_iter().chain(pieces.map(|piece| folder.join(piece)));
    Ok(paths.filter(|path| path.is_file() && !belongs_to_the_node(path)).collect())
}

fn belongs_to_the_node(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let without_version =
        name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let has_known_name = INTERPRETERS.split(' ').any(|known| known == without_version);
    // A mesh may be called `node1` too, but it is not executable.
    let is_interpreter = has_known_name && which::which(path).is_ok();
    is_interpreter || SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// A file, as it was when the study began.
pub(super) struct Input {
    path: PathBuf,
    pub digest: u64,
    /// The file's stamp when it last had that digest. It saves reading a large file for every evaluation.
    verified: Mutex<Stamp>,
}

impl Input {
    pub fn read(path: PathBuf) -> Result<Self> {
        let metadata = path.metadata().map_err(Error::io(&path))?;
        // A pipe or a device may never end.
        if !metadata.is_file() {
            return Err(Error::Invalid(format!("the input {} is not a file", path.display())));
        }
        let digest = File::open(&path).and_then(file_digest).map_err(Error::io(&path))?;
        Ok(Self { path, digest, verified: Mutex::new(Stamp::of(&metadata)) })
    }

    /// The file's stamp now, if it still has the same contents.
    pub fn check(&self) -> Result<Stamp, Halt> {
        let path = self.path.display();
        match self.stamp_if_unchanged() {
            Ok(Some(stamp)) => Ok(stamp),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(Halt::Run(format!("{path}: {error}"))),
            _ => Err(Halt::Study(format!(
                "{path} changed while the study ran, so the runs under way were discarded. Run the study again. If \
                 the command itself writes to that file, list the files that it only reads in `inputs`"
            ))),
        }
    }

    fn stamp_if_unchanged(&self) -> io::Result<Option<Stamp>> {
        // NFS may answer from its cache until a file is opened.
        let file = File::open(&self.path)?;
        let stamp = Stamp::of(&file.metadata()?);
        let mut verified = self.verified.lock().unwrap_or_else(PoisonError::into_inner);
        if stamp != *verified && file_digest(file)? != self.digest {
            return Ok(None);
        }
        *verified = stamp;
        Ok(Some(stamp))
    }
}

/// What the file system changes when a file is written or replaced.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The seconds and nanoseconds of the last status change, which `cp -p` and `mv` cannot set back.
    #[cfg(unix)]
    changed: (i64, i64),
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

fn file_digest(mut file: File) -> io::Result<u64> {
    let mut so_far = 0u64;
    loop {
        let mut piece = so_far.to_le_bytes().to_vec();
        if (&mut file).take(1 << 20).read_to_end(&mut piece)? == 0 {
            return Ok(so_far);
        }
        so_far = digest(&piece);
    }
}
