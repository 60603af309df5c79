//! One parameter's map between its own units and [0, 1].

use crate::features::is_log_spaced;
use crate::{Domain, Parameter};
use std::collections::HashSet;

/// Beyond this an `f64` no longer holds every whole number.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

/// A checked [`Domain`]. Each value of a discrete axis owns a cell of [0, 1].
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Axis {
    Continuous(Interval),
    Stepped(Interval, Steps),
    /// Sorted numbers, or the indices of labels.
    Listed(Vec<f64>),
}

impl Axis {
    pub fn new(parameter: &Parameter) -> Result<Self, String> {
        if let Some(fault) = parameter.fault {
            return Err(fault.into());
        }
        match (&parameter.descriptors, &parameter.domain) {
            (None, _) => {}
            (Some(rows), Domain::Choice(labels)) if rows.len() == labels.len() => {
                if rows.iter().any(|row| row.len() != rows[0].len()) {
                    return Err("its rows of descriptors differ in length".into());
                }
            }
            (Some(rows), Domain::Choice(labels)) => {
                return Err(format!("it has {} rows of descriptors for {} labels", rows.len(), labels.len()));
            }
            _ => return Err("only a choice among labels can have descriptors".into()),
        }
        match &parameter.domain {
            &Domain::Range { low, high, log, step } => Self::range(low, high, log, step),
            Domain::Levels(values) => Self::listed(values.iter().map(|value| value + 0.0).collect()),
            Domain::Choice(labels) => {
                let mut seen = HashSet::new();
                match labels.iter().find(|label| !seen.insert(*label)) {
                    Some(label) => Err(format!("`{label}` is listed twice")),
                    None => Self::listed((0..labels.len()).map(|i| i as f64).collect()),
                }
            }
        }
    }

    fn range(low: f64, high: f64, log: bool, step: Option<f64>) -> Result<Self, String> {
        if !(high - low).is_finite() {
            return Err(format!("the range from {low:?} to {high:?} is not finite"));
        }
        if low > high {
            return Err(format!("low ({low}) is above high ({high})"));
        }
        if log && low <= 0.0 {
            return Err(format!("a log scale needs low above 0, not {low}"));
        }
        let steps = match step {
            Some(step) => Steps::new(low, high, step)?,
            None if low == high => Steps::new(low, high, low.abs().max(1.0))?,
            None => return Ok(Self::Continuous(Interval::new(low, high, log))),
        };
        // Half a step at each end gives the end values cells as large as the others'.
        let below = low - steps.size / 2.0;
        let start = if log { below.max(low / 2.0) } else { below };
        let end = steps.value(steps.count - 1) + steps.size / 2.0;
        if !(end - start).is_finite() {
            return Err(format!("the range from {low:?} to {high:?} is too wide for its step"));
        }
        Ok(Self::Stepped(Interval::new(start, end, log), steps))
    }

    fn listed(mut values: Vec<f64>) -> Result<Self, String> {
        values.sort_by(f64::total_cmp);
        if values.is_empty() {
            Err("it lists no values".into())
        } else if let Some(value) = values.iter().find(|value| !value.is_finite()) {
            Err(format!("{value} is not a finite number"))
        } else if let Some(pair) = values.windows(2).find(|pair| pair[0] == pair[1]) {
            Err(format!("{} is listed twice", pair[0]))
        } else {
            Ok(Self::Listed(values))
        }
    }

    /// How many values it has, unless it is continuous.
    pub fn count(&self) -> Option<u64> {
        match self {
            Self::Continuous(_) => None,
            Self::Stepped(_, steps) => Some(steps.count),
            Self::Listed(values) => Some(values.len() as u64),
        }
    }

    /// The unit coordinate of a discrete axis's `i`-th value.
    pub fn level(&self, i: u64) -> f64 {
        match self {
            Self::Continuous(_) => unreachable!("a continuous axis has no levels"),
            Self::Stepped(interval, steps) => interval.encode(steps.value(i)),
            Self::Listed(values) => (i as f64 + 0.5) / values.len() as f64,
        }
    }

