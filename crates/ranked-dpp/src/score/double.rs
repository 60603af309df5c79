//! Double-double arithmetic on vectors.

use super::arithmetic::{Lanes, Plain};
use pulp::Simd;
use std::f64::consts::{LN_2, LOG2_E};

/// The unevaluated sum of two `f64`, good to about 30 digits.
#[derive(Clone, Copy)]
pub(super) struct Double<S: Simd> {
    high: S::f64s,
    low: S::f64s,
}

impl<S: Simd> Double<S> {
    /// Added to a number within ±1, this fixes its exponent, so that differences of such sums are exact.
    const SHIFT: f64 = 3.0;

    #[inline(always)]
    fn constant(simd: S, high: f64, low: f64) -> Self {
        Self { high: simd.splat_f64s(high), low: simd.splat_f64s(low) }
    }
}

impl<S: Simd> Lanes<S> for Double<S> {
    const ROUNDING: f64 = 16.0 * f64::EPSILON * f64::EPSILON;
    const WORDS: usize = 2;

    #[inline(always)]
    fn from_words([high, low]: [S::f64s; 2]) -> Self {
        Self { high, low }
    }

    #[inline(always)]
    fn words(self) -> [S::f64s; 2] {
        [self.high, self.low]
    }

    /// Knuth's two-sum, which is exact.
    #[inline(always)]
    fn difference(simd: S, a: S::f64s, b: S::f64s) -> Self {
        let high = simd.sub_f64s(a, b);
        let taken = simd.sub_f64s(a, high);
        let low = simd.add_f64s(simd.sub_f64s(a, simd.add_f64s(high, taken)), simd.sub_f64s(taken, b));
        Self { high, low }
    }

    #[inline(always)]
    fn minus_product(self, simd: S, a: Self, b: Self) -> Self {
        let product = a.times(simd, b);
        let Self { high, low } = Self::difference(simd, self.high, product.high);
        Self { high, low: simd.add_f64s(self.low, simd.sub_f64s(low, product.low)) }
    }

    #[inline(always)]
    fn settled(self, simd: S) -> Self {
        Self::difference(simd, self.high, simd.neg_f64s(self.low))
    }

    #[inline(always)]
    fn times(self, simd: S, other: Self) -> Self {
        let high = simd.mul_f64s(self.high, other.high);
        // This one must be fused, to recover exactly what the product lost.
        let lost = simd.mul_add_f64s(self.high, other.high, simd.neg_f64s(high));
        let low = simd.mul_add_e_f64s(self.high, other.low, simd.mul_add_e_f64s(self.low, other.high, lost));
        Self { high, low }
    }

    /// One Newton step from the plain value y: y + y (1 − x y²) / 2.
    #[inline(always)]
    fn inverse_root(self, simd: S) -> Self {
        let y = Self::new(simd, Plain::new(simd, self.high).inverse_root(simd).rounded());
        let residual = Self::constant(simd, 1.0, 0.0).minus_product(simd, self, y.times(simd, y));
        let step = simd.mul_f64s(simd.mul_f64s(y.high, simd.splat_f64s(0.5)), residual.settled(simd).high);
        Self { high: y.high, low: step }.settled(simd)
    }

    #[inline(always)]
    fn shifted(self, simd: S) -> Self {
        let Self { high, low } = Self::difference(simd, self.high, simd.splat_f64s(-Self::SHIFT));
        Self { high, low: simd.add_f64s(low, self.low) }
    }

    #[inline(always)]
    fn minus_small_product(self, simd: S, a: Self, b: Self) -> Self {
        let high = simd.negate_mul_add_f64s(a.high, b.high, self.high);
        let lost = simd.negate_mul_add_f64s(a.high, b.high, simd.sub_f64s(self.high, high));
        let lost = simd.negate_mul_add_e_f64s(a.high, b.low, simd.negate_mul_add_e_f64s(a.low, b.high, lost));
        Self { high, low: simd.add_f64s(self.low, lost) }
    }

    #[inline(always)]
    fn unshifted(self, simd: S) -> Self {
        Self { high: simd.sub_f64s(self.high, simd.splat_f64s(Self::SHIFT)), low: self.low }.settled(simd)
    }

    #[inline(always)]
    fn exp<const N: usize>(simd: S, values: &mut [Self; N]) {
        const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
        // 1/n! to twice the precision. Factorials are exact as far as 22!.
        const TAYLOR: [(f64, f64); 23] = {
            let (mut terms, mut factorial, mut n) = ([(1.0, 0.0); 23], 1.0, 1);
            while n < terms.len() {
                factorial *= n as f64;
                terms[n] = (1.0 / factorial, reciprocal_error(factorial));
                n += 1;
            }
            terms
        };

        // x = n ln 2 + r, with |r| ≤ ln 2 / 2.
        let (rounder, zero) = (simd.splat_f64s(ROUNDER), simd.splat_f64s(0.0));
        let ln_2 = Self::constant(simd, LN_2, 2.319_046_813_846_299_6e-17);
        let (mut minus_r, mut sums) = (*values, [Self::new(simd, zero); N]);
        for x in &mut minus_r {
            let n = simd.sub_f64s(simd.mul_add_e_f64s(x.high, simd.splat_f64s(LOG2_E), rounder), rounder);
            let r = x.minus_product(simd, Self::new(simd, n), ln_2).settled(simd);
            *x = Self { high: simd.neg_f64s(r.high), low: simd.neg_f64s(r.low) };
        }

        // The later terms are too small to need a second word.
        for &(term, _) in TAYLOR[13..].iter().rev() {
            for (sum, minus_r) in sums.iter_mut().zip(&minus_r) {
                sum.high = simd.negate_mul_add_e_f64s(sum.high, minus_r.high, simd.splat_f64s(term));
            }
        }
        // Each product is under half of the term that it joins, which makes the short step exact here too.
        for &(high, low) in TAYLOR[..13].iter().rev() {
            for (sum, minus_r) in sums.iter_mut().zip(minus_r) {
                *sum = Self::constant(simd, high, low).minus_small_product(simd, *sum, minus_r);
            }
        }

        // The plain exponential over this one is nearly 2ⁿ, and clearing the mantissa makes it exactly so.
        for (x, sum) in values.iter_mut().zip(sums) {
            let above =
                simd.mul_f64s(simd.div_f64s(bo_simd::exp(simd, x.high), sum.high), simd.splat_f64s(1.5));
            let power = simd.and_f64s(above, simd.splat_f64s(f64::INFINITY));
            let is_kept = simd.greater_than_f64s(x.high, simd.splat_f64s(-300.0));
            x.high = bo_simd::select(simd, is_kept, simd.mul_f64s(sum.high, power), zero);
            x.low = bo_simd::select(simd, is_kept, simd.mul_f64s(sum.low, power), zero);
        }
    }
}

/// 1/x less its nearest `f64`, by Dekker's exact product, since `mul_add` is not `const`.
const fn reciprocal_error(x: f64) -> f64 {
    const fn split(x: f64) -> (f64, f64) {
        let scaled = x * 134_217_729.0;
        let high = scaled - (scaled - x);
        (high, x - high)
    }
    let ((a, a_low), (b, b_low)) = (split(x), split(1.0 / x));
    ((1.0 - a * b) - a * b_low - a_low * b - a_low * b_low) / x
}
