//! One axis of a panel: its scale, ticks and label, and the room that they take.

use super::canvas::{Anchor, Canvas, Font, Rect, height, polyline};
use super::scale::{Coverage, Scale};
use super::ticks::{self, Tick};
use crate::plot::{Axis, X};
use crate::text;

/// The distance from the panel's edge to its tick labels.
const INSET: f64 = 7.0;
/// The most room that a category's name gets.
const NAME_WIDTH: f64 = 300.0;

pub(super) struct Ruler {
    pub scale: Scale,
    pub ticks: Vec<Tick>,
    pub label: Vec<String>,
    pub shows_ticks: bool,
    /// How far from the panel the label ends, so that the labels of a row or a column can line up.
    pub label_depth: f64,
    pub is_categorical: bool,
    axis: usize,
    length: f64,
    names: Names,
}

/// How tick labels are set.
#[derive(Clone, Copy, PartialEq)]
enum Names {
    Level,
    /// In lines of this width.
    Wrapped(f64),
    Slanted,
}

impl Ruler {
    pub fn new(spec: &Axis, coverage: &Coverage, axis: usize, length: f64) -> Self {
        let count = spec.categories.len();
        let scale = if count > 0 { Scale::categories(count, axis) } else { Scale::fit(spec, coverage) };
        let (ticks, names) = match count {
            0 => (ticks::choose(&scale, axis, length), Names::Level),
            _ => name_ticks(&spec.categories, &scale, axis, length / count as f64),
        };
        let label = Font::LABEL.wrap(&spec.label, length + 10.0);
        Self {
            scale,
            ticks,
            label,
            shows_ticks: true,
            label_depth: 0.0,
            is_categorical: count > 0,
            axis,
            length,
            names,
        }
    }

    /// The room taken below or to the left of the panel.
    pub fn depth(&self) -> f64 {
        self.tick_depth() + if self.label.is_empty() { 0.0 } else { height(&self.label) + 5.0 }
    }

    /// How far tick labels of an x axis stick out to the left and to the right.
    pub fn overhang(&self) -> [f64; 2] {
        let reach = |tick: &Tick| match self.names {
            Names::Level => [tick.width() / 2.0; 2],
            Names::Wrapped(_) => [0.0; 2],
            Names::Slanted => [0.71 * tick.width() + 4.0, 4.0],
        };
        self.ticks.iter().filter(|_| self.shows_ticks).fold([0.0; 2], |[left, right], tick| {
            let (at, [before, after]) = (tick.share * self.length, reach(tick));
            [left.max(before - at), right.max(at + after - self.length)]
        })
    }

    fn tick_depth(&self) -> f64 {
        let depth = |tick: &Tick| match self.names {
            Names::Level if self.axis == X => 12.0,
            Names::Level => tick.width(),
            Names::Wrapped(room) => height(&Font::SMALL.wrap(&tick.label, room)) - 3.0,
            Names::Slanted => 0.71 * tick.width() + 8.0,
        };
        INSET + self.ticks.iter().filter(|_| self.shows_ticks).map(depth).fold(0.0, f64::max)
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let outside = |share: f64, distance: f64| match self.axis {
            X => [area.at([share, 0.0])[0], area.at([0.0; 2])[1] + distance],
            _ => [area.origin[0] - distance, area.at([0.0, share])[1]],
        };
        let marks = self.ticks.iter().map(|tick| polyline([0.0, 3.5].map(|d| outside(tick.share, d))));
        let line = polyline([0.0, 1.0].map(|share| outside(share, 0.0)));
        canvas.path(&(line + &marks.collect::<String>()), r##"stroke="#555" stroke-width=".8""##);

        let (level, ending) = (Font::SMALL, Font::SMALL.anchored(Anchor::End));
        for Tick { share, label, power } in self.ticks.iter().filter(|_| self.shows_ticks) {
            match self.names {
                Names::Level if self.axis == X => {
                    canvas.text(outside(*share, INSET + 6.0), label, power, level)
                }
                Names::Level => canvas.text(outside(*share, INSET), label, power, ending),
                Names::Wrapped(room) => {
                    canvas.lines(outside(*share, INSET - 1.5), &level.wrap(label, room), level)
                }
                Names::Slanted => {
                    canvas.text(outside(*share, INSET + 1.0), label, power, ending.turned(-45.0))
                }
            }
        }
        match self.axis {
            X => canvas.lines(outside(0.5, self.label_depth - height(&self.label)), &self.label, Font::LABEL),
            _ => canvas.lines(outside(0.5, self.label_depth), &self.label, Font::LABEL.turned(-90.0)),
        }
    }
}

/// Ticks for categories that lie `pitch` pixels apart. Names are wrapped, slanted or thinned out to fit.
fn name_ticks(names: &[String], scale: &Scale, axis: usize, pitch: f64) -> (Vec<Tick>, Names) {
    let room = pitch - 6.0;
    let fits = |name: &String| Font::SMALL.wrap(name, room).iter().all(|line| !line.contains('…'));
    let (style, needed) = match axis {
        X if names.iter().all(fits) => (Names::Wrapped(room), 0.0),
        X => (Names::Slanted, 16.0),
        _ => (Names::Level, 12.0),
    };
    let longest = if style == Names::Wrapped(room) { f64::INFINITY } else { NAME_WIDTH };
    let shown = names.iter().enumerate().step_by(((needed / pitch).ceil() as usize).max(1));
    let tick = |(i, name): (usize, &String)| {
        Tick::new(scale.share(i as f64), text::shorten(name, Font::SMALL.size, longest))
    };
    (shown.map(tick).collect(), style)
}
