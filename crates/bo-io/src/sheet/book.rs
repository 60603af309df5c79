//! The ways in which a file's bytes may be seen as rows.

use super::workbook::{Workbook, is_workbook};
use super::{Record, Records};
use crate::error::{listed, quoted};
use crate::names::Names;
use crate::{Error, Result};

/// How `.xls` files start, and workbooks with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(crate) enum Book<'a> {
    Text(&'a [u8]),
    Workbook(Box<Workbook<'a>>),
}

#[derive(Debug, Clone)]
pub(crate) enum View {
    /// Text, split at this separator.
    Delimited(u8),
    /// The sheet with this name.
    Worksheet(String),
}

impl View {
    /// A workbook counts as split at tabs, which say nothing about the decimal mark of numbers typed as text.
    pub fn separator(&self) -> u8 {
        match *self {
            Self::Delimited(separator) => separator,
            Self::Worksheet(_) => b'\t',
        }
    }

    /// Names the sheet in an error.
    pub fn place(&self, error: Error) -> Error {
        match self {
            Self::Delimited(_) => error,
            Self::Worksheet(name) => error.in_sheet(name),
        }
    }
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(COMPOUND_FILE) {
            Err(Error::file("it is an .xls file, or has a password: save it as .xlsx, without one"))
        } else if is_workbook(bytes) {
            Ok(Self::Workbook(Workbook::open(bytes)?.into()))
        } else {
            Ok(Self::Text(bytes))
        }
    }

    /// Text has none.
    pub fn sheet_names(&self) -> Vec<String> {
        match self {
            Self::Text(_) => Vec::new(),
            Self::Workbook(workbook) => workbook.sheet_names(),
        }
    }

    /// Text under each separator, or each of a workbook's sheets. If a `sheet` is named, only that.
    pub fn views(&self, sheet: Option<&str>) -> Result<Vec<View>> {
        match (self, sheet) {
            (Self::Text(_), None) => Ok(b",;\t|".map(View::Delimited).into()),
            (Self::Text(_), Some(sheet)) => {
                Err(Error::file(format!("it is text, not a workbook, so it has no sheet {}", quoted(sheet))))
            }
            (Self::Workbook(workbook), None) => {
                Ok(workbook.sheet_names().into_iter().map(View::Worksheet).collect())
            }
            (Self::Workbook(workbook), Some(sheet)) => {
                let names = workbook.sheet_names();
                let absent = || format!("it has no sheet {}; it has {}", quoted(sheet), listed(&names));
                let index = Names::new(&names).find(sheet.trim()).ok_or_else(|| Error::file(absent()))?;
                Ok(vec![View::Worksheet(names[index].clone())])
            }
        }
    }

    /// The rows that are not empty, in one of its own [`views`](Self::views).
    pub fn rows(&mut self, view: &View) -> Result<Box<dyn Iterator<Item = Result<Record<'a>>> + '_>> {
        match (self, view) {
            (Self::Text(bytes), _) => Ok(Box::new(Records::new(bytes, view.separator()))),
            (Self::Workbook(workbook), View::Worksheet(name)) => Ok(Box::new(workbook.rows(name)?)),
            (Self::Workbook(_), View::Delimited(_)) => unreachable!("a workbook has only sheets"),
        }
    }
}
