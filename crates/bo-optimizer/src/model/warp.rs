//! A monotone map of scaled losses, which makes them easier to model.

/// The Box–Cox map w = ((u + c)^λ − c^λ) / λ, standardised.
///
/// If a loss is its minimum plus a power of a smooth function, the right c and λ recover that function: λ = 2
/// rounds off a cone, λ = ½ tames a quartic, and λ = 0 is the logarithm.
#[derive(Debug, Clone, Copy)]
pub(super) struct Warp {
    shift: f64,
    power: f64,
    mean: f64,
    std: f64,
    /// ln((u + c) / c) for the worst loss.
    largest_log: f64,
}

/// Losses under the warp that is standardised on them.
pub(super) struct Warped {
    pub warp: Warp,
    pub values: Vec<f64>,
    /// ln((u + c) / c) for each loss.
    logs: Vec<f64>,
}

impl Warp {
    /// The map's range ends on one side, while a GP's does not. Below u = −c it goes on as an odd function (Bickel
    /// and Doksum), so that λ = 1 stays a straight line. Above the worst loss it grows at most exponentially.
    pub fn apply(&self, scaled: f64) -> f64 {
        let ratio = scaled / self.shift + 1.0;
        let log = (scaled / self.shift).ln_1p();
        let raw = if self.power < 0.0 && log > self.largest_log {
            box_cox(self.largest_log, self.power) + (log - self.largest_log) * self.growth_at_largest()
        } else if ratio > 0.0 {
            box_cox(log, self.power)
        } else if self.power > 0.0 {
            (-(-ratio).powf(self.power) - 1.0) / self.power
        } else {
            -1e40
        };
        (raw - self.mean) / self.std
    }

    /// The scaled loss that a warped one stands for.
    pub fn undo(&self, warped: f64) -> f64 {
        let raw = self.mean + self.std * warped;
        let base = 1.0 + self.power * raw;
        let largest = box_cox(self.largest_log, self.power);
        let ratio = if self.power < 0.0 && raw > largest {
            (self.largest_log + (raw - largest) / self.growth_at_largest()).exp()
        } else if self.power.abs() < 1e-9 {
            raw.exp()
        } else {
            base.abs().powf(self.power.recip()).copysign(base)
        };
        (self.shift * (ratio - 1.0)).clamp(-1e40, 1e40)
    }

    /// du/dw at a scaled loss.
    pub fn slope(&self, scaled: f64) -> f64 {
        self.shift * self.std * (scaled.max(0.0) / self.shift + 1.0).powf(1.0 - self.power)
    }

    fn growth_at_largest(&self) -> f64 {
        (self.power * self.largest_log).exp()
    }
}

impl Warped {
    pub fn new(scaled: &[f64], shift: f64, power: f64) -> Self {
        let n = scaled.len() as f64;
        let logs: Vec<f64> = scaled.iter().map(|u| (u / shift).ln_1p()).collect();
        let mut values: Vec<f64> = logs.iter().map(|&log| box_cox(log, power)).collect();
        let mean = values.iter().sum::<f64>() / n;
        let std = (values.iter().map(|w| (w - mean).powi(2)).sum::<f64>() / n).sqrt().max(1e-100);
        values.iter_mut().for_each(|w| *w = (*w - mean) / std);
        let largest_log = logs.iter().copied().fold(0.0, f64::max);
        Self { warp: Warp { shift, power, mean, std, largest_log }, values, logs }
    }

    /// Σ ln dw/du, which makes likelihoods under different warps comparable.
    pub fn log_jacobian(&self) -> f64 {
        let Warp { shift, power, std, .. } = self.warp;
        (power - 1.0) * self.logs.iter().sum::<f64>() - self.logs.len() as f64 * (shift * std).ln()
    }

    /// The derivatives by ln c and by λ of the log Jacobian plus a function with the gradient `by_values`.
    pub fn pull_back(&self, by_values: &[f64]) -> [f64; 2] {
        let Warp { power, std, .. } = self.warp;
        let n = self.logs.len() as f64;
        let centre = by_values.iter().sum::<f64>() / n;
        let stretch = 1.0 + by_values.iter().zip(&self.values).map(|(g, w)| g * w).sum::<f64>() / n;
        let (mut by_shift, mut by_power) = (-n, 0.0);
        for ((&log, value), slope) in self.logs.iter().zip(&self.values).zip(by_values) {
            let by_raw = (slope - centre - stretch * value) / std;
            let t = power * log;
            let growth = t.exp();
            by_shift += (by_raw * growth + power - 1.0) * (-log).exp_m1();
            let relative_slope = if t.abs() < 1e-4 { 0.5 + t / 3.0 } else { (growth - relative_exp(t)) / t };
            by_power += by_raw * log * log * relative_slope + log;
        }
        [by_shift, by_power]
    }
}

/// (x^λ − 1) / λ, given ln x.
fn box_cox(log: f64, power: f64) -> f64 {
    log * relative_exp(power * log)
}

/// (eᵗ − 1) / t.
pub(super) fn relative_exp(t: f64) -> f64 {
    if t == 0.0 { 1.0 } else { t.exp_m1() / t }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undoing_it_is_exact_on_the_data_and_monotone_beyond() {
        let scaled = [0.0, 0.2, 1.0, 3.0, 40.0];
        for power in [-0.5, 0.0, 0.4, 1.0, 2.0] {
            let Warped { warp, values, .. } = Warped::new(&scaled, 0.3, power);
            for (&u, &w) in scaled.iter().zip(&values) {
                assert!((warp.undo(w) - u).abs() < 1e-9 && (warp.apply(u) - w).abs() < 1e-12, "{power}");
                let slope = (warp.undo(w + 1e-7) - warp.undo(w - 1e-7)) / 2e-7;
                assert!((slope / warp.slope(u) - 1.0).abs() < 1e-4, "{power}");
            }
            let beyond = || (-40..40).map(|i| f64::from(i) / 10.0);
            assert!(beyond().map(|w| warp.undo(w)).is_sorted(), "{power}");
            assert!(beyond().all(|w| (warp.apply(warp.undo(w)) - w).abs() < 1e-6), "{power}");
        }
    }
}
