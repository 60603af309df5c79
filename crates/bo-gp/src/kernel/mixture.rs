//! The Matérn correlation for any ν, as a mixture of Gaussians: k(s) = E exp(−ν s / 2G) with G ~ Gamma(ν).
//!
//! Unlike the form with a Bessel function, this neither overflows for large ν nor loses digits near zero.

use std::f64::consts::PI;

const TERMS: usize = 16;
/// The table covers ln s from `FIRST`, in `PIECES` pieces of width 2. Beyond, k rounds to 1 or to 0.
const FIRST: f64 = -72.0;
const PIECES: usize = 45;

/// Chebyshev series of ln k against ln s.
#[derive(Debug)]
pub(super) struct Mixture([[f64; TERMS]; PIECES]);

impl Mixture {
    pub fn new(nu: f64) -> Self {
        let angle = |node: usize| PI * (node as f64 + 0.5) / TERMS as f64;
        Self(std::array::from_fn(|piece| {
            let centre = FIRST + 2.0 * piece as f64 + 1.0;
            let values: [f64; TERMS] =
                std::array::from_fn(|i| log_correlation(nu, (centre + angle(i).cos()).exp()));
            std::array::from_fn(|k| {
                let sum: f64 = (0..TERMS).map(|i| values[i] * (k as f64 * angle(i)).cos()).sum();
                sum * if k == 0 { 1.0 } else { 2.0 } / TERMS as f64
            })
        }))
    }

    /// k(s) and its derivative.
    pub fn at(&self, s: f64) -> (f64, f64) {
        let position = (s.ln() - FIRST) / 2.0;
        if position < 0.0 {
            return (1.0, 0.0);
        }
        let Some(series) = self.0.get(position as usize) else { return (0.0, 0.0) };
        let x = 2.0 * position.fract() - 1.0;
        // Clenshaw's recurrence, and beside it its derivative by x.
        let (mut b, mut slope) = ([0.0; 2], [0.0; 2]);
        for coefficient in series[1..].iter().rev() {
            slope = [(2.0 * b[0] - slope[1]) + 2.0 * x * slope[0], slope[0]];
            b = [(coefficient - b[1]) + 2.0 * x * b[0], b[0]];
        }
        let value = (series[0] + x * b[0] - b[1]).min(0.0).exp();
        (value, value * (b[0] + x * slope[0] - slope[1]) / s)
    }
}

/// The trapezoid rule in t = ln G, outward from the integrand's peak. It converges geometrically in the step.
fn log_correlation(nu: f64, s: f64) -> f64 {
    let a = nu * s / 2.0;
    let curvature = (nu * nu + 4.0 * a).sqrt();
    let peak = (nu + curvature) / 2.0;
    let step = 0.25f64.min(0.5 / curvature.sqrt());
    let relative = |t: f64| (nu * t - peak * t.exp_m1() - a / peak * (-t).exp_m1()).exp();
    let side =
        |step: f64| (1..).map(|i| relative(f64::from(i) * step)).take_while(|&v| v > 1e-18).sum::<f64>();
    nu * peak.ln() - peak - a / peak - libm::lgamma(nu) + (step * (1.0 + side(step) + side(-step))).ln()
}
