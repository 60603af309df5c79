//! Heat maps and their colour bar.

use super::canvas::{Anchor, Canvas, Font, INK, Rect, height, polyline};
use super::marks::Frame;
use super::scale::{Coverage, Scale, cell_edges};
use super::ticks::{self, Tick};
use crate::heatmap::Coloring;
use crate::number::{exponent, fixed};
use crate::plot::{Axis, X, Y};
use crate::{Heatmap, number, text};
use base64::prelude::{BASE64_STANDARD, Engine};

/// More colours would look no smoother, and compress worse. An odd number has a middle one.
const LEVELS: u8 = 101;
/// Up to this many cells are rectangles, which stay sharp in every viewer. More are an embedded PNG.
const MOST_RECTANGLES: usize = 625;
const BAR_OFFSET: f64 = 14.0;
const BAR_WIDTH: f64 = 12.0;

pub(super) struct ColorBar {
    scale: Scale,
    gradient: colorous::Gradient,
    is_reversed: bool,
    ticks: Vec<Tick>,
    label: Vec<String>,
    length: f64,
}

impl ColorBar {
    pub fn new(coloring: &Coloring, heatmaps: &[&Heatmap], length: f64) -> Self {
        let values = || heatmaps.iter().flat_map(|heatmap| &heatmap.values);
        let mut coverage = Coverage::default();
        coverage.add_flush(values().copied());
        if coloring.diverging {
            coverage.add_flush(values().map(|value| -value));
        }
        let scale = Scale::fit(&Axis { range: coloring.range, ..Axis::default() }, &coverage);
        Self {
            scale,
            gradient: if coloring.diverging { colorous::RED_BLUE } else { colorous::VIRIDIS },
            is_reversed: coloring.diverging,
            ticks: ticks::choose(&scale, Y, 0.7 * length),
            label: Font::LABEL.wrap(&coloring.label, length),
            length,
        }
    }

    /// The room that it takes to the right of a panel.
    pub fn width(&self) -> f64 {
        let ticks = self.ticks.iter().map(Tick::width).fold(0.0, f64::max);
        BAR_OFFSET + BAR_WIDTH + 6.0 + ticks + 5.0 + height(&self.label)
    }

    /// Draws the bar to the right of a point at half its height.
    pub fn draw(&self, canvas: &mut Canvas, [x, y]: [f64; 2]) {
        let bar = Rect { origin: [x + BAR_OFFSET, y - self.length / 2.0], size: [BAR_WIDTH, self.length] };
        self.image(canvas, bar, [1, LEVELS.into()], &(0..LEVELS).rev().collect::<Vec<_>>());
        for tick in &self.ticks {
            let [x, y] = bar.at([1.0, tick.share]);
            canvas.path(&polyline([[x, y], [x + 3.5, y]]), r##"stroke="#555" stroke-width=".8""##);
            canvas.text([x + 6.0, y], &tick.label, &tick.power, Font::SMALL.anchored(Anchor::Start));
        }
        canvas.lines([x + self.width() - height(&self.label), y], &self.label, Font::LABEL.turned(-90.0));
    }

    pub fn paint(&self, canvas: &mut Canvas, heatmap: &Heatmap, frame: &Frame) {
        let [columns, rows] = heatmap.shape;
        let [x, y] = [X, Y].map(|i| {
            cell_edges(heatmap.extent[i].0, heatmap.extent[i].1, heatmap.shape[i], frame.scales[i].log)
        });
        let [first, last] = [0, 1].map(|end| frame.at([x[end], y[end]]));
        if first.iter().chain(&last).any(|coordinate| coordinate.is_nan()) {
            return;
        }
        // Pixels run left to right and top to bottom, whichever way the data do.
        let flip =
            |axis: usize, i: usize| if first[axis] <= last[axis] { i } else { heatmap.shape[axis] - 1 - i };
        let value =
            |pixel: usize| heatmap.values[flip(Y, pixel / columns) * columns + flip(X, pixel % columns)];
        let levels: Vec<_> = (0..columns * rows).map(|pixel| self.level(value(pixel))).collect();
        let area = Rect::between(first, last);
        if levels.len() > MOST_RECTANGLES {
            return self.image(canvas, area, heatmap.shape, &levels);
        }

        let size = [area.size[X] / columns as f64, area.size[Y] / rows as f64];
        let cells = levels.iter().enumerate().filter(|&(_, &level)| level < LEVELS).map(|(pixel, &level)| {
            let place = [pixel % columns, pixel / columns];
            let corner =
                |step: usize| [X, Y].map(|i| (area.origin[i] + (place[i] + step) as f64 * size[i]).round());
            (Rect::between(corner(0), corner(1)), self.color(level), self.print(value(pixel)))
        });
        let cells: Vec<_> = cells.collect();
        let widest = cells.iter().map(|(_, _, label)| text::width(label, 1.0)).fold(0.0, f64::max);
        let font_size = ((size[X] - 3.0) / widest).min(size[Y] - 2.0).min(Font::SMALL.size).floor();
        canvas.element(r#"<g shape-rendering="crispEdges">"#);
        for (cell, color, label) in cells {
            canvas.rect(cell, &format!(r##"fill="#{color:x}""##));
            if heatmap.numbers && font_size >= 7.0 {
                let luma = 0.3 * f64::from(color.r) + 0.59 * f64::from(color.g) + 0.11 * f64::from(color.b);
                let color = if luma > 130.0 { INK } else { "#fff" };
                canvas.text(cell.at([0.5; 2]), &label, "", Font { size: font_size, color, ..Font::SMALL });
            }
        }
        canvas.element("</g>");
    }

    /// A cell's number, to about the precision that the colours show.
    fn print(&self, value: f64) -> String {
        let text = match exponent(self.scale.end / 4.0 - self.scale.start / 4.0, 17) {
            _ if self.scale.whole && value.abs() < 1e6 => fixed(value, 0),
            power @ -4..6 => fixed(value, 1 - power),
            _ => number(value),
        };
        text.replace('-', "−")
    }

    /// The palette's entry for a value. The one past the last is transparent.
    fn level(&self, value: f64) -> u8 {
        let share = self.scale.share(value).clamp(0.0, 1.0);
        if value.is_finite() { (share * f64::from(LEVELS - 1)).round() as u8 } else { LEVELS }
    }

    fn color(&self, level: u8) -> colorous::Color {
        let share = f64::from(level) / f64::from(LEVELS - 1);
        self.gradient.eval_continuous(if self.is_reversed { 1.0 - share } else { share })
    }

    fn image(&self, canvas: &mut Canvas, area: Rect, [columns, rows]: [usize; 2], levels: &[u8]) {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, columns as u32, rows as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder
            .set_palette((0..=LEVELS).flat_map(|level| self.color(level).into_array()).collect::<Vec<_>>());
        encoder.set_trns((0..=LEVELS).map(|level| if level < LEVELS { 255 } else { 0 }).collect::<Vec<u8>>());
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(levels));
        written.expect("a heat map has one level for each of its cells, and at least one cell");
        // Smoothing suits a landscape, but would blur cells that are large enough to tell apart.
        let is_coarse = columns > 1 && area.size[X] / columns as f64 > 6.0;
        canvas.element(&format!(
            r#"<image {area} preserveAspectRatio="none"{} xlink:href="data:image/png;base64,{}"/>"#,
            if is_coarse { r#" style="image-rendering:pixelated""# } else { "" },
            BASE64_STANDARD.encode(png)
        ));
    }
}
