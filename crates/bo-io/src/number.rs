//! Numbers as spreadsheets around the world spell them.

use unicode_normalization::UnicodeNormalization;

/// The shortest text that reads back as the same number, with an exponent only for extreme sizes.
pub fn format_number(value: f64) -> String {
    let is_ordinary = value == 0.0 || (1e-5..1e16).contains(&value.abs());
    if is_ordinary { (value + 0.0).to_string() } else { format!("{value:e}") }
}

/// The same with no exponent, unless that takes over 30 zeros. Spreadsheets show `3.3117e-8` with three digits and
/// save it so, and argument parsers take `-4.2e-6` for an option.
pub(crate) fn format_decimal(value: f64) -> String {
    if (1e-30..1e30).contains(&value.abs()) { value.to_string() } else { format_number(value) }
}

/// Whether text that is no number may be a slip for one, such as `4O` or `abt 3`, rather than a unit such as `1/s`.
pub(crate) fn is_number_like(text: &str) -> bool {
    text.split(' ').any(|word| word.starts_with(|c: char| c.is_ascii_digit())) && !text.contains('/')
}

/// Whether a result says that there is none: `failed`, NaN, an infinity or a spreadsheet's error value.
pub(crate) fn means_failure(text: &str) -> bool {
    let is_error_value = text.strip_prefix('#').is_some_and(|name| {
        name.starts_with(|c: char| c.is_alphabetic() || c == '¡' || c == '¿')
            && (name.ends_with(['!', '?']) || !name.contains(char::is_lowercase) || name == "n/a")
    });
    let word = text.trim_start_matches(['+', '-', '−']).to_lowercase();
    is_error_value
        || ["failed", "fail", "nan", "nan(ind)", "inf", "infinity", "∞"].contains(&word.as_str())
        || word.strip_prefix("err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// Whether text stands for an empty cell, as R, pandas and people write one.
pub(crate) fn means_absence(text: &str) -> bool {
    ["-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null"].contains(&text.to_lowercase().as_str())
}

/// The sign between a number's whole part and its fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Point,
    Comma,
}

impl Mark {
    fn sign(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    /// Respells a number that was printed with a point.
    pub fn spell(self, number: String) -> String {
        if self == Self::Point { number } else { number.replace('.', ",") }
    }

    /// The number that `text` is under this mark, with or without separators between thousands.
    fn parse(self, text: &str) -> Option<f64> {
        let (whole, rest) = text.split_at(text.find([self.sign(), 'e', 'E']).unwrap_or(text.len()));
        let separators = [self.other().sign(), ' ', '\'', '’'];
        let groups: Vec<_> = whole.trim_start_matches(['+', '-']).split(separators).collect();
        let is_well_grouped = (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        if (groups.len() > 1 && !is_well_grouped) || rest.contains(separators) {
            return None;
        }
        (whole.replace(separators, "") + &rest.replace(',', ".")).parse().ok()
    }
}

/// What a cell says before the file's decimal mark is known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    /// The same number under either mark.
    Plain(f64),
    /// A number under this mark only. `grouped` says that the other mark separates its thousands.
    Marked { value: f64, mark: Mark, grouped: bool },
    /// Like `1,234`: a fraction if `mark` is the decimal mark, and otherwise a whole number.
    Doubtful { fraction: f64, whole: f64, mark: Mark },
}

impl Reading {
    pub fn of(text: &str) -> Option<Self> {
        // Nearly every cell takes this path, which allocates nothing.
        if let Ok(value) = text.parse() {
            match text.split_once('.') {
                None => return Some(Self::Plain(value)),
                Some((_, decimals)) if decimals.len() != 3 => {
                    return Some(Self::Marked { value, mark: Mark::Point, grouped: false });
                }
                Some(_) => {}
            }
        }
        // Full-width digits and no-break spaces become plain, but 10² must not become 102.
        let text: String = text.replace('−', "-");
        if text.contains(|c: char| c.is_numeric() && !matches!(c, '0'..='9' | '０'..='９')) {
            return None;
        }
        let text: String = text.nfkc().collect();
        let marked =
            |value, mark: Mark| Self::Marked { value, mark, grouped: text.contains(mark.other().sign()) };
        Some(match (Mark::Point.parse(&text), Mark::Comma.parse(&text)) {
            (Some(a), Some(b)) if a == b || a.is_nan() => Self::Plain(a),
            (Some(fraction), Some(whole)) if text.contains('.') => {
                Self::Doubtful { fraction, whole, mark: Mark::Point }
            }
            (Some(whole), Some(fraction)) => Self::Doubtful { fraction, whole, mark: Mark::Comma },
            (Some(value), None) => marked(value, Mark::Point),
            (None, Some(value)) => marked(value, Mark::Comma),
            (None, None) => return None,
        })
    }
}

/// What a file's cells show about the way it spells numbers.
#[derive(Debug, Clone, Default)]
pub(crate) struct Evidence {
    /// Per mark: cells that can be read with it alone, and doubtful cells that are in range with it alone.
    votes: [(usize, usize); 2],
    grouped: [bool; 2],
}

impl Evidence {
    pub fn add(&mut self, reading: Reading, in_range: impl Fn(f64) -> bool) {
        match reading {
            Reading::Marked { mark, grouped, .. } => {
                self.votes[mark as usize].0 += 1;
                self.grouped[mark as usize] |= grouped;
            }
            Reading::Doubtful { fraction, whole, mark } if in_range(fraction) && !in_range(whole) => {
                self.votes[mark as usize].1 += 1;
            }
            _ => {}
        }
    }

    /// Where the cells show nothing, semicolons go with decimal commas, as in a spreadsheet's exports.
    pub fn notation(&self, separator: u8) -> Notation {
        let usual = if separator == b';' { Mark::Comma } else { Mark::Point };
        let is_unusual = self.votes[usual.other() as usize] > self.votes[usual as usize];
        let mark = if is_unusual { usual.other() } else { usual };
        // Commas between cells leave only the point for a mark.
        let is_shown = separator == b',' || self.votes[mark as usize] != (0, 0);
        Notation { mark, is_shown, grouped: self.grouped[mark as usize] }
    }
}

/// The way in which one file spells numbers.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Notation {
    pub mark: Mark,
    /// Whether the file shows that mark, rather than only suggests it.
    is_shown: bool,
    grouped: bool,
}

impl Notation {
    /// A thousands separator is believed only in a file that uses one beyond doubt.
    pub fn value(self, reading: Reading) -> Result<f64, String> {
        match reading {
            Reading::Plain(value) | Reading::Marked { value, .. } => Ok(value),
            Reading::Doubtful { fraction, mark, .. } if mark == self.mark && self.is_shown => Ok(fraction),
            Reading::Doubtful { whole, .. } if self.grouped => Ok(whole),
            Reading::Doubtful { fraction, whole, .. } => Err(format!(
                "can be read in two ways: write {whole} or {}{}",
                self.mark.spell(if self.is_shown { fraction.to_string() } else { format!("{fraction:.4}") }),
                if self.is_shown { "" } else { ", which shows the decimal mark for the whole file" }
            )),
        }
    }
}
