//! Finds a table's header, the separator or the sheet that shows it, and the column of each name.

use super::{Book, Record, View};
use crate::error::{listed, quoted};
use crate::names::Names;
use crate::{Error, Result};
use std::cmp::Reverse;

/// How many rows of titles and export details may come before the header.
const TITLE_ROWS: usize = 100;

pub(crate) struct Header {
    pub view: View,
    pub line: usize,
    /// The text of each cell.
    pub texts: Vec<String>,
    /// Where it ends in delimited text.
    pub end: usize,
    /// The column of each name.
    pub columns: Vec<usize>,
}

/// A row that lacks some of the names.
struct Miss {
    /// More names come first, then earlier lines, then more cells.
    closeness: (usize, Reverse<usize>, usize),
    error: Error,
}

impl Header {
    /// The header is the first row that holds all the names. Of a workbook's sheets, only one may have it.
    pub fn find(book: &mut Book, sheet: Option<&str>, names: &[&str]) -> Result<Self> {
        let mut search = Search { names, index: Names::new(names), nearest: None, fault: None };
        let mut headers = Vec::new();
        for view in book.views(sheet)? {
            match search.among(book.rows(&view)?, &view)? {
                Some(header) if matches!(view, View::Delimited(_)) => return Ok(header),
                header => headers.extend(header),
            }
        }
        if headers.len() > 1 {
            return Err(Error::several_sheets(headers.into_iter().map(|header| header.view)));
        }
        headers.pop().ok_or_else(|| search.error(book))
    }

    pub fn width(&self) -> usize {
        self.texts.len()
    }
}

struct Search<'a> {
    names: &'a [&'a str],
    index: Names,
    nearest: Option<Miss>,
    /// Why some rows could not be read, which a wrong separator may cause.
    fault: Option<Error>,
}

impl Search<'_> {
    fn among<'b>(
        &mut self,
        rows: impl Iterator<Item = Result<Record<'b>>>,
        view: &View,
    ) -> Result<Option<Header>> {
        for record in rows.take(TITLE_ROWS + 1) {
            let record = match record {
                Ok(record) => record,
                Err(fault) => {
                    self.fault.get_or_insert(view.place(fault));
                    break;
                }
            };
            let matches = matching_columns(&record, &self.index, self.names.len());
            let found = matches.iter().filter(|columns| !columns.is_empty()).count();
            if found == self.names.len() {
                return Ok(Some(Header {
                    view: view.clone(),
                    line: record.line,
                    texts: record.texts().map(String::from).collect(),
                    end: record.span().end,
                    columns: single_columns(&matches, self.names, record.line)
                        .map_err(|error| view.place(error))?,
                }));
            }
            let closeness = (found, Reverse(record.line), record.width());
            if self.nearest.as_ref().is_none_or(|miss| closeness > miss.closeness) {
                let error = view.place(missing_columns(&record, &matches, self.names));
                self.nearest = Some(Miss { closeness, error });
            }
        }
        Ok(None)
    }

    fn error(self, book: &Book) -> Error {
        match (self.nearest, self.fault) {
            _ if matches!(book, Book::Text(bytes) if bytes.iter().take(1000).any(|&byte| byte == 0)) => {
                Error::file("it is not UTF-8 text: in a spreadsheet, save it as \"CSV UTF-8\"")
            }
            (None | Some(Miss { closeness: (0, ..), .. }), Some(fault)) => fault,
            (Some(miss), _) => miss.error,
            (None, None) => Error::file(format!("it has no header with the columns {}", listed(self.names))),
        }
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
