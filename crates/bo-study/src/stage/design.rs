//! Designs as a file names them: settings may be left out, and unknown or senseless ones are refused.

use super::parts::named;
use bo_core::{Points, Seed, Space};
use bo_optimizer::Design;
use serde::Deserialize;
use serde::de::{Deserializer, Error};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
enum Written {
    Random,
    #[serde(alias = "lhs")]
    LatinHypercube,
    MaximinLatinHypercube,
    Sobol,
    #[serde(alias = "dpp")]
    DppPercentile {
        percentile: Option<f64>,
        low: Option<f64>,
        high: Option<f64>,
        gamma: Option<f64>,
        sets: Option<usize>,
    },
    #[serde(alias = "kdpp")]
    KDpp,
    Clustered {
        share: Option<f64>,
        radius: Option<f64>,
    },
}

pub(super) fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Design>, D::Error> {
    let Some(written) = named(from)? else { return Ok(None) };
    let mut design = match written {
        Written::Random => Design::Random,
        Written::LatinHypercube => Design::LatinHypercube,
        Written::MaximinLatinHypercube => Design::MaximinLatinHypercube,
        Written::Sobol => Design::Sobol,
        Written::DppPercentile { percentile, low, high, .. } => {
            if low.is_some() != high.is_some() || percentile.and(low).is_some() {
                return Err(D::Error::custom("give a `percentile`, or else both `low` and `high`"));
            }
            Design::dpp_percentile(percentile.unwrap_or(95.0))
        }
        Written::KDpp => Design::KDpp,
        Written::Clustered { .. } => Design::CLUSTERED,
    };
    match (&mut design, written) {
        (
            Design::DppPercentile { low, high, gamma, sets },
            Written::DppPercentile { low: l, high: h, gamma: g, sets: s, .. },
        ) => (*low, *high, *gamma, *sets) = (l.unwrap_or(*low), h.unwrap_or(*high), g, s.unwrap_or(*sets)),
        (Design::Clustered { share, radius }, Written::Clustered { share: s, radius: r }) => {
            (*share, *radius) = (s.unwrap_or(*share), r.unwrap_or(*radius));
        }
        _ => {}
    }
    Ok(Some(design))
}

/// Tries the design on a tiny case, so that bad settings stop a study before its runs rather than in each.
pub(super) fn check(design: Design) -> bo_optimizer::Result<()> {
    design.generate(&Space::from_bounds(&[(0.0, 1.0)])?, 2, &Points::new(1), Seed::new(0))?;
    Ok(())
}
