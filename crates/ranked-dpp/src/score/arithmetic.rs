//! The arithmetic that a factorisation needs, and its plain form.

use pulp::Simd;

/// One number for each set of a batch.
pub(super) trait Lanes<S: Simd>: Copy {
    /// The typical absolute error of a sum of products that are all below 1.
    const ROUNDING: f64;
    /// How many `f64` make up a number.
    const WORDS: usize;

    fn from_words(words: [S::f64s; 2]) -> Self;
    fn words(self) -> [S::f64s; 2];
    fn difference(simd: S, a: S::f64s, b: S::f64s) -> Self;
    /// `self - a b`. Many may be chained, but the result must be [`Lanes::settled`] before any other use.
    fn minus_product(self, simd: S, a: Self, b: Self) -> Self;
    fn settled(self, simd: S) -> Self;
    fn times(self, simd: S, other: Self) -> Self;
    fn inverse_root(self, simd: S) -> Self;
    /// eˣ for x ≤ 0, several at a time so that their long chains of operations overlap.
    fn exp<const N: usize>(simd: S, values: &mut [Self; N]);

    #[inline(always)]
    fn new(simd: S, value: S::f64s) -> Self {
        Self::from_words([value, simd.splat_f64s(0.0)])
    }

    #[inline(always)]
    fn rounded(self) -> S::f64s {
        self.words()[0]
    }

    /// Starts a chain of [`Lanes::minus_small_product`], which [`Lanes::unshifted`] ends.
    #[inline(always)]
    fn shifted(self, _: S) -> Self {
        self
    }

    /// `self - a b`, with full precision only while the running sum stays within ±1.
    #[inline(always)]
    fn minus_small_product(self, simd: S, a: Self, b: Self) -> Self {
        self.minus_product(simd, a, b)
    }

    #[inline(always)]
    fn unshifted(self, _: S) -> Self {
        self
    }
}

#[derive(Clone, Copy)]
pub(super) struct Plain<S: Simd>(S::f64s);

impl<S: Simd> Lanes<S> for Plain<S> {
    const ROUNDING: f64 = f64::EPSILON / 2.0;
    const WORDS: usize = 1;

    #[inline(always)]
    fn from_words([value, _]: [S::f64s; 2]) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn words(self) -> [S::f64s; 2] {
        [self.0; 2]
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
    fn exp<const N: usize>(simd: S, values: &mut [Self; N]) {
        for value in values {
            value.0 = bo_simd::exp(simd, value.0);
        }
    }
}
