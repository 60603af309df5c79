/// A matrix shown as colours, under a [`Plot`](crate::Plot)'s series.
///
/// Cell (row, column) sits at x = column, y = row. So the first row is at the bottom of a numeric axis, and at
/// the top of a categorical one. Values that are not finite are left blank. A figure's heat maps share one
/// colour bar, unless their labels, ranges or palettes differ.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Heatmap {
    pub(crate) values: Vec<f64>,
    /// The numbers of columns and rows.
    pub(crate) shape: [usize; 2],
    /// For x and y, the centres of the first and last cells.
    pub(crate) extent: [(f64, f64); 2],
    pub(crate) coloring: Coloring,
    pub(crate) numbers: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Coloring {
    pub label: String,
    pub range: Option<(f64, f64)>,
    pub diverging: bool,
}

impl Heatmap {
    /// A matrix with this many columns, from its values row after row. A short last row is left blank at its end.
    pub fn new(columns: usize, values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<_> = values.into_iter().collect();
        let columns = columns.min(values.len()).max(1);
        let shape = [columns, values.len().div_ceil(columns).max(1)];
        values.resize(shape[0] * shape[1], f64::NAN);
        let extent = shape.map(|count| (0.0, (count - 1) as f64));
        Self { values, shape, extent, coloring: Coloring::default(), numbers: false }
    }

    /// Puts the centres of the first and last columns at `x`, and those of the first and last rows at `y`.
    /// Cells are evenly spaced on each axis's own scale.
    pub fn extent(self, x: (f64, f64), y: (f64, f64)) -> Self {
        Self { extent: [x, y], ..self }
    }

    /// Fixes the values at the ends of the colour bar.
    pub fn range(mut self, low: f64, high: f64) -> Self {
        self.coloring.range = Some((low, high));
        self
    }

    /// Labels the colour bar.
    pub fn label(mut self, text: impl Into<String>) -> Self {
        self.coloring.label = text.into();
        self
    }

    /// Colours from blue through white to red in place of viridis. Without a fixed range, white is zero.
    pub fn diverging(mut self) -> Self {
        self.coloring.diverging = true;
        self
    }

    /// Prints each value in its cell, if the cells have room.
    pub fn numbers(self) -> Self {
        Self { numbers: true, ..self }
    }
}
