use crate::axis::Axis;
use crate::{Error, Parameter, PointSet, Points, Result, Rng, squared_distance};
use rand::RngExt;
use rand::seq::IteratorRandom;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// The points that may be tried, and the map between the user's units and the unit cube.
///
/// The cube has one coordinate per parameter. Not all of it need be feasible: [`Space::sample`] and
/// [`Space::snap`] give points that are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Definition", into = "Definition")]
pub struct Space {
    parameters: Vec<Parameter>,
    axes: Vec<Axis>,
    /// The only feasible points, in the unit cube, where they are not a whole grid.
    table: Option<Points>,
}

impl Space {
    /// The most points that [`Space::sample_new`] lists to find the last ones that are left.
    const LISTING_LIMIT: usize = 2_000_000;

    /// All combinations of the parameters' values.
    pub fn new(parameters: Vec<Parameter>) -> Result<Self> {
        if parameters.is_empty() {
            return Err(Error::EmptySpace);
        }
        let mut names = HashSet::new();
        let axes = parameters.iter().map(|parameter| {
            let is_new = names.insert(&parameter.name);
            let axis = if is_new { Axis::new(parameter) } else { Err("the name is used twice".into()) };
            axis.map_err(|reason| Error::Parameter { name: parameter.name.clone(), reason })
        });
        Ok(Self { axes: axes.collect::<Result<_>>()?, parameters, table: None })
    }

    /// A box of real parameters named `x0`, `x1` and so on.
    pub fn from_bounds(bounds: &[(f64, f64)]) -> Result<Self> {
        let real = |(i, &(low, high))| Parameter::real(format!("x{i}"), low, high);
        Self::new(bounds.iter().enumerate().map(real).collect())
    }

    /// Only the given rows. Each column becomes a parameter whose levels are the values found in it.
    pub fn from_table(names: &[impl AsRef<str>], rows: &Points) -> Result<Self> {
        Error::check_dimension(names.len(), rows.dim())?;
        let column = |j: usize| {
            let mut levels: Vec<f64> = rows.iter().map(|row| row[j]).collect();
            levels.sort_by(f64::total_cmp);
            levels.dedup();
            Parameter::levels(names[j].as_ref(), levels)
        };
        Self::new((0..rows.dim()).map(column).collect())?.restricted_to(rows)
    }

    fn restricted_to(mut self, rows: &Points) -> Result<Self> {
        let (mut table, mut seen) = (Points::new(self.dim()), PointSet::default());
        for row in rows.iter().filter(|row| seen.insert(row)) {
            table.push(&self.encode(row)?);
        }
        if table.is_empty() {
            return Err(Error::EmptySpace);
        }
        if self.grid_size() != Some(table.len() as u64) {
            self.table = Some(table);
        }
        Ok(self)
    }

    /// The number of parameters.
    pub fn dim(&self) -> usize {
        self.parameters.len()
    }

    /// The parameters, in the order of a point's coordinates.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// How many values parameter `index` has, unless it is continuous.
    pub fn levels(&self, index: usize) -> Option<u64> {
        self.axes.get(index)?.count()
    }

    /// Whether every combination of the parameters' values is feasible.
    pub fn is_product(&self) -> bool {
        self.table.is_none()
    }

    /// Maps a point to the unit cube. Numbers outside their range land outside the cube.
    pub fn encode(&self, point: &[f64]) -> Result<Vec<f64>> {
        Error::check_dimension(self.dim(), point.len())?;
        let coordinates =
            self.axes.iter().zip(&self.parameters).zip(point).map(|((axis, parameter), &value)| {
                axis.encode(value).map_err(|reason| Error::Value {
                    name: parameter.name.clone(),
                    value,
                    reason,
                })
            });
        coordinates.collect()
    }

    /// Maps a point of the unit cube to the user's units, exactly within bounds and on steps.
    pub fn decode(&self, unit: &[f64]) -> Vec<f64> {
        self.axes.iter().zip(unit).map(|(axis, &u)| axis.decode(u)).collect()
    }

    /// Whether a point is feasible: in the unit cube, on its steps and within the constraints.
    pub fn contains(&self, unit: &[f64]) -> bool {
        unit.len() == self.dim()
            && self.axes.iter().zip(unit).all(|(axis, &u)| axis.snap(u) == u)
            && self.table.as_ref().is_none_or(|table| table.iter().any(|row| row == unit))
    }

    /// Moves a point of the unit cube to a feasible point nearby.
    pub fn snap(&self, unit: &mut [f64]) {
        for (axis, u) in self.axes.iter().zip(&mut *unit) {
            *u = axis.snap(*u);
        }
        let rows = self.table.iter().flatten().map(|row| (squared_distance(row, unit), row));
        if let Some((_, nearest)) = rows.min_by(|a, b| a.0.total_cmp(&b.0)) {
            unit.iter_mut().zip(nearest).for_each(|(u, value)| *u = *value);
        }
    }

    /// A random feasible point of the unit cube, uniform on each parameter's own scale.
    pub fn sample(&self, rng: &mut Rng) -> Vec<f64> {
        match &self.table {
            Some(table) => table[rng.random_range(0..table.len())].to_vec(),
            None => self.axes.iter().map(|axis| axis.snap(rng.random())).collect(),
        }
    }

    /// A random feasible point of the unit cube that is not in `taken`, or `None` if none is left.
    pub fn sample_new(&self, taken: &PointSet, rng: &mut Rng) -> Option<Vec<f64>> {
        const DRAWS: usize = 1000;
        (0..DRAWS).map(|_| self.sample(rng)).find(|point| !taken.contains(point)).or_else(|| {
            let all = self.enumerate(Self::LISTING_LIMIT)?;
            all.iter().filter(|point| !taken.contains(point)).choose(rng).map(<[f64]>::to_vec)
        })
    }

    /// Every feasible point, in the unit cube, unless there are more than `limit`.
    pub fn enumerate(&self, limit: usize) -> Option<Points> {
        if let Some(table) = &self.table {
            return (table.len() <= limit).then(|| table.clone());
        }
        let size = self.grid_size().filter(|&size| size <= limit as u64)?;
        let (mut points, mut point) = (Points::new(self.dim()), vec![0.0; self.dim()]);
        for mut rest in 0..size {
            for (axis, u) in self.axes.iter().zip(&mut point).rev() {
                let count = axis.count()?;
                *u = axis.level(rest % count);
                rest /= count;
            }
            points.push(&point);
        }
        Some(points)
    }

    fn grid_size(&self) -> Option<u64> {
        self.axes.iter().try_fold(1u64, |size, axis| size.checked_mul(axis.count()?))
    }
}

/// A space as it is serialised, so that one read back is checked like any other.
#[derive(Serialize, Deserialize)]
struct Definition {
    parameters: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    table: Option<Points>,
}

impl TryFrom<Definition> for Space {
    type Error = Error;

    fn try_from(definition: Definition) -> Result<Self> {
        let space = Self::new(definition.parameters)?;
        match definition.table {
            Some(rows) => space.restricted_to(&rows),
            None => Ok(space),
        }
    }
}

impl From<Space> for Definition {
    fn from(space: Space) -> Self {
        let table = space.table.as_ref().map(|table| {
            let mut rows = Points::new(space.dim());
            rows.extend(table.iter().map(|unit| space.decode(unit)));
            rows
        });
        Self { parameters: space.parameters, table }
    }
}
