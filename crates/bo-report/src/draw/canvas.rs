//! SVG elements. There are no ids, classes or style sheets, so any number of figures can share a page.

use crate::text::{self, escape};
use std::fmt;

pub(super) type Point = [f64; 2];

pub(super) const INK: &str = "#222";

#[derive(Debug, Clone, Copy)]
pub(super) struct Rect {
    pub origin: Point,
    pub size: [f64; 2],
}

impl Rect {
    pub fn between(a: Point, b: Point) -> Self {
        Self { origin: [0, 1].map(|i| a[i].min(b[i])), size: [0, 1].map(|i| (a[i] - b[i]).abs()) }
    }

    /// The point at these shares of the width and height, from the bottom left.
    pub fn at(&self, [x, y]: [f64; 2]) -> Point {
        [self.origin[0] + x * self.size[0], self.origin[1] + (1.0 - y) * self.size[1]]
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([x, y], [width, height]) = (self.origin.map(round), self.size.map(round));
        write!(f, r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
    }
}

/// A tenth of a pixel is finer than print shows.
pub(super) fn round(length: f64) -> f64 {
    (length * 10.0).round() / 10.0 + 0.0
}

/// Path data through the points. Relative moves are shorter, and exact because each point is rounded first.
pub(super) fn polyline(points: impl IntoIterator<Item = Point>) -> String {
    let mut previous = None;
    let commands = points.into_iter().map(|point| {
        let [x, y] = point.map(round);
        match previous.replace([x, y]) {
            None => format!("M{x} {y}"),
            Some([left, top]) => match [x - left, y - top].map(round) {
                [across, 0.0] => format!("h{across}"),
                [0.0, down] => format!("v{down}"),
                [across, down] => format!("l{across} {down}"),
            },
        }
    });
    commands.collect()
}

/// How text is set.
#[derive(Debug, Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub color: &'static str,
    pub bold: bool,
    pub anchor: Anchor,
    /// Degrees, clockwise.
    pub angle: f64,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

impl Font {
    pub const LABEL: Self = Self { size: 12.0, color: INK, bold: false, anchor: Anchor::Middle, angle: 0.0 };
    pub const SMALL: Self = Self { size: 11.0, color: "#444", ..Self::LABEL };
    pub const TITLE: Self = Self { bold: true, ..Self::LABEL };
    /// The distance between lines of text.
    pub const LINE: f64 = 15.0;

    pub fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn turned(self, angle: f64) -> Self {
        Self { angle, ..self }
    }

    pub fn wrap(self, text: &str, room: f64) -> Vec<String> {
        text::wrap(text, if self.bold { 1.1 * self.size } else { self.size }, room, 3)
    }
}

pub(super) fn height(lines: &[String]) -> f64 {
    lines.len() as f64 * Font::LINE
}

#[derive(Default)]
pub(super) struct Canvas(String);

impl Canvas {
    pub fn element(&mut self, markup: &str) {
        self.0.extend([markup, "\n"]);
    }

    pub fn path(&mut self, data: &str, paint: &str) {
        if !data.is_empty() {
            self.element(&format!(r#"<path d="{data}" {paint}/>"#));
        }
    }

    pub fn rect(&mut self, rect: Rect, paint: &str) {
        self.element(&format!("<rect {rect} {paint}/>"));
    }

    /// Sets one line, centred vertically on the point, with an optional superscript.
    pub fn text(&mut self, point: Point, text: &str, raised: &str, font: Font) {
        let Font { size, color, bold, anchor, angle } = font;
        let [x, y] = point.map(round);
        let mut markup =
            format!(r#"<text x="{x}" y="{}" font-size="{size}" fill="{color}""#, round(y + 0.35 * size));
        markup += match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        if bold {
            markup += r#" font-weight="bold""#;
        }
        if angle != 0.0 {
            markup += &format!(r#" transform="rotate({angle} {x} {y})""#);
        }
        markup += &format!(">{}", escape(text));
        if !raised.is_empty() {
            markup += &format!(r#"<tspan dy="-4.5" font-size="8.5">{}</tspan>"#, escape(raised));
        }
        self.element(&(markup + "</text>"));
    }

    /// Sets a block of lines whose top edge, as the text is turned, passes through the point.
    pub fn lines(&mut self, [x, y]: Point, lines: &[String], font: Font) {
        let (sin, cos) = font.angle.to_radians().sin_cos();
        for (i, line) in lines.iter().enumerate() {
            let down = (i as f64 + 0.5) * Font::LINE;
            self.text([x - sin * down, y + cos * down], line, "", font);
        }
    }

    /// Hides whatever `draw` puts more than `margin` outside the rectangle.
    pub fn clipped(&mut self, rect: Rect, margin: f64, draw: impl FnOnce(&mut Self)) {
        let rect =
            Rect { origin: rect.origin.map(|x| x - margin), size: rect.size.map(|x| x + 2.0 * margin) };
        let ([x, y], [width, height]) = (rect.origin.map(round), rect.size.map(round));
        self.element(&format!(r#"<svg {rect} viewBox="{x} {y} {width} {height}">"#));
        draw(self);
        self.element("</svg>");
    }

    pub fn finish(self, size: [f64; 2]) -> String {
        let [width, height] = size.map(f64::ceil);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"Helvetica, Arial, sans-serif\" fill=\"none\" stroke-linejoin=\"round\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            self.0
        )
    }
}
