//! Series as shapes.

use super::canvas::{Canvas, INK, Point, Rect, polyline};
use super::scale::Scale;
use super::style::Style;
use crate::Series;
use crate::plot::{X, Y};
use crate::series::{Datum, Mark, Spread};
use std::collections::HashSet;

/// A panel's map from data to pixels.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub area: Rect,
    pub scales: [Scale; 2],
}

impl Frame {
    pub fn at(&self, point: [f64; 2]) -> Point {
        self.area.at([X, Y].map(|axis| self.scales[axis].share(point[axis])))
    }

    fn contains(&self, point: Point) -> bool {
        [X, Y].iter().all(|&i| (-0.5..self.area.size[i] + 0.5).contains(&(point[i] - self.area.origin[i])))
    }
}

/// Draws one series.
pub(super) struct Pen<'a> {
    pub frame: Frame,
    pub series: &'a Series,
    pub style: Style,
    /// Which of how many places side by side in a category is this series'.
    pub slot: (usize, usize),
}

impl Pen<'_> {
    pub fn band(&self, canvas: &mut Canvas) {
        if self.series.is_line() {
            let outlines = self.runs(|datum| !(datum.low.is_nan() || datum.high.is_nan())).map(|run| {
                let lower = self.trace(run, |datum| datum.low);
                polyline(self.trace(run, |datum| datum.high).into_iter().chain(lower.into_iter().rev())) + "z"
            });
            canvas.path(&outlines.collect::<String>(), &self.style.band());
        }
    }

    /// Everything that ends at the panel's edge.
    pub fn shapes(&self, canvas: &mut Canvas) {
        match &self.series.mark {
            Mark::Line | Mark::Steps => {
                let lines = self.runs(has_value).map(|run| polyline(self.trace(run, |datum| datum.value)));
                canvas.path(&lines.collect::<String>(), &self.style.line());
            }
            Mark::Points => {
                let faint = if self.series.data.len() > 30 && self.slot.1 == 1 {
                    r#" stroke-opacity=".45""#
                } else {
                    ""
                };
                canvas.path(&self.error_bars(), &(self.style.stroke(1.3) + faint));
            }
            Mark::Bars => {
                let bars =
                    self.runs(has_value).flatten().map(|datum| self.block(datum, 0.0, datum.value, 56.0));
                canvas.path(&bars.collect::<String>(), &self.style.bar());
                canvas.path(&self.error_bars(), &format!(r#"stroke="{INK}""#));
            }
            Mark::Boxes(spreads) => self.boxes(canvas, spreads),
        }
    }

    /// Symbols, which are whole even on the panel's edge.
    pub fn symbols(&self, canvas: &mut Canvas) {
        let centre = |datum: &Datum| self.at(datum.position, datum.value, 0.0);
        let (points, radius): (Vec<_>, _) = match &self.series.mark {
            Mark::Points => {
                let room = self.frame.area.size[X] * self.frame.area.size[Y] / self.series.data.len() as f64;
                (self.runs(has_value).flatten().map(centre).collect(), (room.sqrt() / 14.0).clamp(1.6, 3.2))
            }
            Mark::Boxes(spreads) => {
                let boxes = self.series.data.iter().zip(spreads);
                let outliers =
                    boxes.flat_map(|(d, s)| s.outliers.iter().map(|&v| self.at(d.position, v, 0.0)));
                (outliers.collect(), 1.5)
            }
            // A value with no neighbour makes no line.
            Mark::Line | Mark::Steps => {
                (self.runs(has_value).filter(|run| run.len() == 1).flatten().map(centre).collect(), 2.2)
            }
            Mark::Bars => return,
        };
        let mut seen = HashSet::new();
        let shown =
            points.into_iter().filter(|&p| self.frame.contains(p) && seen.insert(p.map(|x| x as i64)));
        canvas.path(
            &shown.map(|point| self.style.symbol(point, radius)).collect::<String>(),
            &self.style.point(),
        );
    }

    fn boxes(&self, canvas: &mut Canvas, spreads: &[Spread]) {
        const WIDEST: f64 = 36.0;
        let (mut boxes, mut whiskers, mut medians) = (String::new(), String::new(), String::new());
        for (datum, &Spread { quartiles: [lower, upper], .. }) in self.series.data.iter().zip(spreads) {
            boxes += &self.block(datum, lower, upper, WIDEST);
            for ends in [[datum.low, lower], [upper, datum.high]] {
                whiskers += &polyline(ends.map(|value| self.at(datum.position, value, 0.0)));
            }
            let half = self.half_width(WIDEST);
            medians += &polyline([-half, half].map(|side| self.at(datum.position, datum.value, side)));
        }
        canvas.path(&boxes, &self.style.quartile_box());
        canvas.path(&whiskers, &self.style.stroke(1.0));
        canvas.path(&medians, &self.style.stroke(2.2));
    }

    fn error_bars(&self) -> String {
        let data = self.runs(|datum| !(datum.low.is_nan() || datum.high.is_nan())).flatten();
        let mut seen = HashSet::new();
        let bars = data.map(|datum| [datum.low, datum.high].map(|end| self.at(datum.position, end, 0.0)));
        bars.filter(|ends| seen.insert(ends.map(|end| end.map(|x| x as i64)))).map(polyline).collect()
    }

    fn block(&self, datum: &Datum, from: f64, to: f64, widest: f64) -> String {
        let half = self.half_width(widest);
        let corners = [(from, -half), (to, -half), (to, half), (from, half)];
        polyline(corners.map(|(value, side)| self.at(datum.position, value, side))) + "z"
    }

    fn half_width(&self, widest: f64) -> f64 {
        (0.43 * self.slot_width()).min(widest / 2.0)
    }

    fn slot_width(&self) -> f64 {
        let axis = usize::from(self.series.horizontal);
        let Scale { start, end, .. } = self.frame.scales[axis];
        let pitch = self.frame.area.size[axis] / (end - start).abs().max(1.0);
        let widest = if self.series.mark == Mark::Points { 10.0 } else { 64.0 };
        (0.8 * pitch / self.slot.1 as f64).min(widest)
    }

    /// The pixel for a value at a position, moved `side` pixels from the middle of the series' slot.
    fn at(&self, position: f64, value: f64, side: f64) -> Point {
        let mut point =
            self.frame.at(if self.series.horizontal { [value, position] } else { [position, value] });
        let (slot, slots) = self.slot;
        point[usize::from(self.series.horizontal)] +=
            side + (slot as f64 - (slots - 1) as f64 / 2.0) * self.slot_width();
        point
    }

    /// The stretches of consecutive data that can be drawn.
    fn runs(&self, is_usable: fn(&Datum) -> bool) -> impl Iterator<Item = &[Datum]> {
        self.series
            .data
            .split(move |d| !(d.position.is_finite() && is_usable(d)))
            .filter(|run| !run.is_empty())
    }

    fn trace(&self, run: &[Datum], value: fn(&Datum) -> f64) -> Vec<Point> {
        let mut points: Vec<Point> = Vec::new();
        for point in run.iter().map(|datum| self.at(datum.position, value(datum), 0.0)) {
            if let (Mark::Steps, Some(&[_, held])) = (&self.series.mark, points.last()) {
                points.push([point[X], held]);
            }
            points.push(point);
        }
        simplify(&points)
    }
}

fn has_value(datum: &Datum) -> bool {
    datum.value.is_finite()
}

/// Drops points that change nothing to the eye, so that a file's size does not grow with a line's length.
fn simplify(points: &[Point]) -> Vec<Point> {
    let mut kept: Vec<Point> = Vec::new();
    for column in points.chunk_by(|a, b| a[X].floor() == b[X].floor()) {
        let by_height = |&a: &usize, &b: &usize| column[a][Y].total_cmp(&column[b][Y]);
        let (lowest, highest) = ((0..column.len()).min_by(by_height), (0..column.len()).max_by(by_height));
        let mut picks = [0, lowest.unwrap_or(0), highest.unwrap_or(0), column.len() - 1];
        picks.sort_unstable();
        for point in picks.map(|i| column[i]) {
            match kept[..] {
                [.., last] if last == point => continue,
                [.., a, b] if a[Y] == b[Y] && b[Y] == point[Y] && a[X] <= b[X] && b[X] <= point[X] => {
                    kept.truncate(kept.len() - 1);
                }
                _ => {}
            }
            kept.push(point);
        }
    }
    kept
}
