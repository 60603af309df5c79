//! The log determinant at small γ, where the kernel matrix is too near singular to be formed.
//!
//! About any centre, exp(−γ |x − y|²) = exp(−γ |x|²) exp(−γ |y|²) Σ_α w_α x^α y^α, where the sum is over all
//! monomials and w_α = (2γ)^|α| / α!. A QR factorisation takes the monomials in order of degree, with their
//! weights kept apart, so that the small ones are never added to the large.

use super::{Estimate, PROBES, TOLERANCE, probes};
use crate::ground::{Kind, Members};
use crate::vector::vectorised;

/// One monomial's values at the points. Raising only its last axis and later ones reaches each monomial once.
struct Monomial {
    values: Vec<f64>,
    weight: f64,
    last_axis: usize,
    last_power: f64,
}

impl Monomial {
    fn times(&self, axis: usize, coordinates: &[f64], growth: f64) -> Self {
        let last_power = if axis == self.last_axis { self.last_power + 1.0 } else { 1.0 };
        let values = self.values.iter().zip(coordinates).map(|(value, x)| value * x).collect();
        Self { values, weight: self.weight * growth / last_power, last_axis: axis, last_power }
    }
}

/// `None` if the series needs too many terms, or if the points have labels.
pub(super) fn log_det(members: &Members, gamma: f64) -> Option<Estimate> {
    let Kind::Points { dim, labels: 0 } = members.kind else { return None };
    let (axes, radius) = centred_axes(&members.rows, dim);
    let growth = 2.0 * gamma * radius * radius;
    let envelope = -growth * axes.iter().flatten().map(|x| x * x).sum::<f64>();

    let mut factor = Factor::new(members.len);
    let mut shell =
        vec![Monomial { values: vec![1.0; members.len], weight: 1.0, last_axis: 0, last_power: 0.0 }];
    let (mut probes, mut last_value, mut last_rise) = (probes().iter(), f64::NEG_INFINITY, f64::INFINITY);
    loop {
        for monomial in &shell {
            let probe = probes.next().filter(|_| (1e-250..1e250).contains(&monomial.weight))?;
            vectorised!(factor.add(monomial, probe));
        }
        let value = envelope + factor.log_det();
        let (rise, tolerance) = (value - last_value, TOLERANCE * value.abs());
        // Symmetric points can hide one degree, so two in a row must add nothing.
        if value.is_finite() && last_rise <= tolerance && rise <= tolerance / 100.0 {
            return Some(Estimate { value, error: factor.error() });
        }
        (last_value, last_rise) = (value, rise);

        let next =
            shell.iter().flat_map(|parent| (parent.last_axis..axes.len()).map(move |axis| (parent, axis)));
        if !(1..=probes.len()).contains(&next.clone().count()) {
            return None;
        }
        shell = next.map(|(parent, axis)| parent.times(axis, &axes[axis], growth)).collect();
    }
}

/// The axes along which the points differ, moved and scaled alike to lie within ±1, and the scale.
fn centred_axes(coordinates: &[f64], dim: usize) -> (Vec<Vec<f64>>, f64) {
    let (mut axes, mut radius) = (Vec::new(), 0f64);
    for axis in 0..dim {
        let values = coordinates[axis..].iter().step_by(dim).copied();
        let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.clone().fold(f64::MIN, f64::max));
        if low < high {
            radius = radius.max((high - low) / 2.0);
            axes.push(values.map(|x| x - low.midpoint(high)).collect::<Vec<_>>());
        }
    }
    axes.iter_mut().flatten().for_each(|x| *x /= radius);
    (axes, radius)
}

/// Σ w a aᵀ as Uᵀ D U with U unit upper triangular, updated by Gentleman's rotations without square roots.
struct Factor {
    /// The point in each column.
    order: Vec<usize>,
    diagonal: Vec<f64>,
    /// The rows of U, each followed by the probes, which stand for rounding errors in the monomials.
    rows: Vec<Vec<f64>>,
}

impl Factor {
    fn new(len: usize) -> Self {
        Self { order: (0..len).collect(), diagonal: Vec::new(), rows: Vec::new() }
    }

    #[inline(always)]
    fn add(&mut self, monomial: &Monomial, probe: &[f64; PROBES]) {
        let size = monomial.values.iter().fold(0.0, |size, x| if x.abs() > size { x.abs() } else { size });
        let values = self.order.iter().map(|&point| monomial.values[point]);
        let mut new: Vec<f64> = values.chain(probe.iter().map(|z| z * size)).collect();
        let mut weight = monomial.weight;
        for (i, (row, diagonal)) in self.rows.iter_mut().zip(&mut self.diagonal).enumerate() {
            let lead = new[i];
            let sum = *diagonal + weight * lead * lead;
            let (cosine, sine) = (*diagonal / sum, weight * lead / sum);
            (*diagonal, weight) = (sum, weight * cosine);
            // Starting at a whole vector keeps the loop free of remainders. Entries before i are never read.
            let start = i - i % 4;
            for (old, new) in row[start..].iter_mut().zip(&mut new[start..]) {
                (*old, *new) = (cosine * *old + sine * *new, *new - lead * *old);
            }
        }

        // What is left starts a new row, on the point where it is largest.
        let rank = self.rows.len();
        let largest = (rank..self.order.len()).max_by(|&a, &b| new[a].abs().total_cmp(&new[b].abs()));
        if let Some(column) = largest.filter(|&column| (weight * new[column] * new[column]).is_normal()) {
            let lead = new[column];
            self.diagonal.push(weight * lead * lead);
            self.rows.push(new.into_iter().map(|x| x / lead).collect());
            self.rows.iter_mut().for_each(|row| row.swap(rank, column));
            self.order.swap(rank, column);
        }
    }

    fn log_det(&self) -> f64 {
        if self.rows.len() < self.order.len() {
            return f64::NEG_INFINITY;
        }
        self.diagonal.iter().map(|x| x.ln()).sum()
    }

    /// An error E in the monomials A moves the result by 2 tr(A⁺E), so solve for A⁺ times the probes.
    fn error(&self) -> f64 {
        let len = self.order.len();
        let mut solution = vec![[0.0; PROBES]; len];
        for (i, row) in self.rows.iter().enumerate().rev() {
            let mut sums: [f64; PROBES] = std::array::from_fn(|probe| row[len + probe]);
            for (entry, known) in row[i + 1..].iter().zip(&solution[i + 1..]) {
                sums.iter_mut().zip(known).for_each(|(sum, x)| *sum -= entry * x);
            }
            solution[i] = sums;
        }
        let mean_square = solution.as_flattened().iter().map(|x| x * x).sum::<f64>() / PROBES as f64;
        16.0 * f64::EPSILON * (mean_square * len as f64).sqrt()
    }
}
