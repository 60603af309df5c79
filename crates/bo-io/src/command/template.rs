//! A solver's input files, with placeholders for the parameters.

use super::placeholders::{Filling, as_text, mentions, stray};
use crate::error::quoted;
use crate::{Error, Result, read_file};
use bo_core::{Domain, Parameter, Space};
use std::fs::{self, Permissions};
use std::io;
use std::path::{Path, PathBuf};

/// A file, or a folder of files, of which each evaluation gets a copy with `{name}` filled in.
///
/// Other braces, line ends and the encoding stay as they are. Binary files are copied unchanged.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Template {
    /// Where it was read from, with links followed.
    pub(super) source: PathBuf,
    /// What its copies are called.
    pub(super) name: PathBuf,
    /// By their paths in a copy. A folder comes before what it holds.
    entries: Vec<(PathBuf, Entry)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Entry {
    Folder,
    File(Content, Permissions),
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Content {
    /// Text in UTF-8, or in any other encoding that keeps ASCII as it is.
    Text(Vec<u8>),
    /// Text that began with the byte-order mark of UTF-16.
    Utf16 { text: String, is_big_endian: bool },
    /// In a large one, `{x}` would turn up by chance.
    Binary(Vec<u8>),
}

impl Template {
    /// Reads it once, so that later edits do not reach half of a run's rows.
    pub fn read(path: impl AsRef<Path>, space: &Space) -> Result<Self> {
        let path = path.as_ref();
        let source = path.canonicalize().map_err(unusable(path))?;
        let name =
            path.file_name().ok_or_else(|| Error::file("a template needs a name of its own").of(path))?;
        let mut template = Self { source, name: name.into(), entries: Vec::new() };
        template.add(path, name.into(), space)?;
        Ok(template)
    }

    fn add(&mut self, path: &Path, name: PathBuf, space: &Space) -> Result<()> {
        let metadata = path.metadata().map_err(unusable(path))?;
        if metadata.is_file() {
            let content = Content::new(read_file(path)?);
            content.check_encoding(space).map_err(|error| error.of(path))?;
            self.entries.push((name, Entry::File(content, metadata.permissions())));
            return Ok(());
        }
        self.entries.push((name.clone(), Entry::Folder));
        for child in path.read_dir().map_err(unusable(path))? {
            let child = child.map_err(unusable(path))?;
            self.add(&child.path(), name.join(child.file_name()), space)?;
        }
        Ok(())
    }

    /// What its copies are called.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Whether a parameter's value is filled in anywhere.
    pub fn mentions(&self, parameter: &Parameter) -> bool {
        self.has_placeholder(&parameter.name)
    }

    /// Whether any of its texts holds `{name}`.
    pub fn has_placeholder(&self, name: &str) -> bool {
        self.texts().any(|text| mentions(text, name))
    }

    /// The first `{word}` that names none of the space's parameters, which may be a slip of the pen.
    pub fn stray_placeholder(&self, space: &Space) -> Option<String> {
        self.texts().find_map(|text| stray(text, space.parameters()))
    }

    fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.entries.iter().filter_map(|(_, entry)| match entry {
            Entry::File(Content::Text(text), _) => Some(&text[..]),
            Entry::File(Content::Utf16 { text, .. }, _) => Some(text.as_bytes()),
            _ => None,
        })
    }

    pub(super) fn write(&self, folder: &Path, filling: &Filling) -> io::Result<()> {
        for (name, entry) in &self.entries {
            let path = folder.join(name);
            match entry {
                Entry::Folder => fs::create_dir(path)?,
                Entry::File(content, permissions) => {
                    fs::write(&path, content.filled(filling))?;
                    // A script stays executable. Some file systems have no permissions to set.
                    let _ = fs::set_permissions(&path, permissions.clone());
                }
            }
        }
        Ok(())
    }
}

impl Content {
    fn new(bytes: Vec<u8>) -> Self {
        let is_big_endian = bytes.starts_with(b"\xfe\xff");
        if (is_big_endian || bytes.starts_with(b"\xff\xfe")) && bytes.len().is_multiple_of(2) {
            let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            let units: Vec<_> = bytes.chunks(2).map(|pair| unit([pair[0], pair[1]])).collect();
            if let Ok(text) = String::from_utf16(&units) {
                return Self::Utf16 { text, is_big_endian };
            }
        }
        if bytes.contains(&0) { Self::Binary(bytes) } else { Self::Text(bytes) }
    }

    /// Fails if a label would put UTF-8 beside text in another encoding.
    fn check_encoding(&self, space: &Space) -> Result<()> {
        let Self::Text(text) = self else { return Ok(()) };
        if str::from_utf8(text).is_ok() {
            return Ok(());
        }
        for parameter in space.parameters().iter().filter(|parameter| mentions(text, &parameter.name)) {
            if let Domain::Choice(labels) = &parameter.domain
                && let Some(label) = labels.iter().find(|label| !label.is_ascii())
            {
                let label = quoted(label);
                return Err(Error::file(format!(
                    "it is not UTF-8 text, so {label} cannot be filled into it"
                )));
            }
        }
        Ok(())
    }

    fn filled(&self, filling: &Filling) -> Vec<u8> {
        match self {
            Self::Text(text) => filling.lines(text),
            Self::Utf16 { text, is_big_endian } => {
                let bytes = if *is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                as_text(filling.lines(text.as_bytes())).encode_utf16().flat_map(bytes).collect()
            }
            Self::Binary(bytes) => bytes.clone(),
        }
    }
}

fn unusable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::file(format!("cannot read this template: {error}")).of(path)
}
