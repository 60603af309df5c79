use crate::text::strings;
use crate::{Figure, Heatmap, Series};

/// The indices of the two axes, in everything that has one value per axis.
pub(crate) const X: usize = 0;
pub(crate) const Y: usize = 1;

/// One panel: a pair of axes and what is drawn on them.
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Plot {
    pub(crate) title: String,
    pub(crate) note: String,
    pub(crate) axes: [Axis; 2],
    pub(crate) series: Vec<Series>,
    pub(crate) heatmap: Option<Heatmap>,
    pub(crate) references: Vec<Reference>,
    pub(crate) diagonal: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Axis {
    pub label: String,
    pub log: bool,
    pub range: Option<(f64, f64)>,
    pub categories: Vec<String>,
}

/// A line across the panel, at `value` on `axis`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Reference {
    pub axis: usize,
    pub value: f64,
    pub label: String,
}

impl Plot {
    /// An empty panel with linear axes that fit its data.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the title above the panel.
    pub fn title(self, text: impl Into<String>) -> Self {
        Self { title: text.into(), ..self }
    }

    /// Sets a remark in small type between the title and the panel, where it hides no data.
    pub fn note(self, text: impl Into<String>) -> Self {
        Self { note: text.into(), ..self }
    }

    /// Labels the x axis.
    pub fn x_label(mut self, text: impl Into<String>) -> Self {
        self.axes[X].label = text.into();
        self
    }

    /// Labels the y axis.
    pub fn y_label(mut self, text: impl Into<String>) -> Self {
        self.axes[Y].label = text.into();
        self
    }

    /// Makes the x axis logarithmic, as [`Plot::log_y`] does the y axis.
    pub fn log_x(mut self) -> Self {
        self.axes[X].log = true;
        self
    }

    /// Makes the y axis logarithmic. Values that are not positive lie on its lower edge, which is then marked
    /// "≤ 0", or below it if [`Plot::y_range`] fixes that end. With no positive value, the axis stays linear.
    pub fn log_y(mut self) -> Self {
        self.axes[Y].log = true;
        self
    }

    /// Fixes the ends of the x axis. An end that is not finite follows the data.
    pub fn x_range(mut self, low: f64, high: f64) -> Self {
        self.axes[X].range = Some((low, high));
        self
    }

    /// Fixes the ends of the y axis. An end that is not finite follows the data.
    pub fn y_range(mut self, low: f64, high: f64) -> Self {
        self.axes[Y].range = Some((low, high));
        self
    }

    /// Names x = 0, 1, 2 and so on. Bars, boxes and points of different series stand side by side in each.
    pub fn x_categories(mut self, names: impl IntoIterator<Item = impl ToString>) -> Self {
        self.axes[X].categories = strings(names);
        self
    }

    /// Names y = 0, 1, 2 and so on, from the top down.
    pub fn y_categories(mut self, names: impl IntoIterator<Item = impl ToString>) -> Self {
        self.axes[Y].categories = strings(names);
        self
    }

    /// Adds a series, on top of the earlier ones.
    pub fn series(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Sets the heat map under the series.
    pub fn heatmap(self, heatmap: Heatmap) -> Self {
        Self { heatmap: Some(heatmap), ..self }
    }

    /// Adds a horizontal reference line. The legend shows its label, unless that is empty.
    pub fn hline(mut self, y: f64, label: impl Into<String>) -> Self {
        self.references.push(Reference { axis: Y, value: y, label: label.into() });
        self
    }

    /// Adds a vertical reference line. The legend shows its label, unless that is empty.
    pub fn vline(mut self, x: f64, label: impl Into<String>) -> Self {
        self.references.push(Reference { axis: X, value: x, label: label.into() });
        self
    }

    /// Adds the line y = x, and fits both axes to the data of both.
    pub fn diagonal(self) -> Self {
        Self { diagonal: true, ..self }
    }

    /// The panel as a standalone SVG document.
    pub fn svg(&self) -> String {
        Figure::from(self.clone()).svg()
    }
}
