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

    /// Its part from `low` to `high` along one of its axes.
    pub fn cut(mut self, axis: usize, low: f64, high: f64) -> Self {
        let (from, to) = self.bounds[axis];
        self.bounds[axis] = (from.clamp(low, high), to.clamp(low, high));
        Self { is_whole: false, ..self }
    }
}
