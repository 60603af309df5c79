//! A user's list of the only settings to suggest, with the other cells of each row.

use crate::names::Names;
use crate::result_table::Parsed;
use crate::sheet::Value;
use crate::{Error, MAX_CANDIDATES, Result, read_file};
use bo_core::{History, Points, Space, last_digit};
use std::collections::HashMap;
use std::path::Path;

#[derive(Debug, PartialEq)]
pub(crate) struct Candidates {
    pub points: Points,
    /// The headings of the columns that are neither settings nor results.
    pub headings: Vec<String>,
    /// Row by row, the cells of those columns.
    cells: Vec<Value>,
    /// The rows, sorted by their points. Of equal ones, the first comes first.
    order: Vec<usize>,
}

impl Candidates {
    /// `headings` are the parameters', and then those that must not be copied.
    pub fn read(path: &Path, space: &Space, headings: &[&str]) -> Result<Self> {
        Self::parse(read_file(path)?, space, headings).map_err(|error| error.of(path))
    }

    fn parse(bytes: Vec<u8>, space: &Space, headings: &[&str]) -> Result<Self> {
        let parsed = Parsed::new(bytes, None, space, &headings[..space.dim()], MAX_CANDIDATES)?;
        if parsed.history.is_empty() {
            return Err(Error::file("it has no rows below its header"));
        }
        let mut points = Points::new(space.dim());
        points.extend(parsed.history.points());
        // A library's own figure for a result would pass for a measurement.
        let ours = Names::new(headings);
        let mut columns: Vec<usize> = Vec::new();
        for (column, text) in parsed.header.iter().enumerate() {
            let is_repeat = columns.iter().any(|&earlier| parsed.header[earlier] == *text);
            if !text.is_empty() && ours.find(text).is_none() && !is_repeat {
                columns.push(column);
            }
        }
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by(|&a, &b| points[a].partial_cmp(&points[b]).expect("no setting is NaN"));
        Ok(Self {
            cells: parsed.sheet.cells(&parsed.lines, &columns)?,
            headings: columns.into_iter().map(|column| parsed.header[column].clone()).collect(),
            points,
            order,
        })
    }

    /// The other columns' headings, and their cells of text.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let texts =
            self.cells.iter().filter_map(|cell| if let Value::Text(text) = cell { Some(text) } else { None });
        self.headings.iter().chain(texts)
    }

    /// The other cells of the first row that has these settings, and the `name` in its first other column if one is
    /// given. There are none if no row does.
    pub fn cells_of(&self, point: &[f64], name: Option<&str>) -> &[Value] {
        let place = self.order.partition_point(|&row| self.points[row] < *point);
        let mut equals = self.order[place..].iter().take_while(|&&row| self.points[row] == *point);
        equals.find(|&&row| name.is_none() || self.name(row) == name).map_or(&[], |&row| self.cells(row))
    }

    /// Gives each trial the settings of the candidate that it names, if its own are a rounding of those.
    pub fn restore(&self, history: &mut History, names: &[Option<String>]) {
        let mut rounded: HashMap<&str, Vec<usize>> = HashMap::new();
        for (trial, name) in names.iter().enumerate() {
            if let Some(name) =
                name.as_deref().filter(|_| self.cells_of(&history.trials[trial].point, None).is_empty())
            {
                rounded.entry(name).or_default().push(trial);
            }
        }
        let shows = |(cell, value): (&f64, &f64)| {
            (cell - value).abs() <= (0.5001 * last_digit(*cell)).min(0.005f64.max(0.005 * value.abs()))
        };
        for row in (0..self.points.len()).filter(|_| !rounded.is_empty()) {
            for &trial in self.name(row).and_then(|name| rounded.get(name)).into_iter().flatten() {
                let point = &mut history.trials[trial].point;
                if point.iter().zip(&self.points[row]).all(shows) {
                    point.copy_from_slice(&self.points[row]);
                }
            }
        }
    }

    fn cells(&self, row: usize) -> &[Value] {
        &self.cells[row * self.headings.len()..][..self.headings.len()]
    }

    fn name(&self, row: usize) -> Option<&str> {
        self.cells(row).first()?.text()
    }
}
