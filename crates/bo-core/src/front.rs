//! Pareto fronts and the volume that they dominate. Every coordinate is a loss: lower is better.

use crate::Points;

/// The indices, in order, of the `losses` that no other beats: none is as good in every coordinate and better in one.
pub fn non_dominated(losses: &Points) -> Vec<usize> {
    let mut order: Vec<usize> = (0..losses.len()).collect();
    order.sort_by(|&a, &b| losses[a].partial_cmp(&losses[b]).unwrap_or(std::cmp::Ordering::Equal));
    // In this order a point can only be beaten by an earlier one, and in two dimensions only by the last that was kept.
    let looks_back = if losses.dim() <= 2 { 1 } else { usize::MAX };
    let mut front: Vec<usize> = Vec::new();
    for i in order {
        let beats =
            |&j: &usize| losses[j] != losses[i] && losses[j].iter().zip(&losses[i]).all(|(a, b)| a <= b);
        if !front.iter().rev().take(looks_back).any(beats) {
            front.push(i);
        }
    }
    front.sort_unstable();
    front
}

/// The volume of the points that some of the `losses` beat, and that beat `reference`.
pub fn hypervolume(losses: &Points, reference: &[f64]) -> f64 {
    let cells = Cells::new(losses, reference);
    let side = |k: usize, low: usize, high: usize| cells.knots[k][high] - cells.knots[k][low];
    // Each cell ends where the front begins along the first axis. From there on, its column is dominated.
    let column = |cell: &[(usize, usize)]| {
        let height = side(0, cell[0].1, cells.knots[0].len() - 1);
        (1..cell.len()).map(|k| side(k, cell[k].0, cell[k].1)).product::<f64>() * height
    };
    cells.iter().filter(|cell| cell[0].1 < cells.knots[0].len() - 1).map(column).sum()
}

/// Disjoint boxes that make up the points which beat a reference point, and which no point of a front beats.
///
/// There is one for each local upper bound of the front (Lacour, Klamroth and Fonseca, 2017).
#[derive(Debug, Clone)]
pub struct Cells {
    /// For each axis, in order: minus infinity, the front's coordinates and the reference point's.
    pub knots: Vec<Vec<f64>>,
    /// Cell by cell, and axis by axis, the places among the knots of the lower and the upper side.
    sides: Vec<(usize, usize)>,
}

impl Cells {
    /// The cells below the front of `losses`. Those that do not beat `reference` on every axis are ignored.
    pub fn new(losses: &Points, reference: &[f64]) -> Self {
        let dim = reference.len();
        let is_inside = |&i: &usize| losses[i].iter().zip(reference).all(|(loss, limit)| loss < limit);
        let mut front: Vec<&[f64]> =
            non_dominated(losses).into_iter().filter(is_inside).map(|i| &losses[i]).collect();
        front.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        front.dedup();

        // Ranks stand in for the coordinates, which breaks ties. The last `dim` rows are the reference point's walls.
        let count = front.len();
        let mut ranks = vec![0; (count + dim) * dim];
        let mut knots = Vec::new();
        for k in 0..dim {
            let mut order: Vec<usize> = (0..count).collect();
            order.sort_by(|&a, &b| (front[a][k] + 0.0).total_cmp(&(front[b][k] + 0.0)));
            order.iter().zip(1..).for_each(|(&i, rank)| ranks[i * dim + k] = rank);
            ranks[(count + k) * dim + k] = count + 1;
            let coordinates = order.iter().map(|&i| front[i][k]);
            knots.push([f64::NEG_INFINITY].into_iter().chain(coordinates).chain([reference[k]]).collect());
        }

        let rank = |point: usize, k: usize| ranks[point * dim + k];
        let mut sides = Vec::new();
        for bound in upper_bounds(count, dim, rank).chunks(dim) {
            let lower = |k: usize| bound[..k].iter().map(|&point| rank(point, k)).max().unwrap_or(0);
            sides.extend((0..dim).map(|k| (lower(k), rank(bound[k], k))));
        }
        Self { knots, sides }
    }

    /// Each cell: for each axis, the places among its [`knots`](Self::knots) of the lower and the upper side.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[(usize, usize)]> {
        self.sides.chunks(self.knots.len())
    }
}

/// The local upper bounds, each as the `dim` points that set its coordinates. The points are sorted on the first axis.
fn upper_bounds(count: usize, dim: usize, rank: impl Fn(usize, usize) -> usize) -> Vec<usize> {
    let mut settled = Vec::new();
    let mut open: Vec<usize> = (count..count + dim).collect();
    for point in 0..count {
        let mut next = Vec::with_capacity(open.len() + dim * dim);
        for bound in open.chunks(dim) {
            if (0..dim).any(|k| rank(point, k) > rank(bound[k], k)) {
                next.extend(bound);
                continue;
            }
            for k in 0..dim {
                if (0..dim).all(|j| j == k || rank(bound[j], k) < rank(point, k)) {
                    // No later point is below this one on the first axis.
                    let list = if k == 0 { &mut settled } else { &mut next };
                    list.extend((0..dim).map(|j| if j == k { point } else { bound[j] }));
                }
            }
        }
        open = next;
    }
    settled.extend(open);
    settled
}
