//! A folder of one evaluation's own, and how a command that was typed elsewhere finds its files from there.

use super::placeholders::Filling;
use super::{Slurm, Template};
use std::ffi::OsString;
#[cfg(not(unix))]
use std::fs::hard_link as link;
use std::fs::{self, File};
use std::io::{self, Read};
#[cfg(unix)]
use std::os::unix::fs::symlink as link;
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
    pub(super) fn prepare(&self, origin: &Path, filling: &Filling) -> io::Result<()> {
        // What an earlier attempt wrote must not pass for this one's output.
        if self.folder.exists() {
            fs::remove_dir_all(self.folder)?;
        }
        fs::create_dir_all(self.folder)?;
        for template in self.templates {
            template.write(self.folder, filling)?;
        }
        if !self.templates.is_empty() {
            self.bring_programs(origin);
        }
        Ok(())
    }

    /// Lets a script call `./solver`. Other files stay out, since an old output must not pass for a new one. A program
    /// that cannot be brought is most likely not needed, and otherwise the command will say so.
    fn bring_programs(&self, origin: &Path) {
        for entry in origin.read_dir().into_iter().flatten().flatten() {
            let copy = self.folder.join(entry.file_name());
            let _ = match Program::at(&entry.path()).filter(|_| !copy.exists()) {
                // A command may write a script of the same name, which a link would share among all rows.
                Some(Program::Script) => fs::copy(entry.path(), copy).map(drop),
                Some(Program::Binary) => link(entry.path(), copy),
                None => Ok(()),
            };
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
            None if is_first || Program::at(&path).is_some() || name.components().count() > 1 => path.into(),
            None => word.into(),
        }
    }
}

enum Program {
    Script,
    Binary,
}

impl Program {
    /// Goes by a file's start and its extension. The right to execute is no guide, since some mounts give it to all.
    fn at(path: &Path) -> Option<Self> {
        const SCRIPTS: [&str; 13] =
            ["awk", "bash", "bat", "jl", "js", "lua", "m", "pl", "ps1", "py", "r", "rb", "sh"];
        /// How a binary for Linux or macOS starts.
        const BINARIES: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
        // Opening a pipe would block.
        if !path.is_file() {
            return None;
        }
        let mut start = Vec::new();
        File::open(path).ok()?.take(4).read_to_end(&mut start).ok()?;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if BINARIES.contains(&&start[..]) || extension == "exe" || extension == "jar" {
            return Some(Self::Binary);
        }
        (start.starts_with(b"#!") || SCRIPTS.contains(&&*extension)).then_some(Self::Script)
    }
}
