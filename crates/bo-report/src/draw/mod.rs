//! From a figure to SVG: panels are measured, placed on a grid, and drawn.

mod axis;
mod canvas;
mod colors;
mod legend;
mod marks;
mod panel;
mod scale;
mod style;
mod ticks;

use crate::plot::{X, Y};
use crate::{Figure, Plot};
use canvas::{Canvas, Font, Rect, height};
use colors::ColorBar;
use panel::Panel;
use scale::Coverage;
use style::Styles;

const MARGIN: f64 = 8.0;
const GUTTER: f64 = 10.0;

pub(crate) fn figure(figure: &Figure) -> String {
    let (columns, size) = (figure.columns, figure.panel_size.unwrap_or_else(|| natural_size(figure)));
    let mut panels = panels(figure, size);
    let shared_bar = color_bars(&mut panels, size[Y]);
    let (mut canvas, styles) = (Canvas::default(), Styles::new(figure));

    let (mut lefts, mut right) = (Vec::new(), MARGIN - GUTTER);
    for column in 0..columns {
        let members = || panels.iter().skip(column).step_by(columns);
        // A panel's own labels must not seem to belong to its neighbour.
        let has_ticks =
            column > 0 && members().any(|panel| panel.rulers[Y].shows_ticks || panel.bar.is_some());
        let gutter = if has_ticks { 2.0 * GUTTER } else { GUTTER };
        let left = (right + gutter + largest(members().map(Panel::left))).ceil();
        right = left + size[X] + largest(members().map(Panel::right));
        lefts.push(left);
        let depth = largest(members().map(|panel| panel.rulers[Y].depth()));
        panels.iter_mut().skip(column).step_by(columns).for_each(|panel| panel.rulers[Y].label_depth = depth);
    }
    let row_titles: Vec<_> = figure.row_titles.iter().map(|title| Font::TITLE.wrap(title, size[Y])).collect();
    let titles_end = right + largest(row_titles.iter().map(|lines| height(lines) + 5.0));
    let width = titles_end + shared_bar.as_ref().map_or(0.0, ColorBar::width) + MARGIN;

    // The legend starts above the first panel, unless long category names leave it little room there.
    let indent = if lefts[0] < 0.25 * width { lefts[0] } else { MARGIN };
    let mut y =
        MARGIN + legend::draw(&mut canvas, figure, &styles, [indent, MARGIN], width - MARGIN - indent);
    let column_titles: Vec<_> =
        figure.column_titles.iter().map(|title| Font::TITLE.wrap(title, size[X])).collect();
    for (left, lines) in lefts.iter().zip(&column_titles) {
        canvas.lines([left + size[X] / 2.0, y], lines, Font::TITLE);
    }
    y += largest(column_titles.iter().map(|lines| height(lines)));

    let mut middles = Vec::new();
    for (row, members) in panels.chunks_mut(columns).enumerate() {
        let top = (y + largest(members.iter().map(Panel::above))).ceil();
        let depth = largest(members.iter().map(|panel| panel.rulers[X].depth()));
        for (panel, &left) in members.iter_mut().zip(&lefts) {
            panel.rulers[X].label_depth = depth;
            panel.draw(&mut canvas, Rect { origin: [left, top], size }, &styles, shared_bar.as_ref());
        }
        middles.push(top + size[Y] / 2.0);
        if let Some(lines) = row_titles.get(row) {
            canvas.lines([titles_end, middles[row]], lines, Font::TITLE.turned(90.0));
        }
        y = top + size[Y] + depth + MARGIN;
    }
    if let Some(bar) = shared_bar {
        bar.draw(&mut canvas, [titles_end, middles.iter().sum::<f64>() / middles.len() as f64]);
    }
    canvas.finish([width, y])
}

fn largest(lengths: impl Iterator<Item = f64>) -> f64 {
    lengths.fold(0.0, f64::max)
}

/// A panel size that fills a page's width with the grid, and gives each category enough room.
fn natural_size(figure: &Figure) -> [f64; 2] {
    let usual: [f64; 2] = match figure.columns {
        1 => [600.0, 320.0],
        2 => [380.0, 240.0],
        3 => [250.0, 180.0],
        _ => [180.0, 135.0],
    };
    let wanted = |plot: &Plot| {
        let [across, down] = [X, Y].map(|axis| plot.axes[axis].categories.len() as f64);
        let slots = panel::slots(plot).1 as f64;
        let side = usual[X].min(360.0);
        if plot.heatmap.is_some() {
            let cells = |count: f64, widest: f64| {
                if count > 0.0 { (count * widest).min(side.max(14.0 * count)) } else { side }
            };
            [cells(across, 72.0).max(90.0), cells(down, 48.0).max(90.0)]
        } else if plot.diagonal {
            [side; 2]
        } else if down > 0.0 {
            [usual[X] * 0.85, (down * (10.0 * slots + 12.0)).max(60.0)]
        } else {
            [usual[X].max((across * (6.0 * slots + 4.0)).min(880.0 / figure.columns as f64)), usual[Y]]
        }
    };
    [X, Y].map(|axis| largest(figure.plots.iter().map(|plot| wanted(plot)[axis])).min(1e4).round())
}

/// Measures the panels, without the labels that the panel below or to the left already shows.
fn panels(figure: &Figure, size: [f64; 2]) -> Vec<Panel<'_>> {
    let shared = [X, Y].map(|axis| {
        figure.shared[axis].then(|| {
            let mut coverage = Coverage::default();
            figure.plots.iter().for_each(|plot| coverage.add_plot(plot, axis));
            coverage
        })
    });
    let mut panels: Vec<_> = figure.plots.iter().map(|plot| Panel::new(plot, size, &shared)).collect();
    let (count, columns) = (panels.len(), figure.columns);
    for i in 0..count {
        let below = Some(i + columns).filter(|&below| below < count);
        let beside = (i % columns > 0).then(|| i - 1);
        for (axis, neighbour) in [(X, below), (Y, beside)] {
            let Some(j) = neighbour else { continue };
            if figure.plots[i].axes[axis].label == figure.plots[j].axes[axis].label {
                let repeats_ticks = panels[i].rulers[axis].ticks == panels[j].rulers[axis].ticks;
                panels[i].rulers[axis].shows_ticks = !repeats_ticks;
                panels[i].rulers[axis].label.clear();
            }
        }
    }
    panels
}

/// The colour bar that all heat maps share, if they can. Otherwise each panel gets its own.
fn color_bars(panels: &mut [Panel], length: f64) -> Option<ColorBar> {
    let heatmaps: Vec<_> = panels.iter().filter_map(|panel| panel.plot.heatmap.as_ref()).collect();
    let coloring = &heatmaps.first()?.coloring;
    if heatmaps.iter().all(|heatmap| heatmap.coloring == *coloring) {
        return Some(ColorBar::new(coloring, &heatmaps, length));
    }
    for panel in panels {
        panel.bar =
            panel.plot.heatmap.as_ref().map(|heatmap| ColorBar::new(&heatmap.coloring, &[heatmap], length));
    }
    None
}
