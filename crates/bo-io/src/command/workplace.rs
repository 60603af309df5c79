//! A folder of one evaluation's own, and how a command that was typed elsewhere finds its files from there.

use super::{Slurm, Template};
use bo_core::Space;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// Where one evaluation of a [`Command`](super::Command) takes place.
#[derive(Debug, Clone, Copy)]
pub struct Workplace<'a> {
    /// An absolute path to a folder that holds nothing else. It is emptied before each attempt.
    pub folder: &'a Path,
    /// If there are any, they are filled in there, and the command is started there.
    pub templates: &'a [Template],
    /// The cluster that runs the command. If the folder holds an earlier job, that one's result is taken.
    pub slurm: Option<&'a Slurm>,
}

impl Workplace<'_> {
    /// Makes the folder ready for a command that was typed in `origin`.
    pub(super) fn prepare(&self, origin: &Path, space: &Space, point: &[f64]) -> io::Result<()> {
        // What an earlier attempt wrote must not pass for this one's output.
        if self.folder.exists() {
            fs::remove_dir_all(self.folder)?;
        }
        fs::create_dir_all(self.folder)?;
        for template in self.templates {
            template.write(self.folder, space, point)?;
        }
        #[cfg(unix)]
        if !self.templates.is_empty() {
            self.link_programs(origin);
        }
        #[cfg(not(unix))]
        let _ = origin;
        Ok(())
    }

    /// Lets a script call `./solver`. Other files get no link, since a solver would write its output through it.
    #[cfg(unix)]
    fn link_programs(&self, origin: &Path) {
        for entry in origin.read_dir().into_iter().flatten().flatten() {
            if is_program(&entry.path()) {
                // This fails where a template has the name, or the file system has no links.
                let _ = std::os::unix::fs::symlink(entry.path(), self.folder.join(entry.file_name()));
            }
        }
    }

    /// A word of the command, respelt so that it means in this folder what it meant in `origin`.
    pub(super) fn translate(&self, word: &str, is_first: bool, origin: &Path) -> OsString {
        let has_folder = word.contains(std::path::is_separator);
        if is_first && !has_folder {
            // The system looks for such a program on the PATH.
            return word.into();
        }
        if let Some((option, value)) = word.split_once('=').filter(|(option, _)| option.starts_with('-')) {
            return OsString::from_iter([format!("{option}=").into(), self.translate(value, false, origin)]);
        }
        let name = Path::new(word).strip_prefix(".").unwrap_or(word.as_ref());
        // Solvers may limit the length of a name, or build others from it, so a copy's own name stays.
        if self.templates.iter().any(|template| name.starts_with(&template.name)) {
            return word.into();
        }
        let path = origin.join(word);
        let Ok(source) = path.canonicalize() else { return word.into() };
        let copy = self.templates.iter().find_map(|template| {
            let mut copy = self.folder.join(&template.name);
            copy.extend(source.strip_prefix(&template.source).ok()?);
            Some(copy)
        });
        match copy {
            Some(copy) => copy.into(),
            // Other bare names may be the solver's output, which an earlier trial by hand has left there.
            None if is_first || is_program(&path) || name.components().count() > 1 => path.into(),
            None => word.into(),
        }
    }
}

/// Whether a file is a script or a binary. The right to execute is no guide, since some mounts give it to all files.
fn is_program(path: &Path) -> bool {
    const SCRIPTS: [&str; 15] =
        ["awk", "bash", "bat", "exe", "jar", "jl", "js", "lua", "m", "pl", "ps1", "py", "r", "rb", "sh"];
    /// How a script starts, and a binary for Linux or macOS.
    const STARTS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let is_script =
        |extension: &std::ffi::OsStr| SCRIPTS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    let has_start = || {
        let mut start = [0; 4];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && STARTS.iter().any(|known| start.starts_with(known))
    };
    path.is_file() && (path.extension().is_some_and(is_script) || has_start())
}
