//! Finds a result table's header, its separator, and the column of each name.

use crate::error::{listed, quoted};
use crate::names::Names;
use crate::records::{Record, Records};
use crate::{Error, Result};
use std::cmp::Reverse;

/// How many rows of titles and export details may come before the header.
const TITLE_ROWS: usize = 100;

pub(crate) struct Header<'a> {
    pub record: Record<'a>,
    pub separator: u8,
    /// The column of each name.
    pub columns: Vec<usize>,
    /// The rows below it.
    pub rows: Records<'a>,
}

impl<'a> Header<'a> {
    /// The header is the first row that holds all the names, under whichever separator shows them.
    pub fn find(bytes: &'a [u8], names: &[&str]) -> Result<Self> {
        let index = Names::new(names);
        let mut nearest: Option<(_, Record, Vec<Vec<usize>>)> = None;
        let mut fault = None;
        for separator in *b",;\t|" {
            let mut rows = Records::new(bytes, separator);
            for _ in 0..=TITLE_ROWS {
                let record = match rows.next() {
                    Some(Ok(record)) => record,
                    end => {
                        fault = fault.or(end.and_then(Result::err));
                        break;
                    }
                };
                let matches = matching_columns(&record, &index, names.len());
                let found = matches.iter().filter(|columns| !columns.is_empty()).count();
                if found == names.len() {
                    let columns = single_columns(&matches, names, record.line)?;
                    return Ok(Self { record, separator, columns, rows });
                }
                let closeness = (found, Reverse(record.line), record.width());
                if nearest.as_ref().is_none_or(|(best, ..)| closeness > *best) {
                    nearest = Some((closeness, record, matches));
                }
            }
        }
        Err(match (nearest, fault) {
            _ if bytes.iter().take(1000).any(|&byte| byte == 0) => {
                Error::file("it is not UTF-8 text: in a spreadsheet, save it as \"CSV UTF-8\"")
            }
            (None | Some(((0, ..), ..)), Some(fault)) => fault,
            (Some((_, record, matches)), _) => missing_columns(&record, &matches, names),
            (None, None) => Error::file(format!("it has no header with the columns {}", listed(names))),
        })
    }
}

/// For each name, the columns that spell it exactly or, failing that, loosely.
pub(crate) fn matching_columns(record: &Record, index: &Names, count: usize) -> Vec<Vec<usize>> {
    let (mut exact, mut loose) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for (column, text) in record.texts().enumerate() {
        if let Some(name) = index.find_exact(text) {
            exact[name].push(column);
        } else if let Some(name) = index.find(text) {
            loose[name].push(column);
        }
    }
    exact.into_iter().zip(loose).map(|(exact, loose)| if exact.is_empty() { loose } else { exact }).collect()
}

pub(crate) fn single_columns(matches: &[Vec<usize>], names: &[&str], line: usize) -> Result<Vec<usize>> {
    let single = |(columns, name): (&Vec<usize>, &&str)| match columns[..] {
        [first, second, ..] => Err(Error::line(
            line,
            format!("columns {} and {} are both called {}: rename one", first + 1, second + 1, quoted(name)),
        )),
        _ => Ok(columns[0]),
    };
    matches.iter().zip(names).map(single).collect()
}

fn missing_columns(record: &Record, matches: &[Vec<usize>], names: &[&str]) -> Error {
    let missing = names.iter().zip(matches).filter(|(_, columns)| columns.is_empty()).map(|(name, _)| name);
    let present = listed(record.texts().filter(|text| !text.is_empty()));
    let hint = encoding_hint(&present);
    Error::line(record.line, format!("the header has no column {}; it has {present}{hint}", listed(missing)))
}

/// Advice for text in which some bytes were not UTF-8.
pub(crate) fn encoding_hint(text: &str) -> &'static str {
    if text.contains(char::REPLACEMENT_CHARACTER) { " (save the file as \"CSV UTF-8\")" } else { "" }
}
