//! The eigendecomposition of a kernel matrix. This is the only module that uses faer.

use crate::{Error, Result, Similarity};
use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::{Mat, MatRef, Par};
use nalgebra::DMatrix;

/// The eigenvalues that can be told from zero, in rising order, and their eigenvectors.
#[derive(Debug, Clone)]
pub(super) struct Spectrum {
    pub values: Vec<f64>,
    /// A column for each value.
    pub vectors: DMatrix<f64>,
}

impl Spectrum {
    pub fn new(similarity: &Similarity) -> Result<Self> {
        // faer's tests of convergence suit entries near 1.
        let scale = similarity.matrix.diagonal().max().max(f64::MIN_POSITIVE);
        let (matrix, len) = (&similarity.matrix / scale, similarity.matrix.nrows());
        let (mut values, mut vectors) = (Diag::<f64>::zeros(len), Mat::zeros(len, len));
        let scratch =
            self_adjoint_evd_scratch::<f64>(len, ComputeEigenvectors::Yes, Par::Seq, Default::default());
        self_adjoint_evd(
            MatRef::from_column_major_slice(matrix.as_slice(), len, len),
            values.as_mut(),
            Some(vectors.as_mut()),
            Par::Seq,
            MemStack::new(&mut MemBuffer::new(scratch)),
            Default::default(),
        )
        .map_err(|_| Error::Shape("the similarity matrix's eigenvalues did not converge"))?;

        let (least, greatest) = (values[0], values[len - 1]);
        if least < -Similarity::ROUNDING * greatest {
            return Err(Error::Indefinite);
        }
        // A negative eigenvalue is rounding error, and so is a positive one of like size.
        let noise = (len.max(8) as f64 * f64::EPSILON * greatest).max(-4.0 * least);
        let first = (0..len).take_while(|&i| values[i] <= noise).count();
        Ok(Self {
            values: (first..len).map(|i| values[i] * scale).collect(),
            vectors: DMatrix::from_fn(len, len - first, |row, column| vectors[(row, first + column)]),
        })
    }
}
