//! Excel's `.xlsx` format (ECMA-376, part 1): a zip archive of XML parts.
//!
//! calamine reads the cells. Libraries that write would rebuild the whole workbook and drop what they do not know, so
//! changes are spliced into the text of one sheet's part instead.

mod address;
mod blank;
mod cells;
mod package;
mod patch;
mod worksheet;

pub(crate) use blank::blank_workbook;
pub(crate) use cells::Workbook;
pub(crate) use worksheet::Worksheet;

use crate::Error;
use std::fmt::Display;

/// Whether a file's content is a workbook, rather than text. An `.xlsx` file is a zip archive.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

fn damaged(cause: impl Display) -> Error {
    Error::file(format!("it is damaged, or no .xlsx workbook ({cause}): open it and save it as .xlsx"))
}
