//! Partial moments of the normal distribution, accurate in both tails.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

/// ln Mg(z) and its derivative, where Mg(z) = E[max(0, z − N)^g] and M₀ = Φ.
#[derive(Debug, Clone, Copy)]
pub(super) struct Moment {
    pub log: f64,
    pub slope: f64,
}

pub(super) fn log_density(z: f64) -> f64 {
    -0.5 * (z * z + TAU.ln())
}

/// The moments obey Mₖ = z Mₖ₋₁ + (k − 1) Mₖ₋₂. That recurrence cancels for negative z, where the ratios
/// rₖ = Mₖ / Mₖ₋₁ are found backward instead, from the continued fraction rₖ = k / (rₖ₊₁ − z).
pub(super) fn moment(z: f64, g: u8) -> Moment {
    let order = f64::from(g);
    let cancels_below = if g <= 1 { -12.0 } else { -4.0 / order.sqrt() };
    if z < cancels_below { backward(z, g) } else { forward(z, g) }
}

fn forward(z: f64, g: u8) -> Moment {
    let (density, tail) = (log_density(z).exp(), 0.5 * libm::erfc(z.abs() * FRAC_1_SQRT_2));
    let probability = if z > 0.0 { 1.0 - tail } else { tail };
    if g == 0 {
        return Moment {
            log: if z > 0.0 { (-tail).ln_1p() } else { tail.ln() },
            slope: density / probability,
        };
    }
    let first = z * probability + density;
    let (mut log, mut ratio) = (first.ln(), first / probability);
    for k in 1..g {
        ratio = z + f64::from(k) / ratio;
        log += ratio.ln();
    }
    Moment { log, slope: f64::from(g) / ratio }
}

fn backward(z: f64, g: u8) -> Moment {
    // The error shrinks like exp(2 z (√depth − √g)).
    let depth = (f64::from(g).sqrt() - 18.0 / z).powi(2) as u32 + 8;
    let (mut log, mut ratio, mut slope) = (log_density(z), 0.0, None);
    for k in (1..=depth).rev() {
        if k == u32::from(g) {
            slope = Some(ratio - z);
        }
        ratio = f64::from(k) / (ratio - z);
        if k <= u32::from(g) {
            log += ratio.ln();
        }
    }
    Moment { log: log - (ratio - z).ln(), slope: slope.unwrap_or(ratio - z) }
}