    /// Numbers outside a range map outside [0, 1], and unlisted ones between the listed, so that they can still
    /// inform a model.
    pub fn encode(&self, value: f64) -> Result<f64, &'static str> {
        /// Where a control at zero lies on a log scale: apart from the least dose, but near enough to say
        /// something about it.
        const CONTROL: f64 = -0.25;
        let unit = match self {
            _ if !value.is_finite() => return Err("it is not a finite number"),
            Self::Continuous(interval) | Self::Stepped(interval, _) => match value {
                0.0 if interval.log => CONTROL,
                ..0.0 if interval.log => return Err("a log scale has no values below 0"),
                _ => interval.encode(value),
            },
            Self::Listed(values) => (position(values, value + 0.0) + 0.5) / values.len() as f64,
        };
        if unit.is_finite() { Ok(unit) } else { Err("it is too far outside the range") }
    }

    pub fn decode(&self, unit: f64) -> f64 {
        match self {
            Self::Continuous(interval) => interval.decode(unit),
            Self::Stepped(interval, steps) => steps.value(steps.nearest(interval.decode(unit))),
            Self::Listed(values) => values[cell(unit, values.len())],
        }
    }

    /// The unit coordinate of the value that `unit` decodes to.
    pub fn snap(&self, unit: f64) -> f64 {
        match self {
            Self::Continuous(_) => clamp_unit(unit),
            Self::Stepped(interval, steps) => self.level(steps.nearest(interval.decode(unit))),
            Self::Listed(values) => self.level(cell(unit, values.len()) as u64),
        }
    }
}

/// The index of `value` among sorted `values`, with a fraction if it is not listed.
pub(crate) fn position(values: &[f64], value: f64) -> f64 {
    let above = match values.binary_search_by(|listed| listed.total_cmp(&value)) {
        Ok(i) => return i as f64,
        Err(_) if values.len() == 1 => return (value - values[0]) / values[0].abs().max(value.abs()),
        Err(i) => i.clamp(1, values.len() - 1),
    };
    let (low, high) = (values[above - 1], values[above]);
    let beyond = match value {
        _ if low <= 0.0 || !is_log_spaced(values) => (value - low) / (high - low),
        // As in a list that has it, a control at zero lies one gap below the least dose.
        ..=0.0 => value / low - 1.0,
        _ => (value / low).ln() / (high / low).ln(),
    };
    (above - 1) as f64 + beyond
}

/// Unlike `clamp`, this also turns NaN into a number.
fn clamp_unit(unit: f64) -> f64 {
    if unit > 0.0 { unit.min(1.0) } else { 0.0 }
}

fn cell(unit: f64, count: usize) -> usize {
    ((unit * count as f64) as usize).min(count - 1)
}

/// A linear or logarithmic map of [low, high] onto [0, 1].
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Interval {
    low: f64,
    pub high: f64,
    pub log: bool,
    origin: f64,
    /// On its own scale.
    pub width: f64,
}

impl Interval {
    fn new(low: f64, high: f64, log: bool) -> Self {
        // Bounds a few ulps apart can have the same logarithm; a linear scale is then as good.
        let log = log && low.ln() < high.ln();
        let (origin, end) = if log { (low.ln(), high.ln()) } else { (low, high) };
        Self { low, high, log, origin, width: end - origin }
    }

    fn encode(&self, value: f64) -> f64 {
        (if self.log { value.ln() } else { value } - self.origin) / self.width
    }

    fn decode(&self, unit: f64) -> f64 {
        let scaled = self.origin + unit * self.width;
        match clamp_unit(unit) {
            0.0 => self.low,
            1.0 => self.high,
            _ => if self.log { scaled.exp() } else { scaled }.clamp(self.low, self.high),
        }
    }
}

/// The numbers `low + i size`, counted in decimal so that 0.1 + 2 × 0.1 is the `f64` that prints as 0.3.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Steps {
    low: f64,
    high: f64,
    size: f64,
    count: u64,
    decimals: usize,
}

impl Steps {
    fn new(low: f64, high: f64, size: f64) -> Result<Self, String> {
        if !(size > 0.0 && size.is_finite()) {
            return Err(format!("the step must be a positive number, not {size}"));
        }
        if low.abs().max(high.abs()) / size > EXACT_INTEGERS / 4.0 {
            return Err(format!("a step of {size:?} is too fine for numbers of this size"));
        }
        let decimals = |x: f64| x.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
        let last = ((high - low) / size).round() as u64;
        let mut steps =
            Self { low, high, size, count: last + 1, decimals: decimals(low).max(decimals(size)) };
        if steps.unbounded(last) > high + 1e-9 * size {
            steps.count -= 1;
        }
        Ok(steps)
    }

    fn unbounded(&self, i: u64) -> f64 {
        let rough = self.low + i as f64 * self.size;
        let power = 10f64.powi(self.decimals as i32);
        // Powers of ten are exact up to 1e22, which makes the division round as parsing would.
        if self.decimals <= 22 && (rough * power).abs() < EXACT_INTEGERS / 8.0 {
            (rough * power).round() / power + 0.0
        } else {
            format!("{rough:.*}", self.decimals).parse().unwrap_or(rough)
        }
    }

    fn value(&self, i: u64) -> f64 {
        self.unbounded(i).clamp(self.low, self.high)
    }

    fn nearest(&self, value: f64) -> u64 {
        (((value - self.low) / self.size).round() as u64).min(self.count - 1)
    }
}
