#![doc = include_str!("../README.md")]

mod candidates;
mod cell;
mod command;
mod descriptors;
mod error;
mod experiment;
mod lookup_table;
mod names;
mod number;
mod result_table;
mod settings_table;
mod sheet;
mod space_file;

pub use cell::{format_point, format_value};
pub use command::*;
pub use error::{Error, Result};
pub use experiment::Experiment;
pub use lookup_table::LookupTable;
pub use names::spreadsheet_text;
pub use number::format_number;
pub use result_table::ResultTable;
pub use settings_table::SettingsTable;
pub use sheet::is_workbook;

pub use bo_core::{Goal, History, Objective, Outcome, Output, Outputs, Points, Seed, Space};

/// The most parameters that a space file may have.
pub const MAX_PARAMETERS: usize = 200;
/// The most constraints that a space file may have.
pub const MAX_CONSTRAINTS: usize = 200;
/// The most `[[forbid]]` sections that a space file may have.
pub const MAX_FORBIDDEN: usize = 5000;
/// The most rows that a result table may have.
pub const MAX_ROWS: usize = 100_000;
/// The most rows that a list of candidates may have.
pub const MAX_CANDIDATES: usize = 2_000_000;
/// The most numbers that a table of descriptors may have.
pub const MAX_DESCRIPTORS: usize = 20_000_000;
/// How many of its ranges a setting in a table may lie outside them.
pub const MAX_DISTANCE: f64 = 1e12;
/// The size of the largest file that is read.
pub const MAX_BYTES: u64 = 512 << 20;

/// Reads a whole file, unless it is larger than [`MAX_BYTES`].
pub fn read_file(path: &std::path::Path) -> Result<Vec<u8>> {
    use std::io::Read;
    let unreadable = |source| Error::Read { path: path.into(), source };
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if size <= MAX_BYTES {
        // A pipe states no size.
        bytes.reserve(size as usize);
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if size.max(bytes.len() as u64) > MAX_BYTES {
        return Err(Error::file(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20)).of(path));
    }
    Ok(bytes)
}

/// As [`read_file`], for a file that must be UTF-8 text.
pub fn read_text(path: &std::path::Path) -> Result<String> {
    String::from_utf8(read_file(path)?)
        .map_err(|_| Error::file("it is not UTF-8 text: save it with that encoding").of(path))
}
