use crate::axis::Axis;
use crate::{Domain, Parameter};

/// A constrained parameter, in the user's units.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Variable {
    /// Its position in the space.
    pub index: usize,
    pub axis: Axis,
    pub low: f64,
    pub high: f64,
    /// Whether equal ratios count as equally far.
    pub log: bool,
    pub values: Values,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Values {
    Continuous,
    Stepped(f64),
    Listed(Vec<f64>),
}

impl Variable {
    pub fn new(index: usize, parameter: &Parameter, axis: &Axis) -> Self {
        let (low, high) = (axis.decode(0.0), axis.decode(1.0));
        let (log, values) = match (&parameter.domain, axis.count()) {
            (&Domain::Range { log, .. }, None) => (log, Values::Continuous),
            (&Domain::Range { log, step: Some(step), .. }, Some(2..)) => (log, Values::Stepped(step)),
            (_, count) => {
                let values: Vec<_> = (0..count.unwrap_or(1)).map(|i| axis.decode(axis.level(i))).collect();
                // Each level has an equal share of the cube, which for 1, 10, 100 is a log scale.
                let median = values[values.len() / 2];
                (
                    low > 0.0 && median < ((low * high).sqrt() + low.midpoint(high)) / 2.0,
                    Values::Listed(values),
                )
            }
        };
        Self { index, axis: axis.clone(), low, high, log, values }
    }

    pub fn is_continuous(&self) -> bool {
        self.values == Values::Continuous
    }

    /// The least and the most that a term with this coefficient can be.
    pub fn reach(&self, coefficient: f64) -> (f64, f64) {
        let (a, b) = (coefficient * self.low, coefficient * self.high);
        (a.min(b), a.max(b))
    }

    /// How far it moves per unit of the cube, near `value`.
    pub fn scale(&self, value: f64) -> f64 {
        let range = self.high - self.low;
        // The floor keeps a projection well conditioned.
        if self.log { (value * (self.high / self.low).ln()).max(1e-3 * range) } else { range }
    }

    /// Its bounds, widened so that rounding gives the end values their full share.
    pub fn cell_bounds(&self) -> (f64, f64) {
        let (below, above) = match &self.values {
            Values::Stepped(step) => (*step, *step),
            Values::Listed(list) if list.len() > 1 => (list[1] - self.low, self.high - list[list.len() - 2]),
            _ => (0.0, 0.0),
        };
        (self.low - if self.log { below.min(self.low) } else { below } / 2.0, self.high + above / 2.0)
    }

    /// A discrete variable's `i`-th value, to within rounding.
    pub fn value(&self, i: i64) -> f64 {
        match &self.values {
            Values::Listed(list) => list[i as usize],
            Values::Stepped(step) => self.low + i as f64 * step,
            Values::Continuous => unreachable!("a continuous variable has no positions"),
        }
    }

    /// The positions of a discrete variable's first and last values from `from` to `to`.
    pub fn positions(&self, from: f64, to: f64) -> (i64, i64) {
        match &self.values {
            Values::Listed(list) => {
                (list.partition_point(|&x| x < from) as i64, list.partition_point(|&x| x <= to) as i64 - 1)
            }
            Values::Stepped(step) => {
                let last = ((self.high - self.low) / step).round();
                let (from, to) = (((from - self.low) / step).ceil(), ((to - self.low) / step).floor());
                (from.clamp(0.0, last + 1.0) as i64, to.clamp(-1.0, last) as i64)
            }
            Values::Continuous => unreachable!("a continuous variable has no positions"),
        }
    }
}
