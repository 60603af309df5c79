//! What an axis must cover, and the map from its values to shares of its length.

use crate::plot::{Axis, Plot, X, Y};
use crate::series::Mark;

/// The finite values on one axis.
#[derive(Debug, Clone, Default)]
pub(super) struct Coverage {
    /// Values that get a margin, so that their marks stay clear of the edge.
    padded: Vec<f64>,
    /// Values that may lie right on the edge.
    flush: Vec<f64>,
    /// Whether a datum, not just an interval's end or a bar's foot, is zero or negative.
    non_positive: bool,
    /// Whether some value that is drawn has a fraction.
    fractional: bool,
}

impl Coverage {
    pub fn add_plot(&mut self, plot: &Plot, axis: usize) {
        self.add_axis(plot, axis);
        if plot.diagonal {
            self.add_axis(plot, 1 - axis);
        }
    }

    pub fn add_flush(&mut self, values: impl IntoIterator<Item = f64>) {
        let start = self.flush.len();
        self.flush.extend(values.into_iter().filter(|value| value.is_finite()));
        self.fractional |= self.flush[start..].iter().any(|value| value.fract() != 0.0);
    }

    fn add(&mut self, value: f64, is_datum: bool) {
        if value.is_finite() {
            self.padded.push(value);
            self.non_positive |= is_datum && value <= 0.0;
            self.fractional |= value.fract() != 0.0;
        }
    }

    fn add_axis(&mut self, plot: &Plot, axis: usize) {
        for reference in plot.references.iter().filter(|reference| reference.axis == axis) {
            self.add(reference.value, true);
        }
        if let Some(heatmap) = &plot.heatmap {
            let (first, last) = heatmap.extent[axis];
            self.fractional |= (last - first).abs() + 1.0 != heatmap.shape[axis] as f64;
            let edges = cell_edges(first, last, heatmap.shape[axis], plot.axes[axis].log);
            self.flush.extend(edges.iter().filter(|edge| edge.is_finite()));
        }
        for series in &plot.series {
            let positions = series.data.iter().map(|datum| datum.position);
            if plot.heatmap.is_some() {
                // A margin would open a gap between the heat map and the axes.
                let is_position = series.horizontal == (axis == Y);
                self.add_flush(series.data.iter().map(|d| if is_position { d.position } else { d.value }));
            } else if series.horizontal == (axis == X) {
                for datum in &series.data {
                    self.add(datum.value, true);
                    self.add(datum.low, false);
                    self.add(datum.high, false);
                }
                match &series.mark {
                    Mark::Bars => self.add_flush([0.0]),
                    Mark::Boxes(all) => all.iter().flat_map(|s| &s.outliers).for_each(|&v| self.add(v, true)),
                    _ => {}
                }
            } else if series.is_line() {
                self.non_positive |= positions.clone().any(|position| position <= 0.0);
                self.add_flush(positions);
            } else if series.mark == Mark::Points {
                positions.for_each(|position| self.add(position, true));
            } else {
                self.flush.extend(positions.flat_map(|position| [position - 0.5, position + 0.5]));
            }
        }
    }
}

/// The outer edges of `count` cells, given the centres of the first and the last.
pub(super) fn cell_edges(first: f64, last: f64, count: usize, log: bool) -> [f64; 2] {
    if log && first > 0.0 && last > 0.0 {
        return cell_edges(first.ln(), last.ln(), count, false).map(f64::exp);
    }
    let half = if count > 1 { (last / 2.0 - first / 2.0) / (count - 1) as f64 } else { 0.5 };
    [first - half, last + half]
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Scale {
    /// The values at the axis's two ends; their base-10 logarithms on a log scale.
    pub start: f64,
    pub end: f64,
    pub log: bool,
    /// Whether the start of a log scale stands for data that are zero or negative.
    pub floor: bool,
    /// Whether all data are whole numbers, so that ticks should be too.
    pub whole: bool,
}

impl Scale {
    const MARGIN: f64 = 0.05;

    pub fn categories(count: usize, axis: usize) -> Self {
        let (first, last) = (-0.5, count as f64 - 0.5);
        let (start, end) = if axis == X { (first, last) } else { (last, first) };
        Self { start, end, log: false, floor: false, whole: true }
    }

    pub fn fit(axis: &Axis, coverage: &Coverage) -> Self {
        let log = axis.log && coverage.padded.iter().chain(&coverage.flush).any(|&value| value > 0.0);
        let transform = |value: f64| Some(if log { value.log10() } else { value }).filter(|t| t.is_finite());
        let bounds = |values: &[f64]| {
            let values = values.iter().filter_map(|&value| transform(value));
            values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), t| (low.min(t), high.max(t)))
        };
        let (padded, flush) = (bounds(&coverage.padded), bounds(&coverage.flush));
        let (low, high) = (padded.0.min(flush.0), padded.1.max(flush.1));
        let (mut start, mut end) = (0.0, 1.0);
        if low <= high {
            let margin = Self::MARGIN * high - Self::MARGIN * low;
            (start, end) = (low.min(padded.0 - margin), high.max(padded.1 + margin));
            // Bars stand on their axis.
            if flush.0 == 0.0 && low == 0.0 && !log {
                start = 0.0;
            }
            (start, end) = widened(start, end, log);
        }

        let fixed = axis.range.map_or((None, None), |(low, high)| (transform(low), transform(high)));
        let floor = log && coverage.non_positive;
        if floor {
            start -= 0.1 * (end - start);
        }
        let (start, end) = (fixed.0.unwrap_or(start), fixed.1.unwrap_or(end));
        let (start, end) = widened(start.min(end), start.max(end), log);
        Self { start, end, log, floor: floor && fixed.0.is_none(), whole: !coverage.fractional }
    }

    /// Where a value lies, from 0 at the start to 1 at the end. NaN stays NaN.
    pub fn share(&self, value: f64) -> f64 {
        let value = match value {
            _ if !self.log => value,
            ..=0.0 if self.floor => self.start,
            ..=0.0 => f64::NEG_INFINITY,
            _ => value.log10(),
        };
        // Halving avoids overflow, and renderers cope badly with coordinates far outside the picture.
        ((value / 2.0 - self.start / 2.0) / (self.end / 2.0 - self.start / 2.0)).clamp(-100.0, 100.0)
    }
}

/// Makes a range finite, and wide enough for its ticks to differ.
fn widened(start: f64, end: f64, log: bool) -> (f64, f64) {
    let limit = if log { 400.0 } else { f64::MAX };
    let (start, end) = (start.clamp(-limit, limit), end.clamp(-limit, limit));
    let size = start.abs().max(end.abs()).max(if log { 1.0 } else { 0.0 });
    if end - start > (1e-12 * size).max(1e-305) {
        return (start, end);
    }
    let half = if log || size < 1e-303 { 1.0 } else { 0.1 * size };
    ((start - half).max(-limit), (end + half).min(limit))
}
