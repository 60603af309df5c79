//! A monotone map of the losses, which makes them easier to model.

/// Losses scaled to u ≥ 0, with the least at 0 and the median at 1, and the unit that this takes.
pub(super) fn relative(losses: &[f64]) -> (Vec<f64>, f64) {
    let mut sorted = losses.to_vec();
    sorted.sort_by(f64::total_cmp);
    let excess = |loss: f64| loss - sorted[0];
    let scale = sorted[sorted.len() / 2..]
        .iter()
        .map(|&loss| excess(loss))
        .find(|&excess| excess > 0.0)
        .unwrap_or(1.0);
    (losses.iter().map(|&loss| (excess(loss) / scale).min(1e30)).collect(), scale)
}

/// The Box–Cox map w = ((u + c)^λ − c^λ) / λ, standardised.
///
/// If a loss is its minimum plus a power of a smooth function, the right c and λ recover that function: λ = 2
/// rounds off a cone, λ = ½ tames a quartic, and λ = 0 is the logarithm.
#[derive(Debug, Clone)]
pub(super) struct Warp {
    shift: f64,
    power: f64,
    std: f64,
    pub values: Vec<f64>,
    /// ln((u + c) / c) for each loss.
    logs: Vec<f64>,
}

impl Warp {
    pub fn new(losses: &[f64], shift: f64, power: f64) -> Self {
        let n = losses.len() as f64;
        let logs: Vec<f64> = losses.iter().map(|u| (u / shift).ln_1p()).collect();
        let mut values: Vec<f64> = logs.iter().map(|&log| log * relative_exp(power * log)).collect();
        let mean = values.iter().sum::<f64>() / n;
        let std = (values.iter().map(|w| (w - mean).powi(2)).sum::<f64>() / n).sqrt().max(1e-100);
        values.iter_mut().for_each(|w| *w = (*w - mean) / std);
        Self { shift, power, std, values, logs }
    }

    /// du/dw at the least loss.
    pub fn slope_at_least(&self) -> f64 {
        self.shift * self.std
    }

    /// Σ ln dw/du, which makes likelihoods under different warps comparable.
    pub fn log_jacobian(&self) -> f64 {
        (self.power - 1.0) * self.logs.iter().sum::<f64>()
            - self.logs.len() as f64 * (self.shift * self.std).ln()
    }

    /// The derivatives by ln c and by λ of the log Jacobian plus a function with the gradient `by_values`.
    pub fn pull_back(&self, by_values: &[f64]) -> [f64; 2] {
        let n = self.logs.len() as f64;
        let centre = by_values.iter().sum::<f64>() / n;
        let stretch = 1.0 + by_values.iter().zip(&self.values).map(|(g, w)| g * w).sum::<f64>() / n;
        let (mut by_shift, mut by_power) = (-n, 0.0);
        for ((&log, value), slope) in self.logs.iter().zip(&self.values).zip(by_values) {
            let by_raw = (slope - centre - stretch * value) / self.std;
            let (t, growth) = (self.power * log, (self.power * log).exp());
            by_shift += (by_raw * growth + self.power - 1.0) * (-log).exp_m1();
            let relative_slope = if t.abs() < 1e-4 { 0.5 + t / 3.0 } else { (growth - relative_exp(t)) / t };
            by_power += by_raw * log * log * relative_slope + log;
        }
        [by_shift, by_power]
    }
}

/// (eᵗ − 1) / t.
pub(super) fn relative_exp(t: f64) -> f64 {
    if t == 0.0 { 1.0 } else { t.exp_m1() / t }
}
