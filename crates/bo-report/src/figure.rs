use crate::Plot;
use crate::plot::{X, Y};
use crate::text::strings;

/// Panels in a grid under one legend. Ticks and axis labels that repeat a neighbour's are left out.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Figure {
    pub(crate) columns: usize,
    pub(crate) plots: Vec<Plot>,
    pub(crate) row_titles: Vec<String>,
    pub(crate) column_titles: Vec<String>,
    pub(crate) shared: [bool; 2],
    pub(crate) panel_size: Option<[f64; 2]>,
}

impl Figure {
    /// Lays plots out row after row, with at most this many columns.
    pub fn grid(columns: usize, plots: impl IntoIterator<Item = Plot>) -> Self {
        let plots: Vec<_> = plots.into_iter().collect();
        Self {
            columns: columns.min(plots.len()).max(1),
            plots,
            row_titles: Vec::new(),
            column_titles: Vec::new(),
            shared: [false; 2],
            panel_size: None,
        }
    }

    /// Sets a title to the right of each row.
    pub fn row_titles(self, titles: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { row_titles: strings(titles), ..self }
    }

    /// Sets a title above each column.
    pub fn column_titles(self, titles: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { column_titles: strings(titles), ..self }
    }

    /// Fits every x axis to the data of all panels.
    pub fn share_x(mut self) -> Self {
        self.shared[X] = true;
        self
    }

    /// Fits every y axis to the data of all panels.
    pub fn share_y(mut self) -> Self {
        self.shared[Y] = true;
        self
    }

    /// Sets each panel's size without its labels, from 60 to 10,000 pixels. By default it suits the data.
    pub fn panel_size(self, width: f64, height: f64) -> Self {
        let sensible = |length: f64| if length > 60.0 { length.min(1e4).round() } else { 60.0 };
        Self { panel_size: Some([width, height].map(sensible)), ..self }
    }

    /// The figure as a standalone SVG document with a white background.
    pub fn svg(&self) -> String {
        crate::draw::figure(self)
    }
}

impl From<Plot> for Figure {
    fn from(plot: Plot) -> Self {
        Self::grid(1, [plot])
    }
}
