//! `{name}` in a command or a template, which stands for a parameter's value.

use crate::{Experiment, format_point};
use bo_core::Parameter;
use std::ffi::OsString;

/// Whether a text has the placeholder of this name.
pub(super) fn mentions(text: &[u8], name: &str) -> bool {
    text.split(|&byte| byte == b'{').skip(1).any(|piece| after_name(piece, name).is_some())
}

/// By name, a point's values as text, and its candidate's other cells. `None` stands for what does not exist there.
pub(super) struct Filling<'a>(Vec<(&'a str, Option<String>)>);

impl<'a> Filling<'a> {
    pub fn new(experiment: &'a Experiment, point: &[f64]) -> Self {
        let mut texts: Vec<_> = experiment.columns().zip(format_point(&experiment.space, point)).collect();
        let details = experiment.details(point, None);
        for heading in experiment.other_columns() {
            let detail = details.iter().find(|(own, _)| own == heading);
            texts.push((heading, detail.map(|(_, text)| text.to_string())));
        }
        Self(texts)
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
    fn mentioned(&self, text: &[u8], exists: bool) -> Option<&str> {
        let of_kind = self.0.iter().filter(|(_, value)| value.is_some() == exists);
        of_kind.map(|&(name, _)| name).find(|name| mentions(text, name))
    }

    /// Fills in one pass, so that braces in a label stay text. Every other byte stays as it is.
    fn filled(&self, text: &[u8]) -> Vec<u8> {
        let mut pieces = text.split(|&byte| byte == b'{');
        let mut filled = pieces.next().unwrap_or_default().to_vec();
        for piece in pieces {
            let found = self.0.iter().find_map(|(name, value)| {
                Some((value.as_deref().unwrap_or_default(), after_name(piece, name)?))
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
pub(super) fn announces(word: &str, name: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    word.starts_with('-') && letters(word) == letters(name)
}

/// What follows `name}`, if `piece` starts with that.
fn after_name<'a>(piece: &'a [u8], name: &str) -> Option<&'a [u8]> {
    piece.strip_prefix(name.as_bytes())?.strip_prefix(b"}")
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
