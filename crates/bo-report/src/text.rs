//! Escaping, measuring and wrapping users' text.

use unicode_width::UnicodeWidthChar;

/// Replaces the characters that XML forbids or that a terminal would act on.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// Text made safe for an element's content or a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(&printable(text)).into_owned()
}

pub(crate) fn strings(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// A character's width in ems, in Helvetica and the fonts that share its metrics, rounded up to a few classes.
fn advance(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | '\'' => 0.23,
        ' ' | '!' | ',' | '.' | '/' | ':' | ';' | 'I' | '[' | ']' | 'f' | 't' | '|' => 0.28,
        '(' | ')' | '-' | 'r' => 0.34,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' | 'J' => 0.5,
        'M' | 'm' | '%' => 0.89,
        'W' | '@' | '…' | '—' | '→' => 1.02,
        'A'..='Z' | 'w' | '&' => 0.74,
        _ if character.is_ascii() => 0.57,
        _ => [0.0, 0.64, 1.0][character.width().unwrap_or(1).min(2)],
    }
}

pub(crate) fn width(text: &str, size: f64) -> f64 {
    size * text.chars().map(advance).sum::<f64>()
}

/// Cuts the middle out of text that is too wide, since related names tend to differ at one end.
pub(crate) fn shorten(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room {
        return text.into();
    }
    let fitting = |characters: &mut dyn Iterator<Item = char>| {
        let mut left = (room / size - advance('…')) / 2.0;
        let fits = |&character: &char| {
            left -= advance(character);
            left >= 0.0
        };
        characters.take_while(fits).collect::<Vec<_>>()
    };
    let (head, tail) = (fitting(&mut text.chars()), fitting(&mut text.chars().rev()));
    head.into_iter().chain(['…']).chain(tail.into_iter().rev()).collect()
}

/// Breaks text at spaces and line ends into at most `most` lines that fit in `room`.
pub(crate) fn wrap(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for (position, word) in text.lines().flat_map(|line| line.split_whitespace().enumerate()) {
        let is_last = lines.len() >= most;
        match lines.last_mut() {
            Some(line) if is_last || (position > 0 && width(&format!("{line} {word}"), size) <= room) => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| shorten(line, size, room)).collect()
}
