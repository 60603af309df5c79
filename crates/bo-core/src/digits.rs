/// The size of the last digit in a number's shortest decimal: 0.01 for 33.33, and 100 for 1200.
///
/// A number that was rounded for people to read is off by at most half of this.
pub fn last_digit(value: f64) -> f64 {
    let text = format!("{:e}", value.abs());
    let Some((digits, exponent)) = text.split_once('e') else { return f64::NAN };
    let decimals = digits.len().saturating_sub("1.".len()) as i32;
    10f64.powi(exponent.parse().unwrap_or(0) - decimals)
}
