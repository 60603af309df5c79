//! Colours, dashes and symbols, assigned by name across a figure.

use super::canvas::{INK, Point, round};
use crate::{Figure, Series};
use std::collections::{HashMap, HashSet};

/// Okabe and Ito's palette for colour-blind readers, without its yellow, which is faint on white.
const COLORS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444"];
const DASHES: [&str; 4] = ["6 3", "1.5 2.5", "8 3 1.5 3", "12 4"];

pub(super) struct Styles<'a> {
    series: HashMap<&'a str, usize>,
    /// The labels of reference lines, in order.
    pub references: Vec<&'a str>,
    first: usize,
}

impl<'a> Styles<'a> {
    pub fn new(figure: &'a Figure) -> Self {
        let named =
            || figure.plots.iter().flat_map(|plot| &plot.series).filter(|series| !series.name.is_empty());
        let mut series: HashMap<_, _> =
            named().rev().filter_map(|s| Some((s.name.as_str(), s.color?))).collect();
        let taken: HashSet<_> = series.values().copied().collect();
        // Blue is lost on a heat map.
        let first = usize::from(figure.plots.iter().any(|plot| plot.heatmap.is_some()));
        let mut free = (first..).filter(|index| !taken.contains(index));
        for Series { name, .. } in named() {
            series.entry(name).or_insert_with(|| free.next().unwrap_or(0));
        }
        let mut seen = HashSet::from([""]);
        let references =
            figure.plots.iter().flat_map(|plot| &plot.references).filter(|r| r.value.is_finite());
        let references = references.map(|r| r.label.as_str()).filter(|label| seen.insert(label)).collect();
        Self { series, references, first }
    }

    pub fn of(&self, series: &Series) -> Style {
        let index = series.color.or(self.series.get(series.name.as_str()).copied()).unwrap_or(self.first);
        let dash = (index / COLORS.len() + usize::from(series.dashed)).checked_sub(1);
        Style {
            color: COLORS[index % COLORS.len()],
            dash: dash.map(|dash| DASHES[dash % DASHES.len()]),
            symbol: (index % COLORS.len() + index / COLORS.len() + 4 - self.first) % 4,
            hollow: series.hollow,
            pale: index / COLORS.len() % 2 == 1,
        }
    }

    pub fn reference(&self, label: &str) -> String {
        match self.references.iter().position(|known| *known == label) {
            Some(index) => format!(r#"stroke="{INK}" stroke-dasharray="{}""#, DASHES[index % DASHES.len()]),
            None => r##"stroke="#777""##.into(),
        }
    }
}

/// A series' look, as SVG attributes for each kind of mark.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Style {
    color: &'static str,
    dash: Option<&'static str>,
    symbol: usize,
    hollow: bool,
    /// Tells filled shapes apart once the colours repeat.
    pale: bool,
}

impl Style {
    pub fn line(self) -> String {
        let dash = self.dash.map_or(String::new(), |dash| format!(r#" stroke-dasharray="{dash}""#));
        self.stroke(1.6) + &dash
    }

    pub fn stroke(self, width: f64) -> String {
        format!(r#"stroke="{}" stroke-width="{width}""#, self.color)
    }

    pub fn fill(self, opacity: f64) -> String {
        format!(r#"fill="{}" fill-opacity="{opacity}""#, self.color)
    }

    pub fn band(self) -> String {
        self.fill(0.17)
    }

    pub fn bar(self) -> String {
        if self.hollow { self.stroke(1.2) } else { self.fill(if self.pale { 0.45 } else { 0.9 }) }
    }

    pub fn quartile_box(self) -> String {
        format!("{} {}", self.fill(if self.pale { 0.05 } else { 0.3 }), self.stroke(1.0))
    }

    pub fn point(self) -> String {
        if self.hollow {
            format!(r##"fill="#fff" {}"##, self.stroke(1.2))
        } else {
            format!(r##"fill="{}" stroke="#fff" stroke-width="1.4" paint-order="stroke""##, self.color)
        }
    }

    /// Path data for a circle, square, diamond or triangle, each about as large as a circle of this radius.
    pub fn symbol(self, [x, y]: Point, radius: f64) -> String {
        let r = round(radius * [1.0, 0.9, 1.25, 1.2][self.symbol]);
        let (left, top, side) = (round(x - r), round(y - r), 2.0 * r);
        let (x, y) = (round(x), round(y));
        match self.symbol {
            0 => format!("M{left} {y}a{r} {r} 0 1 0 {side} 0a{r} {r} 0 1 0-{side} 0z"),
            1 => format!("M{left} {top}h{side}v{side}h-{side}z"),
            2 => format!("M{x} {top}l{r} {r}-{r} {r}-{r}-{r}z"),
            _ => format!("M{x} {top}l{r} {}h-{side}z", round(1.75 * r)),
        }
    }
}
