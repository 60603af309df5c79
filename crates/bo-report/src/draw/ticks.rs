//! Round values to label, as many as fit.

use super::canvas::Font;
use super::scale::Scale;
use crate::number::{exponent, fixed};
use crate::plot::X;
use crate::text;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Tick {
    /// Its place along the axis, from 0 to 1.
    pub share: f64,
    pub label: String,
    /// A superscript.
    pub power: String,
}

impl Tick {
    pub fn new(share: f64, label: impl Into<String>) -> Self {
        Self { share, label: label.into(), power: String::new() }
    }

    fn number(share: f64, digits: &str, power: Option<i32>) -> Self {
        let label = match power {
            None => digits.into(),
            Some(_) if digits.is_empty() => "10".into(),
            Some(_) => format!("{digits}×10"),
        };
        let power = power.map_or(String::new(), |power| power.to_string());
        Self { share, label: label.replace('-', "−"), power: power.replace('-', "−") }
    }

    pub fn width(&self) -> f64 {
        text::width(&self.label, Font::SMALL.size) + text::width(&self.power, 8.5)
    }
}

/// The ticks of a numeric axis that is `length` pixels long.
pub(super) fn choose(scale: &Scale, axis: usize, length: f64) -> Vec<Tick> {
    let apart = |a: &Tick, b: &Tick| {
        let needed = if axis == X { (a.width() + b.width()) / 2.0 + 10.0 } else { 16.0 };
        (b.share - a.share) * length >= needed
    };
    let most = (length / if axis == X { 50.0 } else { 32.0 }).clamp(6.0, 9.0) as usize;
    let fits =
        |ticks: &Vec<Tick>| ticks.len() <= most && ticks.windows(2).all(|pair| apart(&pair[0], &pair[1]));
    // Over less than a decade, evenly spaced values serve a log axis better.
    let is_wide = scale.log && scale.end - scale.start >= 1.0;
    let mut candidates = if is_wide { logarithmic(scale) } else { linear(scale) };
    candidates.retain(|ticks| !ticks.is_empty());
    let best = candidates.iter().find(|ticks| ticks.len() > 1 && fits(ticks));
    let mut ticks = best.or(candidates.iter().rfind(|ticks| ticks.len() > 1)).cloned().unwrap_or_default();
    if scale.floor {
        ticks.insert(0, Tick::new(0.0, "≤ 0"));
    }
    ticks.dedup_by(|next, kept| !apart(kept, next));
    ticks
}

/// Multiples of 1, 2, 2.5 or 5 times a power of ten, from the finest step to the coarsest.
fn linear(scale: &Scale) -> Vec<Vec<Tick>> {
    let [low, high] = [scale.start, scale.end].map(|end| if scale.log { 10f64.powf(end) } else { end });
    let magnitude = exponent(low.abs().max(high.abs()), 17);
    let span = exponent(high / 2.0 - low / 2.0, 17);
    let whole = scale.whole && high - low >= 2.0;
    let steps = (span - 1..=span + 1).flat_map(|power| [(1, power), (2, power), (25, power - 1), (5, power)]);
    // Steps of 25 are welcome where they need no further digit.
    let steps = steps.filter(|&(digits, power)| match digits {
        25 => power >= 0 && magnitude < 6,
        _ => power >= 0 || !whole,
    });
    let multiples = |(digits, power): (i64, i32)| {
        let decimal = |count: i64, power: i32| format!("{count}e{power}").parse().unwrap_or(f64::NAN);
        let step = decimal(digits, power);
        let first = (low / step - 1e-9).ceil() as i64;
        let counts = (first..=(high / step + 1e-9).floor() as i64).take(30).map(|i| i.saturating_mul(digits));
        let ticks = counts.map(|count| {
            let value = decimal(count, power);
            match magnitude {
                _ if count == 0 => Tick::new(scale.share(0.0), "0"),
                -3..6 => Tick::number(scale.share(value), &fixed(value, -power), None),
                _ => {
                    let own = exponent(value, 15);
                    Tick::number(scale.share(value), &decimal(count, power - own).to_string(), Some(own))
                }
            }
        });
        ticks.filter(|tick| (-1e-3..1.001).contains(&tick.share)).collect()
    };
    steps.map(multiples).collect()
}

/// 1, 2 and 5 in each decade, then 1 and 3, then ever fewer powers of ten.
fn logarithmic(scale: &Scale) -> Vec<Vec<Tick>> {
    let is_plain = scale.start > -4.0 && scale.end < 5.0;
    let tick = |digit: u8, power: i32, is_alone: bool| {
        let share = (f64::from(digit).log10() + f64::from(power) - scale.start) / (scale.end - scale.start);
        let tick = if is_plain {
            Tick::number(share, &fixed(f64::from(digit) * 10f64.powi(power), -power), None)
        } else {
            Tick::number(share, &if is_alone { String::new() } else { digit.to_string() }, Some(power))
        };
        (-1e-9..1.0 + 1e-9).contains(&share).then_some(tick)
    };
    let set = |digits: &[u8], stride: i32| {
        let powers =
            (scale.start.floor() as i32..=scale.end.ceil() as i32).filter(|power| power % stride == 0);
        powers
            .flat_map(|power| digits.iter().filter_map(move |&digit| tick(digit, power, digits.len() == 1)))
            .collect::<Vec<_>>()
    };
    let mut sets = Vec::new();
    if set(&[1], 1).len() < 3 {
        sets.extend([set(&[1, 2, 5], 1), set(&[1, 3], 1)]);
    }
    sets.extend([1, 2, 3, 5, 10, 20, 50, 100, 200].map(|stride| set(&[1], stride)));
    sets
}
