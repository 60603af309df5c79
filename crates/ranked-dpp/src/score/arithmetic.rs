//! Vectors of numbers in plain and in double-double precision, behind one interface.

use pulp::Simd;

/// One number for each set of a batch.
pub(super) trait Lanes<S: Simd>: Copy {
    /// The typical absolute error of a sum of products that are all below 1.
    const ROUNDING: f64;

    fn new(simd: S, value: S::f64s) -> Self;
    fn rounded(self) -> S::f64s;
    fn difference(simd: S, a: S::f64s, b: S::f64s) -> Self;
    /// `self - a b`. Many may be chained, but the result must be [`Lanes::settled`] before any other use.
    fn minus_product(self, simd: S, a: Self, b: Self) -> Self;
    fn settled(self, simd: S) -> Self;
    fn times(self, simd: S, other: Self) -> Self;
    fn inverse_root(self, simd: S) -> Self;
    /// eˣ for x ≤ 0.
    fn exp(self, simd: S) -> Self;
}

#[derive(Clone, Copy)]
pub(super) struct Plain<S: Simd>(S::f64s);

impl<S: Simd> Lanes<S> for Plain<S> {
    const ROUNDING: f64 = f64::EPSILON / 2.0;

    #[inline(always)]
    fn new(_: S, value: S::f64s) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn rounded(self) -> S::f64s {
        self.0
    }

    #[inline(always)]
    fn difference(simd: S, a: S::f64s, b: S::f64s) -> Self {
        Self(simd.sub_f64s(a, b))
    }

    #[inline(always)]
    fn minus_product(self, simd: S, a: Self, b: Self) -> Self {
        Self(simd.negate_mul_add_e_f64s(a.0, b.0, self.0))
    }

    #[inline(always)]
    fn settled(self, _: S) -> Self {
        self
    }

    #[inline(always)]
    fn times(self, simd: S, other: Self) -> Self {
        Self(simd.mul_f64s(self.0, other.0))
    }

    #[inline(always)]
    fn inverse_root(self, simd: S) -> Self {
        Self(simd.div_f64s(simd.splat_f64s(1.0), simd.sqrt_f64s(self.0)))
    }

    #[inline(always)]
    fn exp(self, simd: S) -> Self {
        Self(bo_simd::exp(simd, self.0))
    }
}

/// The unevaluated sum of two `f64`, good to about 31 digits.
#[derive(Clone, Copy)]
pub(super) struct Double<S: Simd> {
    high: S::f64s,
    low: S::f64s,
}

impl<S: Simd> Double<S> {
    #[inline(always)]
    fn constant(simd: S, high: f64, low: f64) -> Self {
        Self { high: simd.splat_f64s(high), low: simd.splat_f64s(low) }
    }
}

impl<S: Simd> Lanes<S> for Double<S> {
    const ROUNDING: f64 = 4.0 * f64::EPSILON * f64::EPSILON;

    #[inline(always)]
    fn new(simd: S, value: S::f64s) -> Self {
        Self { high: value, low: simd.splat_f64s(0.0) }
    }

    #[inline(always)]
    fn rounded(self) -> S::f64s {
        self.high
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
        let y = Self::new(simd, Plain::<S>(self.high).inverse_root(simd).0);
        let residual = Self::constant(simd, 1.0, 0.0).minus_product(simd, self, y.times(simd, y));
        let step = simd.mul_f64s(simd.mul_f64s(y.high, simd.splat_f64s(0.5)), residual.settled(simd).high);
        Self { high: y.high, low: step }.settled(simd)
    }

    #[inline(always)]
    fn exp(self, simd: S) -> Self {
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

        // x = n ln 2 − r, with |r| ≤ ln 2 / 2.
        let rounder = simd.splat_f64s(ROUNDER);
        let shifted = simd.mul_add_e_f64s(self.high, simd.splat_f64s(std::f64::consts::LOG2_E), rounder);
        let n = Self::new(simd, simd.sub_f64s(shifted, rounder));
        let ln_2 = Self::constant(simd, std::f64::consts::LN_2, 2.319_046_813_846_299_6e-17);
        let minus_r = self.minus_product(simd, n, ln_2).settled(simd);
        let r = Self { high: simd.neg_f64s(minus_r.high), low: simd.neg_f64s(minus_r.low) };

        // The later terms are too small to need a second word.
        let mut tail = simd.splat_f64s(0.0);
        for &(term, _) in TAYLOR[13..].iter().rev() {
            tail = simd.mul_add_e_f64s(tail, minus_r.high, simd.splat_f64s(term));
        }
        let mut sum = Self::new(simd, tail);
        for &(high, low) in TAYLOR[..13].iter().rev() {
            sum = Self::constant(simd, high, low).minus_product(simd, sum, r);
        }

        // The plain exponential over this one is nearly 2ⁿ, and clearing the mantissa makes it exactly so.
        let nearly = simd.div_f64s(bo_simd::exp(simd, self.high), sum.high);
        let power =
            simd.and_f64s(simd.mul_f64s(nearly, simd.splat_f64s(1.5)), simd.splat_f64s(f64::INFINITY));
        let is_normal = simd.greater_than_f64s(self.high, simd.splat_f64s(-300.0));
        let (sum, zero) = (sum.settled(simd), simd.splat_f64s(0.0));
        Self {
            high: simd.select_f64s(is_normal, simd.mul_f64s(sum.high, power), zero),
            low: simd.select_f64s(is_normal, simd.mul_f64s(sum.low, power), zero),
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
