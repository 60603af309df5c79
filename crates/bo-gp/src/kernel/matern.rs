use super::mixture::Mixture;
use crate::error::check;
use crate::vector::{lanes_mut, vectorized};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A Matérn kernel's smoothness ν, from 0.01 to 1000. Build one with [`Kernel::matern`](crate::Kernel::matern).
///
/// ν = 1/2, 3/2 and 5/2 have closed forms in vector code. Any other is read from a table that is good to 1e-10.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Matern {
    nu: f64,
    table: Option<Arc<Mixture>>,
}

impl Default for Matern {
    fn default() -> Self {
        Self { nu: 2.5, table: None }
    }
}

impl TryFrom<f64> for Matern {
    type Error = Error;

    fn try_from(nu: f64) -> Result<Self> {
        check((0.01..=1000.0).contains(&nu), "the Matérn smoothness", "from 0.01 to 1000", nu)?;
        Ok(Self { nu, table: (![0.5, 1.5, 2.5].contains(&nu)).then(|| Arc::new(Mixture::new(nu))) })
    }
}

impl From<Matern> for f64 {
    fn from(matern: Matern) -> Self {
        matern.nu
    }
}

impl Matern {
    pub(super) fn apply(&self, values: &mut [f64], slopes: &mut [f64]) {
        match &self.table {
            Some(table) => super::each(values, slopes, |s| table.at(s)),
            None => closed_form(self.nu as u8, values, slopes),
        }
    }
}

vectorized! {
    /// For ν = `order` + 1/2, the kernel is a polynomial in t = √(2ν) r times exp(−t).
    fn closed_form<'a>(simd, order: u8, values: &'a mut [f64], slopes: &'a mut [f64]) {
        let splat = |x: f64| simd.splat_f64s(x);
        let (values, slopes) = (lanes_mut::<S>(values), lanes_mut::<S>(slopes));
        // The square root has a pass of its own: one long chain of dependent instructions runs slower.
        for s in values.iter_mut() {
            let scaled = simd.mul_f64s(*s, splat(f64::from(2 * order + 1)));
            *s = simd.sqrt_f64s(simd.min_f64s(scaled, splat(1e100)));
        }
        for (t, decay) in values.iter().zip(slopes.iter_mut()) {
            *decay = bo_simd::exp(simd, simd.neg_f64s(*t));
        }
        for (value, slope) in values.iter_mut().zip(slopes) {
            let (t, decay) = (*value, *slope);
            let linear = simd.mul_add_e_f64s(t, decay, decay);
            (*value, *slope) = match order {
                0 => {
                    // The kink at zero has no derivative; zero is the mean of its two sides.
                    let slope = simd.div_f64s(decay, simd.mul_f64s(t, splat(-2.0)));
                    (decay, bo_simd::select(simd, simd.equal_f64s(t, splat(0.0)), splat(0.0), slope))
                }
                1 => (linear, simd.mul_f64s(decay, splat(-1.5))),
                _ => {
                    let quadratic = simd.mul_f64s(simd.mul_f64s(t, t), splat(1.0 / 3.0));
                    (simd.mul_add_e_f64s(quadratic, decay, linear), simd.mul_f64s(linear, splat(-5.0 / 6.0)))
                }
            };
        }
    }
}
