use crate::number::MISSING;
use crate::text::{escape, printable, strings};
use std::fmt;
use unicode_width::UnicodeWidthStr;

/// Rows of text under a header. It goes into a [`Page`](crate::Page), and prints as aligned plain text.
///
/// Columns of numbers are aligned to the right. Short rows are filled with empty cells.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Table {
    /// The header comes first.
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with these column headers.
    pub fn new(headers: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { rows: vec![strings(headers)] }
    }

    /// Adds a row.
    pub fn row(self, cells: impl IntoIterator<Item = impl ToString>) -> Self {
        self.rows([cells])
    }

    /// Adds rows.
    pub fn rows(mut self, rows: impl IntoIterator<Item = impl IntoIterator<Item = impl ToString>>) -> Self {
        self.rows.extend(rows.into_iter().map(strings));
        self
    }

    /// For each column, whether most of its filled cells start with a number.
    fn numeric_columns(&self) -> Vec<bool> {
        let is_number = |text: &&str| {
            let first = text.split([' ', '%', '×', '/']).next().unwrap_or(text);
            first.replace(',', "").replace('−', "-").replace('∞', "inf").parse::<f64>().is_ok()
        };
        let is_numeric = |column| {
            let cells = self.rows[1..].iter().map(|row| cell(row, column));
            let filled = cells.filter(|text| !["", MISSING].contains(text));
            2 * filled.clone().filter(is_number).count() > filled.count()
        };
        (0..self.rows.iter().map(Vec::len).max().unwrap_or(0)).map(is_numeric).collect()
    }

    pub(crate) fn html(&self) -> String {
        let numeric = self.numeric_columns();
        let row = |cells: &[String], tag: &str| {
            let cells = numeric.iter().enumerate().map(|(column, &numeric)| {
                let class = if numeric { r#" class="n""# } else { "" };
                format!("<{tag}{class}>{}</{tag}>", escape(cell(cells, column)))
            });
            format!("<tr>{}</tr>\n", cells.collect::<String>())
        };
        let body: String = self.rows[1..].iter().map(|cells| row(cells, "td")).collect();
        format!("<table><thead>{}</thead><tbody>\n{body}</tbody></table>", row(&self.rows[0], "th"))
    }
}

fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", String::as_str)
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numeric = self.numeric_columns();
        let clean =
            |row: &Vec<String>| (0..numeric.len()).map(|column| printable(cell(row, column))).collect();
        let mut rows: Vec<Vec<String>> = self.rows.iter().map(clean).collect();
        let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<_> = (0..numeric.len()).map(widest).collect();
        rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
        let lines = rows.iter().map(|row| {
            let cells = row.iter().zip(&widths).zip(&numeric).map(|((text, width), &numeric)| {
                let padding = " ".repeat(width - text.width());
                if numeric { padding + text } else { format!("{text}{padding}") }
            });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        });
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}
