use crate::sheet::View;
use std::path::{Path, PathBuf};

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused to read it.
    #[error("cannot read {}: {source}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// Its content is at fault.
    #[error("{}{reason}", place(path.as_deref(), sheet.as_deref(), *line))]
    Content {
        /// The file, unless the text came from memory.
        path: Option<PathBuf>,
        /// The sheet, in a workbook.
        sheet: Option<String>,
        /// The line, counted from 1, unless the fault is in the file as a whole.
        line: Option<usize>,
        /// What is wrong, and how to mend it.
        reason: String,
    },
    /// Several of a workbook's sheets could be meant.
    #[error("{}the sheets {} all have the columns that are needed", place(path.as_deref(), None, None), listed(sheets))]
    SeveralSheets {
        /// The file, unless the workbook came from memory.
        path: Option<PathBuf>,
        /// Their names.
        sheets: Vec<String>,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn file(reason: impl Into<String>) -> Self {
        Self::Content { path: None, sheet: None, line: None, reason: reason.into() }
    }

    pub(crate) fn line(line: usize, reason: impl Into<String>) -> Self {
        Self::Content { path: None, sheet: None, line: Some(line), reason: reason.into() }
    }

    pub(crate) fn cell(line: usize, column: &str, text: &str, reason: &str) -> Self {
        let cell = if text.is_empty() { "the empty cell".into() } else { quoted(text) };
        Self::line(line, format!("in column {}, {cell} {reason}", quoted(column)))
    }

    pub(crate) fn several_sheets(views: impl Iterator<Item = View>) -> Self {
        let name = |view| if let View::Worksheet(name) = view { Some(name) } else { None };
        Self::SeveralSheets { path: None, sheets: views.filter_map(name).collect() }
    }

    pub(crate) fn in_sheet(mut self, name: &str) -> Self {
        if let Self::Content { sheet, .. } = &mut self {
            *sheet = Some(name.into());
        }
        self
    }

    /// Names the file from which the faulty text came, unless one is named already.
    #[must_use]
    pub fn of(mut self, file: &Path) -> Self {
        if let Self::Content { path, .. } | Self::SeveralSheets { path, .. } = &mut self {
            path.get_or_insert_with(|| file.into());
        }
        self
    }
}

fn place(path: Option<&Path>, sheet: Option<&str>, line: Option<usize>) -> String {
    let parts = [
        path.map(|path| path.display().to_string()),
        sheet.map(|sheet| format!("sheet {}", quoted(sheet))),
        line.map(|line| format!("line {line}")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() { String::new() } else { parts.join(", ") + ": " }
}

/// A user's text for a message: short, with invisible characters spelled out.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let visible = |c: char| match c {
        '"' | '\'' | '\\' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    let shown: String = text.chars().take(LONGEST).map(visible).collect();
    format!("`{shown}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// The first few of a user's texts, for a message.
pub(crate) fn listed(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 20;
    let mut texts = texts.into_iter();
    let shown: Vec<_> = texts.by_ref().take(MOST).map(|text| quoted(text.as_ref())).collect();
    match texts.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
