//! The box that a model of the whole space covers: the bounds, and the rows beyond them.

use crate::frame::Frame;
use crate::order::quantile;
use crate::{History, Outcome, Points, Space};

/// A row that lies this many times further out than the bulk of the rows is wide says nothing about them.
const REACH: f64 = 30.0;

/// The places of the finished trials that a model should see.
pub(super) fn relevant_trials(space: &Space, history: &History) -> Vec<usize> {
    let is_finished = |&trial: &usize| history.trials[trial].outcome != Outcome::Pending;
    let mut trials: Vec<usize> = (0..history.len()).filter(is_finished).collect();
    let mut is_beyond = vec![false; space.dim()];
    for point in history.points() {
        is_beyond.iter_mut().zip(point).for_each(|(is_beyond, u)| *is_beyond |= !(0.0..=1.0).contains(u));
    }
    for j in (0..space.dim()).filter(|&j| is_beyond[j]) {
        let mut column: Vec<f64> = trials.iter().map(|&trial| history.trials[trial].point[j]).collect();
        if column.is_empty() {
            break;
        }
        let low = quantile(&mut column, 0.25).clamp(-1e15, 0.0);
        let high = quantile(&mut column, 0.75).clamp(1.0, 1e15);
        let reach = low - REACH * (high - low)..=high + REACH * (high - low);
        trials.retain(|&trial| reach.contains(&history.trials[trial].point[j]));
    }
    trials
}

/// Coordinates in which the space and the `observed` features lie about 1 from the origin.
pub(super) fn frame(space: &Space, observed: &Points) -> Frame {
    let features = space.features();
    // A fixed parameter has no range of its own.
    let mut ends: Vec<(f64, f64)> =
        (0..space.dim()).map(|j| if space.levels(j) == Some(1) { (0.5, 0.5) } else { (0.0, 1.0) }).collect();
    for point in observed {
        ends.iter_mut().zip(point).for_each(|((low, high), &x)| (*low, *high) = (low.min(x), high.max(x)));
    }
    let radius = (space.dim() as f64 / 12.0).sqrt();
    let axis = |(&(low, high), &is_label): (&(f64, f64), &bool)| match high - low {
        width if is_label || width < 1e-12 => (0.5, 1.0),
        width => (low.midpoint(high), radius * width),
    };
    let (mut centre, mut scales): (Vec<_>, Vec<_>) = ends.iter().zip(features.labels()).map(axis).unzip();
    // Descriptors come centred and scaled.
    centre.resize(features.dim(), 0.0);
    scales.resize(features.dim(), 1.0);
    Frame::scaled(centre, scales)
}
