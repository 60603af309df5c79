//! Log determinants: three methods, each slower than the last and each with an estimate of its own error.

mod arithmetic;
mod cholesky;
mod double;
mod kernel;
mod taylor;

use crate::error::{check, check_limit, check_positive};
use crate::ground::{Kind, Members, stream};
use crate::{Error, Result};
use cholesky::Factorise;
use nalgebra::DMatrix;
use pulp::Arch;
use rand::RngExt;
use std::sync::LazyLock;

/// The most members in a set.
const MAX_MEMBERS: usize = 1000;
/// The relative error that a score may have.
const TOLERANCE: f64 = 1e-6;
/// How far below the tolerance an estimated error must be, since the true one may be larger.
const MARGIN: f64 = 5.0;
/// Random vectors behind each estimate of an error.
const PROBES: usize = 4;

/// ln det K for K_ij = exp(−γ |x_i − x_j|²) over the rows of `points`, to a relative error of 1e-6.
///
/// It is −∞ if a point is repeated. The first of these methods whose estimated error is small enough gives
/// the result, and if none does, the result is [`Error::Unscorable`]:
///
/// 1. Cholesky factorisation in `f64`.
/// 2. The same in double-double arithmetic.
/// 3. QR factorisation of the kernel's Taylor features, which suits small γ in few dimensions.
///
/// ```
/// let points = nalgebra::DMatrix::from_row_slice(2, 2, &[0.0, 0.0, 3.0, 4.0]);
/// let exact = (-(-2.0 * 25e-20f64).exp_m1()).ln();
/// assert!((ranked_dpp::log_det(&points, 1e-20)? / exact - 1.0).abs() < 1e-9);
/// # Ok::<(), ranked_dpp::Error>(())
/// ```
pub fn log_det(points: &DMatrix<f64>, gamma: f64) -> Result<f64> {
    check_positive("gamma", gamma)?;
    check_size(points.nrows())?;
    let members = Members::points(points.ncols(), 0, points.transpose().data.into())?;
    if members.has_repeat() {
        return Ok(f64::NEG_INFINITY);
    }
    Ok(score(&[&members], gamma)?[0].log_det)
}

pub(crate) fn check_size(k: usize) -> Result<()> {
    check(k > 0, "the size of a set", "at least 1", 0.0)?;
    check_limit("members in a set", k, MAX_MEMBERS)
}

/// A set's diversity, in an order that goes on where the log determinant underflows to zero.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Score {
    pub log_det: f64,
    /// The log determinant, or else the closest pair's squared distance, which then decides it.
    pub key: f64,
    /// Whether the first, and by far the quickest, method was enough.
    pub was_quick: bool,
}

/// Scores sets of one shape.
pub(crate) fn score(sets: &[&Members], gamma: f64) -> Result<Vec<Score>> {
    score_on(Arch::new(), sets, gamma)
}

fn score_on(arch: Arch, sets: &[&Members], gamma: f64) -> Result<Vec<Score>> {
    let Some(first) = sets.first() else { return Ok(Vec::new()) };
    check_size(first.len)?;
    if sets.iter().any(|set| (set.len, set.kind) != (first.len, first.kind)) {
        return Err(Error::Shape("the sets of one ranking must all have the same shape"));
    }
    let estimates = arch.dispatch(Factorise { sets, gamma, double: false });
    // A matrix of similarities is itself rounded, so more precision would tell nothing more about it.
    let is_hard = |set: &Members, estimate: &Estimate| set.kind != Kind::Similarities && !estimate.is_good();
    let hard: Vec<_> =
        sets.iter().zip(&estimates).filter(|(set, e)| is_hard(set, e)).map(|(set, _)| *set).collect();
    let mut second = arch.dispatch(Factorise { sets: &hard, gamma, double: true }).into_iter();

    let finish = |(set, first): (&&Members, Estimate)| {
        let was_quick = !is_hard(set, &first);
        let estimate = if was_quick { Some(first) } else { second.next() }.filter(Estimate::is_good);
        let estimate = estimate.or_else(|| taylor::log_det(set, gamma).filter(Estimate::is_good));
        let log_det = estimate.ok_or(Error::Unscorable { k: set.len })?.value + set.log_scale;
        if log_det < -1e-250 || set.kind == Kind::Similarities {
            return Ok(Score { log_det, key: log_det, was_quick });
        }
        // The vector exponential cuts off such small similarities. To first order, ln det K = −Σ K_ij².
        let squares = || set.squared_distances().map(|(_, _, square)| square);
        let log_det = -squares().map(|square| (-2.0 * gamma * square).exp()).sum::<f64>();
        let key = if log_det.is_normal() { log_det } else { squares().fold(f64::MAX, f64::min) };
        Ok(Score { log_det, key, was_quick })
    };
    sets.iter().zip(estimates).map(finish).collect()
}

/// The log determinant of a matrix with a unit diagonal, and the likely size of its error.
#[derive(Debug, Clone, Copy)]
struct Estimate {
    value: f64,
    error: f64,
}

impl Estimate {
    fn is_good(&self) -> bool {
        // Near the identity, errors shrink with the entries off the diagonal, and so with the value.
        self.value.is_finite() && MARGIN * self.error <= TOLERANCE * self.value.abs().max(0.1)
    }
}

/// Fixed random numbers of mean 0 and variance 1: a row for each member of a set, or each Taylor feature.
fn probes() -> &'static [[f64; PROBES]] {
    static ROWS: LazyLock<Vec<[f64; PROBES]>> = LazyLock::new(|| {
        let (mut rng, bound) = (stream(0, 0), 3f64.sqrt());
        (0..5 * MAX_MEMBERS).map(|_| std::array::from_fn(|_| rng.random_range(-bound..bound))).collect()
    });
    &ROWS
}

#[cfg(test)]
mod tests;
