use crate::frame::Frame;

/// A box in a frame's coordinates. Its points outside the feasible set stand for the nearest ones inside.
#[derive(Debug, Clone)]
pub(crate) struct Region {
    pub frame: Frame,
    pub bounds: Vec<(f64, f64)>,
    pub(super) is_whole: bool,
}

impl Region {
    pub fn whole(dim: usize) -> Self {
        Self {
            frame: Frame::scaled(vec![0.0; dim], vec![1.0; dim]),
            bounds: vec![(0.0, 1.0); dim],
            is_whole: true,
        }
    }

    pub fn part(frame: Frame, bounds: Vec<(f64, f64)>) -> Self {
        Self { frame, bounds, is_whole: false }
    }

    /// Its part within `reach(j)` of `point` along each of its axes.
    pub fn around(&self, point: &[f64], reach: impl Fn(usize) -> f64) -> Self {
        let centre = self.frame.enter(point);
        let narrowed = |(j, &(low, high)): (usize, &(f64, f64))| {
            ((centre[j] - reach(j)).max(low).min(high), (centre[j] + reach(j)).min(high).max(low))
        };
        let bounds: Vec<_> = self.bounds.iter().enumerate().map(narrowed).collect();
        Self { frame: self.frame.clone(), is_whole: self.is_whole && bounds == self.bounds, bounds }
    }

    /// Its part from `low` to `high` along one of its axes.
    pub fn cut(mut self, axis: usize, low: f64, high: f64) -> Self {
        let (from, to) = self.bounds[axis];
        self.bounds[axis] = (from.clamp(low, high), to.clamp(low, high));
        Self { is_whole: false, ..self }
    }

    /// The same box, with its coordinates multiplied by `factor`.
    pub fn scaled(&self, factor: f64) -> Self {
        let bounds = self.bounds.iter().map(|(low, high)| (factor * low, factor * high));
        Self::part(self.frame.clone(), bounds.collect())
    }
}
