//! `{name}` in a command or a template, which stands for a parameter's value.

use crate::format_value;
use bo_core::Parameter;

/// Whether a text has this parameter's placeholder.
pub(super) fn mentions(text: &[u8], parameter: &Parameter) -> bool {
    text.split(|&byte| byte == b'{').skip(1).any(|piece| after_name(piece, parameter).is_some())
}

/// Fills in one pass, so that braces in a label stay text. Every other byte stays as it is.
pub(super) fn filled(text: &[u8], parameters: &[Parameter], point: &[f64]) -> Vec<u8> {
    let mut pieces = text.split(|&byte| byte == b'{');
    let mut filled = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let found = parameters.iter().zip(point).find_map(|(parameter, &value)| {
            let rest = after_name(piece, parameter)?;
            Some((format_value(parameter, value), rest))
        });
        let (start, rest) = found.unwrap_or_else(|| ("{".into(), piece));
        filled.extend(start.bytes());
        filled.extend(rest);
    }
    filled
}

pub(super) fn filled_text(text: &str, parameters: &[Parameter], point: &[f64]) -> String {
    String::from_utf8(filled(text.as_bytes(), parameters, point)).expect("whole characters were replaced")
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
