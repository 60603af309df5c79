//! An exact k-DPP over uniform candidates.

use crate::Result;
use crate::selection::Selection;
use crate::subsets::Subsets;
use bo_core::Points;
use nalgebra::DMatrix;
use rand::RngExt;
use ranked_dpp::{Dpp, Error, Similarity};

pub(crate) fn fill(selection: &mut Selection) -> Result<()> {
    let subsets = Subsets::new(selection)?;
    let (count, candidates) = (subsets.count, selection.candidates((4 * subsets.count).max(400)));
    if count == 0 || candidates.len() <= count {
        return Ok(());
    }
    let embedded = subsets.space.features().of_all(&candidates);

    // A smaller γ repels over a longer range, but may leave the kernel with too low a rank.
    let spacing = ranked_dpp::spacing(&subsets, count, selection.rng.random())?;
    let mut gamma = 0.1 / (spacing * spacing);
    let items = loop {
        let sample = |kernel| Ok(Dpp::new(&kernel)?.of_size(count)?.sample(&mut selection.rng));
        match conditional_kernel(&subsets, &embedded, gamma).and_then(sample) {
            Err(Error::Rank { .. } | Error::Indefinite) if gamma < 1e40 => gamma *= 8.0,
            result => break result?,
        }
    };
    items.into_iter().for_each(|item| _ = selection.offer(&candidates[item]));
    Ok(())
}

/// The candidates' kernel, given that the existing points are in the set: K_cc − K_ce K_ee⁻¹ K_ec.
fn conditional_kernel(subsets: &Subsets, candidates: &Points, gamma: f64) -> Result<Similarity, Error> {
    // This keeps the subtraction's rounding errors well below what is left.
    const NUGGET: f64 = 1e-6;
    let features = subsets.space.features();
    let kernel = |a: &Points, b: &Points| {
        DMatrix::from_fn(a.len(), b.len(), |i, j| (-gamma * features.squared_distance(&a[i], &b[j])).exp())
    };
    let (fixed, mut matrix) = (&subsets.fixed, kernel(candidates, candidates));
    if !fixed.is_empty() {
        let mut own = kernel(fixed, fixed);
        own.fill_diagonal(1.0 + NUGGET);
        let factor = own.cholesky().ok_or(Error::Indefinite)?.unpack();
        let explained = factor.solve_lower_triangular(&kernel(fixed, candidates)).ok_or(Error::Indefinite)?;
        matrix -= explained.transpose() * explained;
    }
    Similarity::new(matrix)
}
