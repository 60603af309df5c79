/// The power of ten of the last digit in a number's shortest decimal: −2 for 33.33, and 2 for 1200.
pub fn last_place(value: f64) -> i32 {
    let text = format!("{:e}", value.abs());
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    exponent.parse().unwrap_or(0) - digits.len().saturating_sub("1.".len()) as i32
}

/// The size of that digit. A number that was rounded for people to read is off by at most half of it.
pub fn last_digit(value: f64) -> f64 {
    10f64.powi(last_place(value))
}

/// The nearest multiple of 10 to the power `place`, as it would be typed.
pub fn to_place(value: f64, place: i32) -> f64 {
    let count = (value / 10f64.powi(place)).round();
    if count.abs() < 1e15 { format!("{count}e{place}").parse().unwrap_or(value) + 0.0 } else { value }
}

/// The short decimal that a sum of terms of this `size` misses only by rounding, or else the sum as it is.
pub(crate) fn tidied(value: f64, size: f64) -> f64 {
    let short = if size.is_normal() { to_place(value, size.log10().floor() as i32 - 11) } else { value };
    if (short - value).abs() <= 8.0 * f64::EPSILON * size { short } else { value }
}
