//! Latin hypercubes whose closest points are far apart.

use crate::error::check_limit;
use crate::selection::Selection;
use crate::{Result, among, latin};
use pulp::{Arch, Simd, WithSimd};
use rand::RngExt;

/// The most points, new and existing together, for the search takes time in proportion to n² d.
pub(crate) fn limit(dim: usize) -> usize {
    (2_500_000_000 / dim.max(100)).isqrt()
}

pub(crate) fn fill(selection: &mut Selection) -> Result<()> {
    let (space, count) = (selection.space, selection.missing());
    check_limit("points, with the existing ones", count + selection.existing.len(), limit(space.dim()))?;
    let is_described = space.features().described().next().is_some();
    if !space.is_product() || is_described || count < 2 {
        among::farthest_first(selection);
        return Ok(());
    }
    let mut columns = latin::hypercube(selection);
    for (j, column) in columns.iter_mut().enumerate() {
        column.extend(selection.existing.iter().map(|point| point[j]));
    }
    // Stretched so, any two labels are at least 1 apart, which is where `gap` stops counting.
    let stretch = |j: usize| if space.features().labels()[j] { 1e9 } else { 1.0 };
    let stretches: Vec<f64> = (0..space.dim()).map(stretch).collect();
    Arch::new().dispatch(Search { columns: &mut columns, stretches: &stretches, selection });
    latin::offer(selection, columns);
    Ok(())
}

/// Takes two of the new points at a time, and trades each coordinate between them if that lowers the energy.
struct Search<'a, 'b> {
    /// The new points' coordinates, then the existing points'.
    columns: &'a mut [Vec<f64>],
    stretches: &'a [f64],
    selection: &'a mut Selection<'b>,
}

impl WithSimd for Search<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (count, len, dim) = (self.selection.missing(), self.columns[0].len(), self.columns.len());
        let rounds = (count * (200 / dim).max(10)).min(400_000_000 / (len * dim));
        let [mut first, mut second, mut new_first, mut new_second] = [(); 4].map(|()| vec![0.0; len]);

        // Each point's energy as it was last seen, which is enough to find the crowded ones.
        let mut energies = Vec::with_capacity(count);
        for point in 0..count {
            self.measure(point, &mut first);
            energies.push(energy(simd, &first));
        }
        for round in 0..rounds {
            let rng = &mut self.selection.rng;
            let mut a = rng.random_range(0..count);
            if round % 2 == 0 {
                a = (0..count).fold(a, |worst, i| if energies[i] > energies[worst] { i } else { worst });
            }
            let b = (a + rng.random_range(1..count)) % count;
            self.measure(a, &mut first);
            self.measure(b, &mut second);
            (energies[a], energies[b]) = (energy(simd, &first), energy(simd, &second));

            for (column, &stretch) in self.columns.iter_mut().zip(self.stretches) {
                let (ours, theirs) = (column[a], column[b]);
                let (old, new) = (first.iter().zip(&second), new_first.iter_mut().zip(&mut new_second));
                for ((&u, (first, second)), (new_first, new_second)) in column.iter().zip(old).zip(new) {
                    let change = gap(u, theirs, stretch) - gap(u, ours, stretch);
                    (*new_first, *new_second) = (first + change, second - change);
                }
                (new_first[b], new_second[a]) = (first[b], second[a]);
                let (new_a, new_b) = (energy(simd, &new_first), energy(simd, &new_second));
                if new_a + new_b < energies[a] + energies[b] {
                    column.swap(a, b);
                    std::mem::swap(&mut first, &mut new_first);
                    std::mem::swap(&mut second, &mut new_second);
                    (energies[a], energies[b]) = (new_a, new_b);
                }
            }
        }
    }
}

impl Search<'_, '_> {
    /// Writes a point's squared distance to every other, and infinity for itself.
    #[inline(always)]
    fn measure(&self, point: usize, squares: &mut [f64]) {
        squares.fill(0.0);
        for (column, &stretch) in self.columns.iter().zip(self.stretches) {
            let ours = column[point];
            for (square, &u) in squares.iter_mut().zip(column) {
                *square += gap(u, ours, stretch);
            }
        }
        squares[point] = f64::INFINITY;
    }
}

/// One axis's part of a squared distance.
#[inline(always)]
fn gap(a: f64, b: f64, stretch: f64) -> f64 {
    let square = (a - b) * (a - b) * stretch;
    if square < 1.0 { square } else { 1.0 }
}

/// Σ distance⁻¹⁶, kept finite for points that coincide.
#[inline(always)]
fn energy<S: Simd>(simd: S, squares: &[f64]) -> f64 {
    const FLOOR: f64 = 1e-12;
    let (vectors, rest) = S::as_simd_f64s(squares);
    let mut sum = simd.splat_f64s(0.0);
    for &square in vectors {
        let mut power = simd.div_f64s(simd.splat_f64s(1.0), simd.add_f64s(square, simd.splat_f64s(FLOOR)));
        for _ in 0..3 {
            power = simd.mul_f64s(power, power);
        }
        sum = simd.add_f64s(sum, power);
    }
    simd.reduce_sum_f64s(sum) + rest.iter().map(|square| (square + FLOOR).recip().powi(8)).sum::<f64>()
}
