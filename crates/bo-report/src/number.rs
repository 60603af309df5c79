//! Numbers as text.

/// What stands for a value that is not there.
pub(crate) const MISSING: &str = "–";

/// A number to three significant digits, or to the unit from 1,000 to a million. NaN is a dash.
///
/// ```
/// # use bo_report::number;
/// assert_eq!([0.397887, 0.2, 1266.17, -3.14159e-7].map(number), ["0.398", "0.2", "1266", "-3.14e-7"]);
/// ```
pub fn number(value: f64) -> String {
    if value.is_nan() {
        return MISSING.into();
    }
    if value == 0.0 || value.is_infinite() {
        return (value + 0.0).to_string().replace("inf", "∞");
    }
    let (exact, rounded) = match exponent(value, 3) {
        power @ -4..6 => (value.to_string(), fixed(value, 2 - power)),
        _ => (format!("{value:e}"), format!("{value:.2e}")),
    };
    if exact.len() < rounded.len() { exact } else { rounded }
}

/// An estimate and its interval, all rounded to where half the interval's width has two significant digits.
///
/// ```
/// # use bo_report::interval;
/// assert_eq!(interval(12.3456, 10.1234, 14.5678), "12.3 [10.1, 14.6]");
/// assert_eq!(interval(0.397887, 0.39781, 0.39796), "0.397887 [0.397810, 0.397960]");
/// assert_eq!(interval(15.2, 0.04, 30.7), "15 [0.04, 31]");
/// assert_eq!(interval(1.5, f64::NAN, f64::NAN), "1.5");
/// ```
pub fn interval(value: f64, low: f64, high: f64) -> String {
    if low.is_nan() && high.is_nan() {
        return number(value);
    }
    let half_width = (high / 2.0 - low / 2.0).abs();
    let numbers = [value, low, high];
    let [value, low, high] = if half_width > 0.0 && numbers.iter().all(|x| x.is_finite()) {
        let power = exponent(numbers.iter().fold(0.0, |largest, x| x.abs().max(largest)), 17);
        let last_digit = (exponent(half_width, 2) - 1).max(power - 15);
        // Whether an interval includes zero matters, so no end is rounded to it.
        let keeps_sign = |x: f64| x != 0.0 && (x == low || x == high || low > 0.0 || high < 0.0);
        numbers.map(|x| match power {
            _ if keeps_sign(x) && exponent(x, 1) < last_digit => number(x),
            -4..6 => fixed(x, -last_digit),
            _ if x == 0.0 => "0".into(),
            _ => format!("{x:.*e}", (exponent(x, 17) - last_digit).max(0) as usize),
        })
    } else {
        numbers.map(number)
    };
    format!("{value} [{low}, {high}]")
}

/// The power of ten of a finite number, once it is rounded to `digits` significant digits.
pub(crate) fn exponent(value: f64, digits: usize) -> i32 {
    let text = format!("{value:.*e}", digits - 1);
    text.split_once('e').and_then(|(_, power)| power.parse().ok()).unwrap_or(0)
}

/// A number with this many decimals, and no sign if it rounds to zero.
pub(crate) fn fixed(value: f64, decimals: i32) -> String {
    let text = format!("{value:.*}", decimals.max(0) as usize);
    if text.bytes().all(|byte| b"-0.".contains(&byte)) { text.replace('-', "") } else { text }
}
