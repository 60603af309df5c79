mod definition;

use crate::axis::{Axis, position};
use crate::region::Region;
use crate::{
    Constraint, Domain, Error, Features, Parameter, PointSet, Points, Result, Rng, squared_distance,
};
use definition::Definition;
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
    features: Features,
    constraints: Vec<Constraint>,
    regions: Vec<Region>,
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
        let axes: Vec<_> = axes.collect::<Result<_>>()?;
        Ok(Self {
            features: Features::new(&parameters, &axes),
            axes,
            parameters,
            constraints: Vec::new(),
            regions: Vec::new(),
            table: None,
        })
    }

    /// A box of real parameters named `x0`, `x1` and so on.
    pub fn from_bounds(bounds: &[(f64, f64)]) -> Result<Self> {
        let real = |(i, &(low, high))| Parameter::real(format!("x{i}"), low, high);
        Self::new(bounds.iter().enumerate().map(real).collect())
    }

    /// Only the given rows. Each column becomes a parameter whose levels are the values found in it.
    pub fn from_table(names: &[impl AsRef<str>], rows: &Points) -> Result<Self> {
        Error::check_dimension(names.len(), rows.dim())?;
        let column = |j: usize| Parameter::levels_among(names[j].as_ref(), rows.iter().map(|row| row[j]));
        Self::from_rows((0..rows.dim()).map(column).collect(), rows)
    }

    /// Only the given rows, each of which must hold values that the parameters can take.
    pub fn from_rows(parameters: Vec<Parameter>, rows: &Points) -> Result<Self> {
        let mut space = Self::new(parameters)?;
        let (mut table, mut seen) = (Points::new(space.dim()), PointSet::default());
        for row in rows.iter().filter(|row| seen.insert(row)) {
            let unit = space.encode(row)?;
            if let Some(j) = (0..unit.len()).find(|&j| space.axes[j].snap(unit[j]) != unit[j]) {
                let name = space.parameters[j].name.clone();
                return Err(Error::Value { name, value: row[j], reason: "it is off its range or its steps" });
            }
            table.push(&unit);
        }
        if table.is_empty() {
            return Err(Error::EmptySpace);
        }
        if space.grid_size() != Some(table.len() as u64) {
            space.table = Some(table);
        }
        Ok(space)
    }

    /// Keeps only the points that also meet these constraints. It is an error if there are none.
    ///
    /// [`Space::decode`] makes continuous values meet them as exactly as floating point allows. Stepped
    /// values meet them as decimals do: 0.1 + 0.2 is at most 0.3.
    pub fn constrained(mut self, constraints: Vec<Constraint>) -> Result<Self> {
        self.constraints.extend(constraints);
        self.regions = Region::all(&self.parameters, &self.axes, &self.constraints)?;
        if let Some(table) = &mut self.table {
            let is_kept = |&i: &usize| self.regions.iter().all(|region| region.contains(&table[i]));
            *table = table.select((0..table.len()).filter(is_kept));
            if table.is_empty() {
                return Err(Error::EmptySpace);
            }
        }
        Ok(self)
    }

    /// The linear constraints.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The number of parameters.
    pub fn dim(&self) -> usize {
        self.parameters.len()
    }

    /// The parameters, in the order of a point's coordinates.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// What models and designs see of a point of the unit cube.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// Features that are linear in the user's numbers, and how much of its parameter one unit of each is.
    pub fn linear_features(&self) -> (Features, Vec<f64>) {
        self.features.linear(&self.axes)
    }

    /// How many values parameter `index` has, unless it is continuous.
    pub fn levels(&self, index: usize) -> Option<u64> {
        self.axes.get(index)?.count()
    }

    /// The values of parameter `index` in order, unless it is continuous or has more than `limit`.
    pub fn values(&self, index: usize, limit: u64) -> Option<Vec<f64>> {
        let count = self.levels(index).filter(|&count| count <= limit)?;
        Some((0..count).map(|i| self.value(index, self.axes[index].level(i))).collect())
    }

    /// Whether every combination of the parameters' values is feasible.
    pub fn is_product(&self) -> bool {
        self.table.is_none() && self.regions.is_empty()
    }

    /// Maps a point to the unit cube. Numbers outside their range land outside the cube, and unlisted ones between
    /// their neighbours.
    pub fn encode(&self, point: &[f64]) -> Result<Vec<f64>> {
        Error::check_dimension(self.dim(), point.len())?;
        let coordinates =
            self.axes.iter().zip(&self.parameters).zip(point).map(|((axis, parameter), &value)| {
                let is_unlisted = |count| value.fract() != 0.0 || !(0.0..count as f64).contains(&value);
                let unit = match axis.count().filter(|_| parameter.is_categorical()) {
                    Some(count) if is_unlisted(count) => Err("it is not among the listed values"),
                    _ => axis.encode(value),
                };
                unit.map_err(|reason| Error::Value { name: parameter.name.clone(), value, reason })
            });
        coordinates.collect()
    }

    /// Maps a point of the unit cube to the user's units, exactly within bounds and on steps.
    pub fn decode(&self, unit: &[f64]) -> Vec<f64> {
        let mut point: Vec<_> = self.axes.iter().zip(unit).map(|(axis, &u)| axis.decode(u)).collect();
        if point.len() == self.dim() {
            self.regions.iter().for_each(|region| region.polish(&mut point));
        }
        point
    }

    /// The value of parameter `index` at a coordinate of the unit cube, whatever the constraints.
    ///
    /// # Panics
    /// If there is no such parameter.
    pub fn value(&self, index: usize, unit: f64) -> f64 {
        self.axes[index].decode(unit)
    }

    /// Whether a point is feasible: in the unit cube, on its steps and within the constraints.
    pub fn contains(&self, unit: &[f64]) -> bool {
        unit.len() == self.dim()
            && self.axes.iter().zip(unit).all(|(axis, &u)| axis.snap(u) == u)
            && self.regions.iter().all(|region| region.contains(unit))
            && self.table.as_ref().is_none_or(|table| table.iter().any(|row| row == unit))
    }

    /// Whether a point in the user's units keeps to the bounds and constraints, as a run that was really made
    /// does: it may lie between steps, a little beyond a list, and miss a constraint by the rounding of its digits.
    pub fn admits(&self, point: &[f64]) -> bool {
        /// How far beyond the end of a list a number may lie, as a share of the last gap.
        const BEYOND: f64 = 0.1;
        let is_in_bounds = |(j, &value): (usize, &f64)| match (&self.parameters[j].domain, &self.axes[j]) {
            (&Domain::Range { low, high, .. }, _) => (low..=high).contains(&value),
            (_, Axis::Listed(values)) => {
                (-BEYOND..=values.len() as f64 - 1.0 + BEYOND).contains(&position(values, value + 0.0))
            }
            _ => true,
        };
        point.len() == self.dim()
            && point.iter().enumerate().all(is_in_bounds)
            && self.regions.iter().all(|region| region.admits(point))
    }

    /// Moves a point of the unit cube to a feasible point nearby. A feasible point stays where it is.
    pub fn snap(&self, unit: &mut [f64]) {
        for (axis, u) in self.axes.iter().zip(&mut *unit) {
            *u = axis.snap(*u);
        }
        if self.table.is_none() && unit.len() == self.dim() {
            self.regions.iter().for_each(|region| region.snap(unit));
        }
        let rows = self.table.iter().flatten().map(|row| (squared_distance(row, unit), row));
        if let Some((_, nearest)) = rows.min_by(|a, b| a.0.total_cmp(&b.0)) {
            unit.iter_mut().zip(nearest).for_each(|(u, value)| *u = *value);
        }
    }

    /// A random feasible point of the unit cube, uniform on each parameter's own scale.
    /// Where constraints leave only a thin region, such as a mixture, it is close to uniform.
    pub fn sample(&self, rng: &mut Rng) -> Vec<f64> {
        match &self.table {
            Some(table) => table[rng.random_range(0..table.len())].to_vec(),
            None => {
                let mut unit: Vec<_> = self.axes.iter().map(|axis| axis.snap(rng.random())).collect();
                self.regions.iter().for_each(|region| region.sample(rng, &mut unit));
                unit
            }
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
        let is_free = |j: &usize| !self.regions.iter().any(|region| region.indices().any(|i| i == *j));
        let free = (0..self.dim()).filter(is_free).map(|j| Some((j, self.axes[j].count()?)));
        let free: Vec<_> = free.collect::<Option<_>>()?;
        let mut size = free.iter().try_fold(1u64, |size, (_, count)| size.checked_mul(*count))?;
        let mut lists = Vec::new();
        for region in &self.regions {
            let list = region.enumerate((limit as u64 / size) as usize)?;
            size *= list.len() as u64;
            lists.push(list);
        }
        let (mut points, mut point) = (Points::new(self.dim()), vec![0.0; self.dim()]);
        for mut rest in 0..Some(size).filter(|&size| size <= limit as u64)? {
            for &(j, count) in free.iter().rev() {
                point[j] = self.axes[j].level(rest % count);
                rest /= count;
            }
            for (region, list) in self.regions.iter().zip(&lists) {
                region.scatter(&list[(rest % list.len() as u64) as usize], &mut point);
                rest /= list.len() as u64;
            }
            points.push(&point);
        }
        Some(points)
    }

    fn grid_size(&self) -> Option<u64> {
        self.axes.iter().try_fold(1u64, |size, axis| size.checked_mul(axis.count()?))
    }
}
