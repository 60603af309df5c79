//! Addresses such as `C7` and `A3:D9`.

use std::fmt;

/// The most rows and columns that a sheet has.
pub(super) const MAX_LINES: usize = 1 << 20;
pub(super) const MAX_COLUMNS: usize = 1 << 14;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Address {
    /// From 1.
    pub line: usize,
    /// From 0.
    pub column: usize,
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let (letters, digits) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
        if !(1..=3).contains(&letters.len()) {
            return None;
        }
        let place = |letter: u8| usize::from(letter.to_ascii_uppercase() - b'A') + 1;
        let number = letters.bytes().fold(0, |number, letter| 26 * number + place(letter));
        let line = digits.parse().ok().filter(|&line| line <= MAX_LINES)?;
        Some(Self { line, column: number - 1 })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut letters = String::new();
        let mut number = self.column + 1;
        while number > 0 {
            letters.insert(0, char::from(b'A' + ((number - 1) % 26) as u8));
            number = (number - 1) / 26;
        }
        write!(f, "{letters}{}", self.line)
    }
}

/// A rectangle of cells, with both corners.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Area {
    pub first: Address,
    pub last: Address,
}

impl Area {
    pub fn parse(text: &str) -> Option<Self> {
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        Some(Self { first: Address::parse(first)?, last: Address::parse(last)? })
    }

    pub fn has_any_column(&self, columns: &[usize]) -> bool {
        columns.iter().any(|column| (self.first.column..=self.last.column).contains(column))
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.first, self.last)
    }
}
