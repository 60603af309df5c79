use crate::Points;
use nalgebra::DMatrix;

/// Coordinates z in which a model or a search works: a point of the unit cube is `origin` + A z.
#[derive(Debug, Clone)]
pub(crate) struct Frame {
    origin: Vec<f64>,
    axes: Axes,
}

#[derive(Debug, Clone)]
enum Axes {
    /// The diagonal of A.
    Scaled(Vec<f64>),
    Turned {
        forward: DMatrix<f64>,
        inverse: DMatrix<f64>,
    },
}

impl Frame {
    pub fn scaled(origin: Vec<f64>, scales: Vec<f64>) -> Self {
        Self { origin, axes: Axes::Scaled(scales) }
    }

    /// The cube itself, seen from its centre.
    pub fn centred(dim: usize) -> Self {
        Self::scaled(vec![0.5; dim], vec![1.0; dim])
    }

    pub fn turned(origin: Vec<f64>, forward: DMatrix<f64>, inverse: DMatrix<f64>) -> Self {
        Self { origin, axes: Axes::Turned { forward, inverse } }
    }

    /// The frame whose coordinates are `map` times this one's. `unmap` is the inverse of `map`.
    pub fn followed_by(&self, map: &DMatrix<f64>, unmap: &DMatrix<f64>) -> Self {
        let (forward, inverse) = match &self.axes {
            Axes::Scaled(scales) => (
                unmap.map_with_location(|i, _, x| scales[i] * x),
                map.map_with_location(|_, j, x| x / scales[j]),
            ),
            Axes::Turned { forward, inverse } => (forward * unmap, map * inverse),
        };
        Self::turned(self.origin.clone(), forward, inverse)
    }

    /// The frame whose coordinates are this one's, each times its factor.
    pub fn stretched(&self, factors: &[f64]) -> Self {
        match &self.axes {
            Axes::Scaled(scales) => {
                Self::scaled(self.origin.clone(), scales.iter().zip(factors).map(|(s, f)| s / f).collect())
            }
            Axes::Turned { forward, inverse } => Self::turned(
                self.origin.clone(),
                forward.map_with_location(|_, j, x| x / factors[j]),
                inverse.map_with_location(|i, _, x| factors[i] * x),
            ),
        }
    }

    /// The coordinates of a point of the cube.
    pub fn enter(&self, point: &[f64]) -> Vec<f64> {
        let offsets = point.iter().zip(&self.origin).map(|(x, origin)| x - origin);
        match &self.axes {
            Axes::Scaled(scales) => offsets.zip(scales).map(|(offset, scale)| offset / scale).collect(),
            Axes::Turned { inverse, .. } => product(inverse, offsets, vec![0.0; point.len()]),
        }
    }

    pub fn enter_all(&self, points: &Points) -> Points {
        let mut entered = points.clone();
        for point in entered.iter_mut() {
            match &self.axes {
                Axes::Scaled(scales) => {
                    point
                        .iter_mut()
                        .zip(&self.origin)
                        .zip(scales)
                        .for_each(|((x, o), scale)| *x = (*x - o) / scale);
                }
                Axes::Turned { .. } => point.copy_from_slice(&self.enter(point)),
            }
        }
        entered
    }

    /// Replaces coordinates by the point that they stand for.
    pub fn leave(&self, z: &mut [f64]) {
        match &self.axes {
            Axes::Scaled(scales) => {
                z.iter_mut().zip(&self.origin).zip(scales).for_each(|((z, o), scale)| *z = o + *z * scale)
            }
            Axes::Turned { forward, .. } => {
                z.copy_from_slice(&product(forward, z.iter().copied(), self.origin.clone()))
            }
        }
    }

    /// Replaces a gradient by the cube's coordinates with the one by this frame's.
    pub fn enter_gradient(&self, gradient: &mut [f64]) {
        match &self.axes {
            Axes::Scaled(scales) => gradient.iter_mut().zip(scales).for_each(|(g, scale)| *g *= scale),
            Axes::Turned { forward, .. } => transposed_product(forward, gradient),
        }
    }

    /// Replaces a gradient by this frame's coordinates with the one by the cube's.
    pub fn leave_gradient(&self, gradient: &mut [f64]) {
        match &self.axes {
            Axes::Scaled(scales) => gradient.iter_mut().zip(scales).for_each(|(g, scale)| *g /= scale),
            Axes::Turned { inverse, .. } => transposed_product(inverse, gradient),
        }
    }
}

/// `sum` + M v.
fn product(matrix: &DMatrix<f64>, vector: impl Iterator<Item = f64>, mut sum: Vec<f64>) -> Vec<f64> {
    for (column, factor) in matrix.as_slice().chunks(sum.len()).zip(vector) {
        sum.iter_mut().zip(column).for_each(|(sum, entry)| *sum += factor * entry);
    }
    sum
}

fn transposed_product(matrix: &DMatrix<f64>, vector: &mut [f64]) {
    let product = matrix.tr_mul(&nalgebra::DVectorView::from(&*vector));
    vector.copy_from_slice(product.as_slice());
}
