//! `{name}` in a command or a template, which stands for a parameter's value.

use crate::format_point;
use bo_core::{Parameter, Space};
use std::ffi::OsString;

/// Whether a text has this parameter's placeholder.
pub(super) fn mentions(text: &[u8], parameter: &Parameter) -> bool {
    text.split(|&byte| byte == b'{').skip(1).any(|piece| after_name(piece, parameter).is_some())
}

/// A point's values as text.
pub(super) struct Filling<'a> {
    parameters: &'a [Parameter],
    /// `None` for a parameter that does not exist at the point.
    texts: Vec<Option<String>>,
}

impl<'a> Filling<'a> {
    pub fn new(space: &'a Space, point: &[f64]) -> Self {
        Self { parameters: space.parameters(), texts: format_point(space, point) }
    }

    /// A command's words, less each that holds a parameter that does not exist, and an option that only announces it.
    pub fn words(&self, words: &[String]) -> Vec<OsString> {
        let mut kept: Vec<&String> = Vec::new();
        for word in words {
            // What follows `sh -c` or `perl -e` is the program itself.
            let is_program = kept
                .last()
                .is_none_or(|option| ["-c", "-e"].contains(&option.as_str()) && word.contains(' '));
            match self.mentioned(word.as_bytes(), false).filter(|_| !is_program) {
                Some(absent) => _ = kept.pop_if(|option| announces(option, absent)),
                None => kept.push(word),
            }
        }
        kept.into_iter().map(|word| as_text(self.filled(word.as_bytes())).into()).collect()
    }

    /// A file's lines, less each that holds only parameters that do not exist.
    pub fn lines(&self, text: &[u8]) -> Vec<u8> {
        let is_kept =
            |line: &&[u8]| self.mentioned(line, false).is_none() || self.mentioned(line, true).is_some();
        self.filled(&text.split_inclusive(|&byte| byte == b'\n').filter(is_kept).collect::<Vec<_>>().concat())
    }

    /// The first parameter in a text that `exists`, or that does not.
    fn mentioned(&self, text: &[u8], exists: bool) -> Option<&Parameter> {
        let of_kind = self.parameters.iter().zip(&self.texts).filter(|(_, value)| value.is_some() == exists);
        of_kind.map(|(parameter, _)| parameter).find(|parameter| mentions(text, parameter))
    }

    /// Fills in one pass, so that braces in a label stay text. Every other byte stays as it is.
    fn filled(&self, text: &[u8]) -> Vec<u8> {
        let mut pieces = text.split(|&byte| byte == b'{');
        let mut filled = pieces.next().unwrap_or_default().to_vec();
        for piece in pieces {
            let found = self.parameters.iter().zip(&self.texts).find_map(|(parameter, value)| {
                Some((value.as_deref().unwrap_or_default(), after_name(piece, parameter)?))
            });
            let (start, rest) = found.unwrap_or(("{", piece));
            filled.extend(start.bytes());
            filled.extend(rest);
        }
        filled
    }
}

/// What was filled into text.
pub(super) fn as_text(filled: Vec<u8>) -> String {
    String::from_utf8(filled).expect("whole characters were replaced")
}

/// Whether a word is an option that is named after a parameter, as `--max-depth` after `max_depth`.
pub(super) fn announces(word: &str, parameter: &Parameter) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    word.starts_with('-') && letters(word) == letters(&parameter.name)
}

/// What follows `name}`, if `piece` starts with that.
fn after_name<'a>(piece: &'a [u8], parameter: &Parameter) -> Option<&'a [u8]> {
    piece.strip_prefix(parameter.name.as_bytes())?.strip_prefix(b"}")
}

/// The first `{word}` that names no parameter. A shell's `${word}` is none.
pub(super) fn stray(text: &[u8], parameters: &[Parameter]) -> Option<String> {
    let text = String::from_utf8_lossy(text).replace("${", "$");
    let mut words = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let stray =
        words.find(|word| is_word(word) && parameters.iter().all(|parameter| parameter.name != *word))?;
    Some(format!("{{{stray}}}"))
}
