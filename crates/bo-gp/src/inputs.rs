//! Points laid out input by input, so that one point is paired with many at once.

use crate::vector::{lanes, lanes_mut, padded, vectorized};
use pulp::Simd;

/// What a kernel is a function of: Σⱼ wⱼ p(xⱼ, x′ⱼ), with one weight wⱼ per input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Pairing {
    /// p = (x − x′)², or for labels 1 where they differ.
    Distance,
    /// p = x x′, or for labels 1 where they agree.
    Product,
}

impl Pairing {
    /// p(x, x).
    pub fn diagonal(self, x: f64, categorical: bool) -> f64 {
        match (self, categorical) {
            (Self::Distance, _) => 0.0,
            (Self::Product, true) => 1.0,
            (Self::Product, false) => x * x,
        }
    }

    #[inline(always)]
    fn apply<S: Simd>(self, simd: S, categorical: bool, x: S::f64s, other: S::f64s) -> S::f64s {
        let (zero, one) = (simd.splat_f64s(0.0), simd.splat_f64s(1.0));
        match (self, categorical) {
            (Self::Distance, false) => simd.mul_f64s(simd.sub_f64s(x, other), simd.sub_f64s(x, other)),
            (Self::Product, false) => simd.mul_f64s(x, other),
            (Self::Distance, true) => bo_simd::select(simd, simd.equal_f64s(x, other), zero, one),
            (Self::Product, true) => bo_simd::select(simd, simd.equal_f64s(x, other), one, zero),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Inputs {
    /// The number of points, padded with copies of the last one.
    pub rows: usize,
    columns: Vec<f64>,
    categorical: Vec<bool>,
}

impl Inputs {
    /// `points` holds at least one point, with one coordinate per flag.
    pub fn new(points: &[f64], categorical: &[bool]) -> Self {
        let (dim, len) = (categorical.len(), points.len() / categorical.len());
        let rows = padded(len);
        let mut columns = Vec::with_capacity(dim * rows);
        for j in 0..dim {
            columns.extend((0..rows).map(|i| points[i.min(len - 1) * dim + j]));
        }
        Self { rows, columns, categorical: categorical.to_vec() }
    }

    /// The last `len` rows of input `j`.
    #[inline(always)]
    fn tail(&self, j: usize, len: usize) -> &[f64] {
        &self.columns[(j + 1) * self.rows - len..][..len]
    }
}

vectorized! {
    /// Pairs `point` with each of the last `out.len()` rows.
    pub(crate) fn pair<'a>(
        simd, inputs: &'a Inputs, pairing: Pairing, point: &'a [f64], weights: &'a [f64], out: &'a mut [f64],
    ) {
        out.fill(0.0);
        for (j, (&x, &weight)) in point.iter().zip(weights).enumerate().filter(|(_, (_, weight))| **weight != 0.0) {
            let (column, categorical) = (inputs.tail(j, out.len()), inputs.categorical[j]);
            let (x, weight) = (simd.splat_f64s(x), simd.splat_f64s(weight));
            for (out, &other) in lanes_mut::<S>(out).iter_mut().zip(lanes::<S>(column)) {
                *out = simd.mul_add_e_f64s(weight, pairing.apply(simd, categorical, x, other), *out);
            }
        }
    }
}

vectorized! {
    /// Adds to `sums[j]` the derivative of Σᵢ factorsᵢ pairᵢ by weight j, over the last `factors.len()` rows,
    /// unless that weight is 0.
    pub(crate) fn by_weights<'a>(
        simd, inputs: &'a Inputs, pairing: Pairing, point: &'a [f64], weights: &'a [f64], factors: &'a [f64],
        sums: &'a mut [f64],
    ) {
        for (j, (&x, total)) in point.iter().zip(sums).enumerate().filter(|(j, _)| weights[*j] != 0.0) {
            let (column, categorical) = (inputs.tail(j, factors.len()), inputs.categorical[j]);
            let (x, mut sum) = (simd.splat_f64s(x), simd.splat_f64s(0.0));
            for (&factor, &other) in lanes::<S>(factors).iter().zip(lanes::<S>(column)) {
                sum = simd.mul_add_e_f64s(factor, pairing.apply(simd, categorical, x, other), sum);
            }
            *total += simd.reduce_sum_f64s(sum);
        }
    }
}

vectorized! {
    /// Adds to `sums[j]` the derivative of Σᵢ factorsᵢ pairᵢ by the point's coordinate j. Labels have none.
    pub(crate) fn by_point<'a>(
        simd, inputs: &'a Inputs, pairing: Pairing, point: &'a [f64], weights: &'a [f64], factors: &'a [f64],
        sums: &'a mut [f64],
    ) {
        for j in (0..point.len()).filter(|&j| !inputs.categorical[j] && weights[j] != 0.0) {
            let (origin, scale) = match pairing {
                Pairing::Distance => (point[j], -2.0),
                Pairing::Product => (0.0, 1.0),
            };
            let mut sum = simd.splat_f64s(0.0);
            for (&factor, &other) in lanes::<S>(factors).iter().zip(lanes::<S>(inputs.tail(j, factors.len()))) {
                sum = simd.mul_add_e_f64s(factor, simd.sub_f64s(other, simd.splat_f64s(origin)), sum);
            }
            sums[j] += scale * weights[j] * simd.reduce_sum_f64s(sum);
        }
    }
}

vectorized! {
    /// Adds to `sums`, laid out like the inputs, the derivative of Σᵢ factorsᵢ pairᵢ by each of the last
    /// `factors.len()` rows.
    pub(crate) fn by_rows<'a>(
        simd, inputs: &'a Inputs, pairing: Pairing, point: &'a [f64], weights: &'a [f64], factors: &'a [f64],
        sums: &'a mut [f64],
    ) {
        for (j, sums) in sums.chunks_mut(inputs.rows).enumerate().filter(|(j, _)| !inputs.categorical[*j] && weights[*j] != 0.0) {
            let (own, other) = match pairing {
                Pairing::Distance => (2.0 * weights[j], -2.0 * weights[j] * point[j]),
                Pairing::Product => (0.0, weights[j] * point[j]),
            };
            let rows = lanes::<S>(factors).iter().zip(lanes::<S>(inputs.tail(j, factors.len())));
            for (sum, (&factor, &x)) in lanes_mut::<S>(&mut sums[inputs.rows - factors.len()..]).iter_mut().zip(rows) {
                let slope = simd.mul_add_e_f64s(simd.splat_f64s(own), x, simd.splat_f64s(other));
                *sum = simd.mul_add_e_f64s(factor, slope, *sum);
            }
        }
    }
}
