//! The legend above a figure's panels.

use super::canvas::{Anchor, Canvas, Font, Point, Rect, polyline};
use super::style::Styles;
use crate::series::Mark;
use crate::{Figure, Series, text};
use std::collections::HashMap;

const SWATCH: f64 = 22.0;
const ROW: f64 = 18.0;
const GAP: f64 = 18.0;

/// A name with one series of each kind of mark that bears it. A reference line has no series.
struct Entry<'a> {
    name: &'a str,
    series: Vec<&'a Series>,
}

/// Draws the legend in rows no wider than `room`, and returns its height.
pub(super) fn draw(
    canvas: &mut Canvas,
    figure: &Figure,
    styles: &Styles,
    [left, top]: Point,
    room: f64,
) -> f64 {
    let entries = entries(figure, styles);
    let label = |entry: &Entry| text::shorten(entry.name, Font::LABEL.size, room - SWATCH - 6.0);
    let width = |entry: &Entry| SWATCH + 6.0 + text::width(&label(entry), Font::LABEL.size) + GAP;
    // Entries that need several rows line up in columns.
    let is_one_row = entries.iter().map(width).sum::<f64>() <= room + GAP;
    let column = if is_one_row { 0.0 } else { entries.iter().map(width).fold(0.0, f64::max) };
    let (mut x, mut y) = (0.0, 0.0);
    for entry in &entries {
        if x > 0.0 && x + width(entry).max(column) > room + GAP + 1e-6 {
            (x, y) = (0.0, y + ROW);
        }
        let area = Rect { origin: [left + x, top + y + 3.0], size: [SWATCH, 10.0] };
        swatch(canvas, entry, styles, area);
        let [end, middle] = area.at([1.0, 0.5]);
        canvas.text([end + 6.0, middle], &label(entry), "", Font::LABEL.anchored(Anchor::Start));
        x += width(entry).max(column);
    }
    if entries.is_empty() { 0.0 } else { y + ROW + 6.0 }
}

fn entries<'a>(figure: &'a Figure, styles: &Styles<'a>) -> Vec<Entry<'a>> {
    let (mut entries, mut places) = (Vec::new(), HashMap::new());
    for series in figure.plots.iter().flat_map(|plot| &plot.series).filter(|series| !series.name.is_empty()) {
        let place = *places.entry(&series.name).or_insert(entries.len());
        if place == entries.len() {
            entries.push(Entry { name: &series.name, series: Vec::new() });
        }
        let kind = |series: &Series| std::mem::discriminant(&series.mark);
        if entries[place].series.iter().all(|known| kind(known) != kind(series)) {
            entries[place].series.push(series);
        }
    }
    entries.extend(styles.references.iter().map(|name| Entry { name, series: Vec::new() }));
    entries
}

fn swatch(canvas: &mut Canvas, entry: &Entry, styles: &Styles, area: Rect) {
    let line = polyline([area.at([0.0, 0.5]), area.at([1.0, 0.5])]);
    let block = Rect::between(area.at([0.25, 0.0]), area.at([0.9, 1.0]));
    if entry.series.is_empty() {
        canvas.path(&line, &styles.reference(entry.name));
    }
    for series in &entry.series {
        let (style, has_interval) = (styles.of(series), series.data.iter().any(|datum| !datum.low.is_nan()));
        match series.mark {
            Mark::Line | Mark::Steps => {
                if has_interval {
                    canvas.rect(area, &style.band());
                }
                canvas.path(&line, &style.line());
            }
            Mark::Points => {
                if has_interval && series.horizontal {
                    canvas.path(&line, &style.stroke(1.3));
                }
                canvas.path(&style.symbol(area.at([0.5; 2]), 3.2), &style.point());
            }
            Mark::Bars => canvas.rect(block, &style.bar()),
            Mark::Boxes(_) => canvas.rect(block, &style.quartile_box()),
        }
    }
}
