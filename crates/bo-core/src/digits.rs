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
