//! Running vector code, and the loops that every module needs.

use pulp::{Simd, WithSimd};

/// Buffers are padded to a multiple of this, so that loops over short columns have no remainder.
pub(crate) const LANES: usize = 4;

pub(crate) fn padded(len: usize) -> usize {
    len.next_multiple_of(LANES)
}

/// Runs `op` on the best instruction set whose vectors hold at most [`LANES`] numbers.
#[inline]
pub(crate) fn dispatch<Op: WithSimd>(op: Op) -> Op::Output {
    #[cfg(test)]
    if PORTABLE.get() {
        return pulp::Arch::Scalar.dispatch(op);
    }
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    match pulp::x86::V3::try_new() {
        Some(avx2) => Simd::vectorize(avx2, op),
        None => Simd::vectorize(pulp::Scalar, op),
    }
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    pulp::Arch::new().dispatch(op)
}

#[cfg(test)]
thread_local! {
    /// Makes this thread take the path of a processor with no vector instructions.
    pub(crate) static PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Defines a function whose body is compiled once per instruction set, with that set as `$simd: S`.
///
/// A closure handed to pulp is not reliably inlined, and then loses its instructions; a struct is.
macro_rules! vectorized {
    ($(#[$doc:meta])* $vis:vis fn $name:ident<$a:lifetime>($simd:ident, $($arg:ident: $type:ty),* $(,)?)
        $(-> $output:ty)? $body:block) => {
        $(#[$doc])*
        $vis fn $name<$a>($($arg: $type),*) $(-> $output)? {
            struct Op<$a>($($type),*);
            impl<$a> pulp::WithSimd for Op<$a> {
                #[allow(unused_parens)]
                type Output = ($($output)?);

                #[inline(always)]
                fn with_simd<S: pulp::Simd>(self, $simd: S) -> Self::Output {
                    let Op($($arg),*) = self;
                    $body
                }
            }
            $crate::vector::dispatch(Op($($arg),*))
        }
    };
}
pub(crate) use vectorized;

/// A padded buffer as whole vectors.
#[inline(always)]
pub(crate) fn lanes<S: Simd>(values: &[f64]) -> &[S::f64s] {
    S::as_simd_f64s(values).0
}

#[inline(always)]
pub(crate) fn lanes_mut<S: Simd>(values: &mut [f64]) -> &mut [S::f64s] {
    S::as_mut_simd_f64s(values).0
}

vectorized! {
    /// Σ a b, over padded buffers.
    pub(crate) fn dot<'a>(simd, a: &'a [f64], b: &'a [f64]) -> f64 {
        let mut sum = simd.splat_f64s(0.0);
        for (&a, &b) in lanes::<S>(a).iter().zip(lanes::<S>(b)) {
            sum = simd.mul_add_e_f64s(a, b, sum);
        }
        simd.reduce_sum_f64s(sum)
    }
}

vectorized! {
    /// out += factor × values, over the shorter of two slices of any length.
    pub(crate) fn add_scaled<'a>(simd, out: &'a mut [f64], factor: f64, values: &'a [f64]) {
        let len = out.len().min(values.len());
        let ((out, out_rest), (values, rest)) = (S::as_mut_simd_f64s(&mut out[..len]), S::as_simd_f64s(&values[..len]));
        for (out, &value) in out.iter_mut().zip(values) {
            *out = simd.mul_add_e_f64s(simd.splat_f64s(factor), value, *out);
        }
        out_rest.iter_mut().zip(rest).for_each(|(out, value)| *out += factor * value);
    }
}

#[cfg(test)]
mod tests {
    use super::PORTABLE;
    use crate::{Data, Gp, Hyperparameters, Kernel, Points, Term};

    #[test]
    fn the_portable_path_agrees_with_the_vector_one() {
        let x = Points::from_flat(2, (0..46).map(|i| (f64::from(i * i) * 0.618).fract()).collect()).unwrap();
        let data = Data::new(x.clone(), x.iter().map(|x| x[0] - x[1] * x[1]).collect()).unwrap();
        let mut model = Hyperparameters::new(Kernel::default(), 1.0, vec![0.3, 0.5], 0.01);
        model.terms.push(Term {
            kernel: Kernel::Polynomial { degree: 2 },
            outputscale: 0.5,
            lengthscales: vec![1.0],
        });
        let [vector, portable] = [false, true].map(|portable| {
            PORTABLE.set(portable);
            let (gp, mut gradient) = (Gp::new(model.clone(), data.clone()).unwrap(), vec![0.0; 2]);
            gp.differentiate(&[0.2, 0.7], &mut gradient, |p| [p.mean + p.variance, 1.0, 1.0]).unwrap();
            [gradient, gp.log_likelihood_gradient().unwrap()].concat()
        });
        assert!(
            vector.iter().zip(&portable).all(|(a, b)| (a - b).abs() < 1e-10 * a.abs()),
            "{vector:?} {portable:?}"
        );
    }
}
