//! Values on a regular grid over [0, 100]ᴰ, joined by a Catmull–Rom spline.

pub(super) const SIDE: f64 = 100.0;

/// The 4ᴰ numbers that define one cell's polynomial, first axis fastest. 2-D uses the first 16.
pub(super) type Stencil = [f64; 64];

/// The grid has one more node beyond each face, so that cells at the edge are like any other.
pub(super) struct Surface<const D: usize> {
    /// Nodes per axis inside the box.
    nodes: usize,
    values: Vec<f64>,
}

impl<const D: usize> Surface<D> {
    pub const STENCIL: usize = 4usize.pow(D as u32);

    pub fn sample(nodes: usize, function: impl Fn([f64; D]) -> f64) -> Self {
        let mut surface = Self { nodes, values: Vec::new() };
        let spacing = surface.spacing();
        let position = |index: usize| (index as f64 - 1.0) * spacing;
        surface.values = lattice(nodes + 2).map(|node| function(node.map(position))).collect();
        surface
    }

    pub fn spacing(&self) -> f64 {
        SIDE / (self.nodes - 1) as f64
    }

    /// Scales the values so that the highest node has `height`.
    pub fn scale_to(&mut self, height: f64) {
        let highest = self.highest_node();
        self.values.iter_mut().for_each(|value| *value = *value / highest * height);
    }

    pub fn add(&mut self, other: &Self, weight: f64) {
        self.values.iter_mut().zip(&other.values).for_each(|(value, other)| *value += weight * other);
    }

    /// The highest value at a node inside the box.
    pub fn highest_node(&self) -> f64 {
        lattice(self.nodes).map(|node| self.at(node, [1; D])).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The largest difference between two neighbouring nodes.
    pub fn largest_step(&self) -> f64 {
        let width = self.nodes + 2;
        let along = |stride: usize| {
            let pairs =
                self.values.chunks(stride * width).flat_map(|block| block.iter().zip(&block[stride..]));
            pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
        };
        (0..D as u32).map(|axis| along(width.pow(axis))).fold(0.0, f64::max)
    }

    /// The cells with a corner at or above `level`.
    pub fn cells_reaching(&self, level: f64) -> impl Iterator<Item = [usize; D]> {
        let corners: Vec<_> = lattice::<D>(2).map(|corner| self.index(corner.map(|i| i + 1))).collect();
        lattice(self.nodes - 1).filter(move |&cell| {
            let first = self.index(cell);
            corners.iter().any(|corner| self.values[first + corner] >= level)
        })
    }

    pub fn stencil(&self, cell: [usize; D]) -> Stencil {
        let mut stencil = [0.0; 64];
        for (value, offset) in stencil.iter_mut().zip(lattice(4)) {
            *value = self.at(cell, offset);
        }
        stencil
    }

    /// The spline at a point of the box.
    pub fn value(&self, point: &[f64]) -> f64 {
        let position: [f64; D] = std::array::from_fn(|axis| point[axis] / self.spacing());
        let cell = position.map(|x| (x as usize).min(self.nodes - 2));
        let mut stencil = self.stencil(cell);
        for axis in 0..D {
            let t = position[axis] - cell[axis] as f64;
            for line in 0..Self::STENCIL >> (2 * (axis + 1)) {
                let [a, b, c, d] = std::array::from_fn(|i| stencil[4 * line + i]);
                let cubic = 3.0 * (b - c) + d - a;
                stencil[line] = b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * cubic));
            }
        }
        stencil[0]
    }

    fn at(&self, node: [usize; D], offset: [usize; D]) -> f64 {
        self.values[self.index(node) + self.index(offset)]
    }

    fn index(&self, node: [usize; D]) -> usize {
        node.iter().rev().fold(0, |index, i| index * (self.nodes + 2) + i)
    }
}

/// Every index in {0, …, width − 1}ᴰ, first axis fastest.
pub(super) fn lattice<const D: usize>(width: usize) -> impl Iterator<Item = [usize; D]> {
    let mut next = [0; D];
    (0..width.pow(D as u32)).map(move |_| {
        let current = next;
        for digit in &mut next {
            *digit += 1;
            if *digit < width {
                break;
            }
            *digit = 0;
        }
        current
    })
}
