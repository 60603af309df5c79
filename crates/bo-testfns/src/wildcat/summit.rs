//! The spline's global maximum, by branch and bound.
//!
//! In Bézier form a polynomial never exceeds its largest control point, and equals the control points at its
//! corners. Halving a patch cuts the slack between those two bounds by four.

use super::surface::{Stencil, Surface, lattice};

/// Well below what `Problem` treats as rounding, and well above the rounding of a value near 100.
const TOLERANCE: f64 = 1e-12;

pub(super) fn locate<const D: usize>(surface: &Surface<D>) -> [f64; D] {
    // Each axis's conversion moves a control point by at most a third of a step, and so enlarges the steps
    // along the other axes by at most a factor of 4/3.
    let overshoot = surface.largest_step() * ((4.0f64 / 3.0).powi(D as i32) - 1.0);
    let highest = surface.highest_node();
    let cells = surface.cells_reaching(highest - overshoot).map(|cell| Patch::new(surface, cell));
    let mut patches: Vec<_> = cells.filter(|patch| patch.ceiling() >= highest).collect();

    // Breadth first, so that the best corner of each round prunes all of the next.
    let mut best = (f64::NEG_INFINITY, [0.0; D]);
    for axis in (0..D).cycle() {
        best = patches.iter().flat_map(Patch::corners).fold(best, |a, b| if b.0 > a.0 { b } else { a });
        patches.retain(|patch| patch.ceiling() > best.0 + TOLERANCE);
        if patches.is_empty() {
            break;
        }
        patches = patches.iter().flat_map(|patch| patch.halves(axis)).collect();
    }
    best.1
}

/// The spline over a box, in Bézier form.
#[derive(Clone)]
struct Patch<const D: usize> {
    controls: Stencil,
    origin: [f64; D],
    size: [f64; D],
}

impl<const D: usize> Patch<D> {
    fn new(surface: &Surface<D>, cell: [usize; D]) -> Self {
        let spacing = surface.spacing();
        let origin = cell.map(|i| i as f64 * spacing);
        let patch = Self { controls: surface.stencil(cell), origin, size: [spacing; D] };
        (0..D).fold(patch, |patch, axis| {
            patch.map_lines(axis, |[a, b, c, d]| [b, b + (c - a) / 6.0, c - (d - b) / 6.0, c])
        })
    }

    fn ceiling(&self) -> f64 {
        self.controls[..Surface::<D>::STENCIL].iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    /// Each corner's value and position.
    fn corners(&self) -> impl Iterator<Item = (f64, [f64; D])> {
        lattice::<D>(2).map(|corner| {
            let index = corner.iter().rev().fold(0, |index, end| 4 * index + 3 * end);
            (self.controls[index], std::array::from_fn(|i| self.origin[i] + corner[i] as f64 * self.size[i]))
        })
    }

    /// De Casteljau's subdivision.
    fn halves(&self, axis: usize) -> [Self; 2] {
        let first_half = |[a, b, c, d]: [f64; 4]| {
            let (ab, bc, cd) = (a.midpoint(b), b.midpoint(c), c.midpoint(d));
            [a, ab, ab.midpoint(bc), ab.midpoint(bc).midpoint(bc.midpoint(cd))]
        };
        let reversed = |[a, b, c, d]: [f64; 4]| [d, c, b, a];
        let mut lower = self.clone();
        lower.size[axis] /= 2.0;
        let mut upper = lower.clone();
        upper.origin[axis] += upper.size[axis];
        [
            lower.map_lines(axis, first_half),
            upper.map_lines(axis, |line| reversed(first_half(reversed(line)))),
        ]
    }

    fn map_lines(mut self, axis: usize, map: impl Fn([f64; 4]) -> [f64; 4]) -> Self {
        let stride = 1 << (2 * axis);
        for start in (0..Surface::<D>::STENCIL).filter(|index| index & (3 * stride) == 0) {
            let line = map(std::array::from_fn(|i| self.controls[start + i * stride]));
            for (i, value) in line.into_iter().enumerate() {
                self.controls[start + i * stride] = value;
            }
        }
        self
    }
}
