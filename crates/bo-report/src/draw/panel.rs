//! One plot, measured and then drawn.

use super::axis::Ruler;
use super::canvas::{Canvas, Font, Rect, height, polyline};
use super::colors::ColorBar;
use super::marks::{Frame, Pen};
use super::scale::Coverage;
use super::style::Styles;
use crate::plot::{X, Y};
use crate::series::Mark;
use crate::{Plot, Series};

pub(super) struct Panel<'a> {
    pub plot: &'a Plot,
    pub rulers: [Ruler; 2],
    /// Its own colour bar, if it cannot share the figure's.
    pub bar: Option<ColorBar>,
    title: Vec<String>,
    note: Vec<String>,
}

impl<'a> Panel<'a> {
    pub fn new(plot: &'a Plot, size: [f64; 2], shared: &[Option<Coverage>; 2]) -> Self {
        let rulers = [X, Y].map(|axis| {
            let mut own = Coverage::default();
            own.add_plot(plot, axis);
            Ruler::new(&plot.axes[axis], shared[axis].as_ref().unwrap_or(&own), axis, size[axis])
        });
        let (title, note) = (Font::TITLE.wrap(&plot.title, size[X]), Font::SMALL.wrap(&plot.note, size[X]));
        Self { plot, rulers, bar: None, title, note }
    }

    pub fn above(&self) -> f64 {
        height(&self.title) + height(&self.note) + 6.0
    }

    pub fn left(&self) -> f64 {
        self.rulers[Y].depth().max(self.rulers[X].overhang()[0])
    }

    pub fn right(&self) -> f64 {
        self.rulers[X].overhang()[1].max(self.bar.as_ref().map_or(0.0, ColorBar::width))
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, styles: &Styles, shared_bar: Option<&ColorBar>) {
        let [middle, top] = area.at([0.5, 1.0]);
        canvas.lines([middle, top - self.above() + 2.0], &self.title, Font::TITLE);
        canvas.lines([middle, top - height(&self.note) - 4.0], &self.note, Font::SMALL);

        let frame = Frame { area, scales: [X, Y].map(|axis| self.rulers[axis].scale) };
        let (slots, count) = slots(self.plot);
        let pens = self.plot.series.iter().zip(slots).map(|(series, slot)| Pen {
            frame,
            series,
            style: styles.of(series),
            slot: slot.map_or((0, 1), |slot| (slot, count)),
        });
        let pens: Vec<_> = pens.collect();
        let background = |canvas: &mut Canvas| match (&self.plot.heatmap, self.bar.as_ref().or(shared_bar)) {
            (Some(heatmap), Some(bar)) => bar.paint(canvas, heatmap, &frame),
            _ => self.grid(canvas, area),
        };
        canvas.clipped(area, 0.0, background);
        for axis in [X, Y] {
            self.rulers[axis].draw(canvas, area);
        }
        canvas.clipped(area, 1.0, |canvas| {
            pens.iter().for_each(|pen| pen.band(canvas));
            self.references(canvas, &frame, styles);
            pens.iter().for_each(|pen| pen.shapes(canvas));
        });
        pens.iter().for_each(|pen| pen.symbols(canvas));
        if let Some(bar) = &self.bar {
            bar.draw(canvas, area.at([1.0, 0.5]));
        }
    }

    /// Faint lines across from the value axis, and stripes behind every other row of a categorical y axis.
    fn grid(&self, canvas: &mut Canvas, area: Rect) {
        let rows = self.plot.axes[Y].categories.len();
        if rows > 2 && area.size[Y] / rows as f64 >= 8.0 {
            for row in (0..rows).step_by(2) {
                let edge = |row: usize| 1.0 - row as f64 / rows as f64;
                let stripe = Rect::between(area.at([0.0, edge(row)]), area.at([1.0, edge(row + 1)]));
                canvas.rect(stripe, r##"fill="#f5f5f5""##);
            }
        }
        let axis = if rows > 0 { X } else { Y };
        let ticks = self.rulers[axis].ticks.iter().filter(|_| !self.rulers[axis].is_categorical);
        let lines = ticks.map(|tick| across(area, axis, tick.share));
        canvas.path(&lines.collect::<String>(), r##"stroke="#e4e4e4" stroke-width=".8""##);
    }

    fn references(&self, canvas: &mut Canvas, frame: &Frame, styles: &Styles) {
        for reference in self.plot.references.iter().filter(|reference| reference.value.is_finite()) {
            let share = frame.scales[reference.axis].share(reference.value);
            canvas.path(&across(frame.area, reference.axis, share), &styles.reference(&reference.label));
        }
        if self.plot.diagonal {
            // With one log axis the diagonal is a curve.
            let scale = frame.scales[X];
            let pieces = if scale.log == frame.scales[Y].log { 1 } else { 100 };
            let points = (0..=pieces).map(|i| {
                let share = f64::from(i) / f64::from(pieces);
                let x = scale.start * (1.0 - share) + scale.end * share;
                frame.at([if scale.log { 10f64.powf(x) } else { x }; 2])
            });
            canvas.path(&polyline(points), &styles.reference(""));
        }
    }
}

fn across(area: Rect, axis: usize, share: f64) -> String {
    polyline([0.0, 1.0].map(|end| area.at(if axis == X { [share, end] } else { [end, share] })))
}

/// Each series' place side by side in a category, if it takes one, and the number of places.
pub(super) fn slots(plot: &Plot) -> (Vec<Option<usize>>, usize) {
    let mut names: Vec<&str> = Vec::new();
    let takes_place = |series: &Series| match series.mark {
        Mark::Points => {
            plot.heatmap.is_none() && !plot.axes[usize::from(series.horizontal)].categories.is_empty()
        }
        _ => !series.is_line(),
    };
    let mut slots = Vec::new();
    for series in &plot.series {
        slots.push(takes_place(series).then(|| {
            names.iter().position(|name| !name.is_empty() && *name == series.name).unwrap_or_else(|| {
                names.push(&series.name);
                names.len() - 1
            })
        }));
    }
    (slots, names.len())
}
