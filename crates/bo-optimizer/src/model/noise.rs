//! Telling noise from rugged ground, by results at the same setting.
//!
//! A model cannot tell them apart, yet they call for opposite searches: fine structure rewards a closer look, while
//! noise is beaten only by points that are far enough apart for their difference to show.

use super::settings::Settings;
use crate::order::quantile;
use bo_core::last_digit;

/// Replicates disagree if they differ by this share of the results' spread.
const DISAGREEMENT: f64 = 2e-3;
/// They agree if they differ by less than this share, which noisy results seldom do by chance.
const AGREEMENT: f64 = 1e-4;

/// What replicates say about an objective.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Noise {
    Unknown,
    /// Replicates differ by no more than about this.
    Negligible {
        difference: f64,
    },
    Present,
}

impl Noise {
    pub fn of(settings: &Settings) -> Self {
        let observations = &settings.observations;
        // Differences between true replicates, and between points that are only very close.
        let (mut exact, mut close) = (Vec::new(), Vec::new());
        for pair in settings.groups.iter().flat_map(|group| group.windows(2)) {
            let difference = (observations.losses[pair[0]] - observations.losses[pair[1]]).abs();
            let is_exact = observations.features[pair[0]] == observations.features[pair[1]];
            if is_exact { exact.push(difference) } else { close.push(difference) }
        }
        let difference = match (exact.len(), close.len()) {
            (0, 0) => return Self::Unknown,
            // A search that ends at a cliff leaves many close pairs astride it.
            (0, _) => quantile(&mut close, 0.25),
            // Rounded results often tie.
            _ => quantile(&mut exact, 0.75),
        };
        // A tie or two between results with few digits say little.
        let doubt = if exact.len() + close.len() < 3 { resolution(&observations.losses) } else { 0.0 };
        let spread = observations.spread();
        if difference > DISAGREEMENT * spread {
            Self::Present
        } else if difference.max(doubt) < AGREEMENT * spread {
            Self::Negligible { difference }
        } else {
            Self::Unknown
        }
    }
}

/// The size of the last digit to which the values were written.
fn resolution(values: &[f64]) -> f64 {
    let digits = values.iter().filter(|&&value| value != 0.0).take(100).map(|&value| last_digit(value));
    digits.reduce(f64::min).unwrap_or(0.0)
}
