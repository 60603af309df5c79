//! Matching of names and labels as people type them.

use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// Strips spaces, and the invisible characters that come along with pasted text.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
}

/// What is left of a name without its letter case, spacing and way of encoding accents.
pub(crate) fn folded(name: &str) -> String {
    let plain = name.nfkc().collect::<String>().to_lowercase();
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Finds a text among names. An exact match comes first, so that `T` and `t`, or `Co` and `CO`, can coexist.
#[derive(Debug, Clone, Default)]
pub(crate) struct Names {
    exact: HashMap<String, usize>,
    /// `None` where several names fold to the same text.
    loose: HashMap<String, Option<usize>>,
}

impl Names {
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut index = Self::default();
        for (i, name) in names.into_iter().enumerate() {
            index.exact.insert(trim(name.as_ref()).into(), i);
            index.loose.entry(folded(name.as_ref())).and_modify(|found| *found = None).or_insert(Some(i));
        }
        index
    }

    pub fn find_exact(&self, text: &str) -> Option<usize> {
        self.exact.get(text).or_else(|| self.exact.get(unguarded(text))).copied()
    }

    pub fn find(&self, text: &str) -> Option<usize> {
        self.find_exact(text).or_else(|| *self.loose.get(&folded(unguarded(text)))?)
    }
}

const FORMULA_SIGNS: [char; 4] = ['=', '+', '-', '@'];

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
pub fn spreadsheet_text(text: &str) -> String {
    let is_formula = text.len() > 1 && text.starts_with(FORMULA_SIGNS) && text.parse::<f64>().is_err();
    format!("{}{text}", if is_formula { "'" } else { "" })
}

fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_SIGNS)).unwrap_or(text)
}
