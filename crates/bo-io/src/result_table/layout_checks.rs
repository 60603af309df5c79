//! Slips in delimited text that move cells into other rows or columns.

use crate::cell::Column;
use crate::names::trim;
use crate::sheet::{Cell, Record};
use crate::{Error, Result};

/// Two stray quotation marks, such as ditto marks, make one cell of the rows between them.
pub(super) fn check_quotes(
    record: &Record,
    bytes: &[u8],
    columns: &[usize],
    readers: &[Column],
    separator: u8,
) -> Result<()> {
    let last = columns.iter().copied().max().unwrap_or(0);
    let is_row = |line: &str| {
        let cells: Vec<&str> = line.split(char::from(separator)).map(trim).collect();
        let reads = |(reader, &column): (&Column, &usize)| {
            let is_read = |text: &str| reader.reading(&Cell::new(text.into(), 0..0)).is_ok();
            cells
                .get(column)
                .is_some_and(|&text| is_read(text) || (text.is_empty() && reader.is_conditional()))
        };
        cells.len() > last && readers.iter().zip(columns).all(reads)
    };
    let lines = |text| <[u8]>::split(text, |byte| matches!(byte, b'\r' | b'\n'));
    let span = record.span();
    // A note of several lines may stand before the row's own settings.
    let own_start = record.cells.get(columns[0]).map_or(span.start, |cell| cell.span.start);
    let own_line = lines(&bytes[span.start..own_start]).count() - 1;
    let mut others = lines(&bytes[span]).enumerate().filter(|&(i, _)| i != own_line);
    if others.any(|(_, line)| is_row(&String::from_utf8_lossy(line))) {
        return Err(Error::line(record.line, "a quotation mark (\") swallows the rows below it: remove it"));
    }
    Ok(())
}

/// A row wider than the header has its cells in the wrong columns, unless it merely ends in separators.
pub(super) fn check_width(record: &Record, width: usize, separator: u8) -> Result<()> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let may_be_split =
        |i: usize| is_digits(record.text(i - 1).trim_start_matches('-')) && is_digits(record.text(i));
    let cells = record.cells.len();
    // A split number pushes a cell into the last column, which is often an empty one for notes.
    let hides_comma = || separator == b',' && record.width() == width && (1..width).any(may_be_split);
    if cells > width && (record.width() > width || hides_comma()) {
        let advice =
            format!("put quotes around any cell that holds `{}`", char::from(separator).escape_default());
        let hint = if separator == b',' { ", such as a number with a decimal comma" } else { "" };
        let reason = format!("the row has {cells} cells but the header has {width}: {advice}{hint}");
        return Err(Error::line(record.line, reason));
    }
    Ok(())
}
