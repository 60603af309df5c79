//! Draws from the DPP whose kernel projects onto k chosen eigenvectors.
//!
//! Item i has a row v_i of k entries. The next item is drawn with probability proportional to the squared
//! length of v_i's part outside the span of the rows drawn so far. Rather than compute that for all items,
//! propose one with probability |v_i|² / k, and accept it with the share of |v_i|² that lies outside. This is
//! exact, and takes O(k³) time with about k ln k proposals.

use super::spectrum::Spectrum;
use crate::vector::{add_multiple, dot, vectorised};
use rand::{Rng, RngExt};

/// Draws as many items as there are `modes`, which number eigenvectors of the factors' Kronecker product.
pub(super) fn sample(factors: &[Spectrum], modes: &[usize], rng: &mut impl Rng) -> Vec<usize> {
    let (k, columns) = (modes.len(), factor_columns(factors, modes));
    // An orthonormal basis of what lies outside the span, one vector after another.
    let mut basis = vec![0.0; k * k];
    basis.iter_mut().step_by(k + 1).for_each(|entry| *entry = 1.0);
    let (mut items, mut row, mut outside) = (Vec::with_capacity(k), vec![0.0; k], Vec::with_capacity(k));
    vectorised!(while items.len() < k {
        let item = propose(&columns, &mut row, rng);
        outside.clear();
        for vector in basis.chunks_exact(k) {
            outside.push(dot(vector, &row));
        }
        if rng.random::<f64>() * dot(&row, &row) < dot(&outside, &outside) && !items.contains(&item) {
            items.push(item);
            remove_direction(&mut basis, &mut outside, &mut row);
        }
    });
    items
}

/// For each factor, the eigenvector that it contributes to each mode.
fn factor_columns<'a>(factors: &'a [Spectrum], modes: &[usize]) -> Vec<Vec<&'a [f64]>> {
    let mut stride: usize = factors.iter().map(|factor| factor.values.len()).product();
    let columns = |factor: &'a Spectrum| {
        let (len, rank) = factor.vectors.shape();
        stride /= rank.max(1);
        modes.iter().map(|mode| &factor.vectors.as_slice()[mode / stride % rank * len..][..len]).collect()
    };
    factors.iter().map(columns).collect()
}

/// Picks a mode, then an item by its squared entry in that mode, and writes the item's row.
#[inline(always)]
fn propose(columns: &[Vec<&[f64]>], row: &mut [f64], rng: &mut impl Rng) -> usize {
    let (mode, mut item) = (rng.random_range(0..row.len()), 0);
    row.fill(1.0);
    for vectors in columns {
        let (vector, mut rest) = (vectors[mode], rng.random::<f64>());
        let is_reached = |entry: &f64| {
            rest -= entry * entry;
            rest < 0.0
        };
        let level = vector.iter().position(is_reached).unwrap_or(vector.len() - 1);
        row.iter_mut().zip(vectors).for_each(|(entry, vector)| *entry *= vector[level]);
        item = item * vector.len() + level;
    }
    item
}

/// Reflects the basis so that its last vector has the given coordinates in it, and drops that vector.
#[inline(always)]
fn remove_direction(basis: &mut Vec<f64>, coordinates: &mut [f64], mirror: &mut [f64]) {
    let (k, last) = (mirror.len(), coordinates.len() - 1);
    coordinates[last] += dot(coordinates, coordinates).sqrt().copysign(coordinates[last]);
    let scale = -2.0 / dot(coordinates, coordinates);
    mirror.fill(0.0);
    for (vector, &coordinate) in basis.chunks_exact(k).zip(&*coordinates) {
        add_multiple(mirror, coordinate, vector);
    }
    basis.truncate(last * k);
    for (vector, &coordinate) in basis.chunks_exact_mut(k).zip(&*coordinates) {
        add_multiple(vector, scale * coordinate, mirror);
    }
}
