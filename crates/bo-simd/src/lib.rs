#![doc = include_str!("../README.md")]

use pulp::bytemuck::cast;
use pulp::{Arch, Simd, WithSimd};
use std::f64::consts::LOG2_E;

/// eˣ in each lane, for x ≤ 0, to about one ulp. Results below 1e-150 are zero.
///
/// The cut-off keeps products of two results clear of subnormal numbers, which are very slow.
#[inline(always)]
pub fn exp<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    const CUT_OFF: f64 = -345.0;
    // Adding this and taking it away again rounds to a whole number.
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    // ln 2 in two parts, the first with enough trailing zeros that its multiples are exact.
    const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    const TAYLOR: [f64; 14] = {
        let (mut terms, mut i) = ([1.0; 14], 1);
        while i < terms.len() {
            terms[i] = terms[i - 1] / i as f64;
            i += 1;
        }
        terms
    };

    // x = n ln 2 + r, with |r| ≤ ln 2 / 2.
    let shifted = simd.mul_add_e_f64s(x, simd.splat_f64s(LOG2_E), simd.splat_f64s(ROUNDER));
    let n = simd.sub_f64s(shifted, simd.splat_f64s(ROUNDER));
    let r = simd.mul_add_e_f64s(n, simd.splat_f64s(-LN_2[0]), x);
    let r = simd.mul_add_e_f64s(n, simd.splat_f64s(-LN_2[1]), r);

    // Even and odd terms form two chains of half the length, which the processor overlaps.
    let square = simd.mul_f64s(r, r);
    let (mut even, mut odd) = (simd.splat_f64s(TAYLOR[12]), simd.splat_f64s(TAYLOR[13]));
    for i in (1..6).rev() {
        even = simd.mul_add_e_f64s(even, square, simd.splat_f64s(TAYLOR[2 * i]));
        odd = simd.mul_add_e_f64s(odd, square, simd.splat_f64s(TAYLOR[2 * i + 1]));
    }
    let tail = simd.mul_add_e_f64s(simd.mul_add_e_f64s(odd, r, even), square, r);
    let exp_r = simd.add_f64s(tail, simd.splat_f64s(1.0));

    let result = simd.mul_f64s(exp_r, power_of_two(simd, n));
    select(simd, simd.less_than_f64s(x, simd.splat_f64s(CUT_OFF)), simd.splat_f64s(0.0), result)
}

/// `if_true` in the lanes where `mask` is set, and `if_false` elsewhere.
///
/// pulp's own `select_f64s` is not always inlined, and then costs two calls per vector.
#[inline(always)]
pub fn select<S: Simd>(simd: S, mask: S::m64s, if_true: S::f64s, if_false: S::f64s) -> S::f64s {
    cast(simd.select_u64s(mask, cast(if_true), cast(if_false)))
}

/// 2ⁿ for a whole n within the range of normal exponents.
#[inline(always)]
fn power_of_two<S: Simd>(simd: S, n: S::f64s) -> S::f64s {
    // Adding 2²⁰ puts the biased exponent at the foot of the upper 32 bits, since pulp shifts only 32-bit lanes.
    let biased = simd.add_f64s(n, simd.splat_f64s(1023.0 + f64::from(1u32 << 20)));
    if S::IS_SCALAR {
        cast(cast::<_, u64>(biased) << 20)
    } else {
        cast(simd.wrapping_dyn_shl_u32s(cast(biased), simd.splat_u32s(20)))
    }
}

/// Replaces each x ≤ 0 by eˣ, as [`exp`] does.
pub fn exp_in_place(values: &mut [f64]) {
    Arch::new().dispatch(Exp(values));
}

struct Exp<'a>(&'a mut [f64]);

impl WithSimd for Exp<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (vectors, rest) = S::as_mut_simd_f64s(self.0);
        for x in vectors {
            *x = exp(simd, *x);
        }
        simd.partial_store_f64s(rest, exp(simd, simd.partial_load_f64s(rest)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_and_portable_paths_match_the_standard_library() {
        let xs: Vec<f64> = (0..34_001).map(|i| -0.01013 * f64::from(i)).collect();
        for arch in [Arch::new(), Arch::Scalar] {
            let mut values = xs.clone();
            arch.dispatch(Exp(&mut values));
            for (x, value) in xs.iter().zip(values) {
                assert!((value / x.exp() - 1.0).abs() <= 2.0 * f64::EPSILON, "{x}");
            }
        }
    }

    #[test]
    fn far_tails_are_zero_and_nan_stays_nan() {
        let mut values = [-400.0, -1e300, f64::NEG_INFINITY, -0.0, f64::NAN];
        exp_in_place(&mut values);
        assert_eq!(values[..4], [0.0, 0.0, 0.0, 1.0]);
        assert!(values[4].is_nan());
    }
}
