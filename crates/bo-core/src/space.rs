//! A space is its parameters' axes, narrowed in layers: `conditions` say which parameters exist, `sums` keep linear
//! constraints, and `checks` hold the rules of any other shape. A `table` replaces all of them by a list.

mod checks;
mod conditions;
mod definition;
mod listing;
mod narrowing;
mod repair;
mod sampling;
mod sums;
mod table;

use crate::axis::{Axis, position};
use crate::{Constraint, Domain, Error, Features, Parameter, Points, Result, Rule};
use checks::Check;
use conditions::Conditions;
use definition::Definition;
use sampling::Anchors;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::sync::{Arc, OnceLock};
use sums::Sums;
use table::Table;

/// The points that may be tried, and the map between the user's units and the unit cube.
///
/// The cube has one coordinate per parameter. Not all of it need be feasible: [`Space::sample`] and
/// [`Space::snap`] give points that are.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Definition", into = "Definition")]
pub struct Space {
    parameters: Vec<Parameter>,
    axes: Vec<Axis>,
    features: Features,
    conditions: Conditions,
    /// For each parameter, the values that are left of it.
    offers: Vec<Offer>,
    constraints: Vec<Constraint>,
    rules: Vec<Rule>,
    /// The only feasible points, where they are not a whole grid.
    table: Option<Arc<Table>>,

    // What follows from the above.
    sums: Arc<Sums>,
    checks: Vec<Check>,
    anchors: Arc<Anchors>,
    /// Every point, if that is more than a product of the axes and quick to work out.
    listed: Arc<OnceLock<Option<Points>>>,
}

/// The values of a parameter that may be suggested.
#[derive(Debug, Clone, PartialEq)]
enum Offer {
    All,
    /// Those at these coordinates of the cube, in order.
    Available(Vec<f64>),
    Pinned {
        value: f64,
        unit: f64,
    },
}

impl PartialEq for Space {
    fn eq(&self, other: &Self) -> bool {
        self.offers == other.offers
            && self.constraints == other.constraints
            && self.rules == other.rules
            && self.table.as_deref() == other.table.as_deref()
            && self.parameters == other.parameters
    }
}

impl Space {
    /// All combinations of the parameters' values.
    pub fn new(parameters: Vec<Parameter>) -> Result<Self> {
        if parameters.is_empty() {
            return Err(Error::EmptySpace);
        }
        let mut names = HashSet::new();
        let mut axes = Vec::new();
        let mut offers = Vec::new();
        for parameter in &parameters {
            let fault = |reason| Error::Parameter { name: parameter.name.clone(), reason };
            if !names.insert(&parameter.name) {
                return Err(fault("the name is used twice".into()));
            }
            let axis = Axis::new(parameter).map_err(fault)?;
            offers.push(Offer::new(parameter, &axis).map_err(fault)?);
            axes.push(axis);
        }
        Ok(Self {
            features: Features::new(&parameters, &axes),
            conditions: Conditions::new(&parameters)?,
            axes,
            offers,
            parameters,
            constraints: Vec::new(),
            rules: Vec::new(),
            table: None,
            sums: Arc::default(),
            checks: Vec::new(),
            anchors: Arc::default(),
            listed: Arc::default(),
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
        let whole = Self::new(parameters)?;
        for row in rows {
            let unit = whole.encode(row)?;
            if let Some(j) = (0..unit.len()).find(|&j| whole.axes[j].snap(unit[j]) != unit[j]) {
                let name = whole.parameters[j].name.clone();
                return Err(Error::Value { name, value: row[j], reason: "it is off its range or its steps" });
            }
        }
        let space = whole.clone().among(rows)?;
        let grid_size = whole.axes.iter().try_fold(1u64, |size, axis| size.checked_mul(axis.count()?));
        let is_whole_grid = space.candidates().map(|rows| rows.len() as u64) == grid_size;
        Ok(if is_whole_grid { whole } else { space })
    }

    /// The linear constraints.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The restrictions of other shapes.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The feasible points, in the unit cube, if the space is a list of them.
    pub fn candidates(&self) -> Option<&Points> {
        self.table.as_ref().map(|table| &table.units)
    }

    /// The number of parameters.
    pub fn dim(&self) -> usize {
        self.parameters.len()
    }

    /// The parameters, in the order of a point's coordinates.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The position of the parameter with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }

    /// What models and designs see of a point of the unit cube.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// Features that are linear in the user's numbers, and how much of its parameter one unit of each is.
    pub fn linear_features(&self) -> (Features, Vec<f64>) {
        self.features.linear(&self.axes)
    }

    /// How many values parameter `index` has, available or not, unless it is continuous.
    pub fn levels(&self, index: usize) -> Option<u64> {
        self.axes.get(index)?.count()
    }

    /// The values of parameter `index` that may be suggested, in order, unless it is continuous or has more than `limit`.
    pub fn values(&self, index: usize, limit: u64) -> Option<Vec<f64>> {
        Some(self.coordinates(index, limit)?.into_iter().map(|unit| self.value(index, unit)).collect())
    }

    /// The same as coordinates of the unit cube.
    pub fn coordinates(&self, index: usize, limit: u64) -> Option<Vec<f64>> {
        let count = self.offered_count(index).filter(|&count| count <= limit)?;
        Some(match &self.offers[index] {
            Offer::All => (0..count).map(|i| self.axes[index].level(i)).collect(),
            Offer::Available(units) => units.clone(),
            &Offer::Pinned { unit, .. } => vec![unit],
        })
    }

    fn offered_count(&self, index: usize) -> Option<u64> {
        match self.offers.get(index)? {
            Offer::All => self.axes[index].count(),
            Offer::Available(units) => Some(units.len() as u64),
            Offer::Pinned { .. } => Some(1),
        }
    }

    /// Whether parameter `index` is [fixed](Self::pinned).
    pub fn is_pinned(&self, index: usize) -> bool {
        matches!(self.offers.get(index), Some(Offer::Pinned { .. }))
    }

    /// Whether every combination of the values of the parameters that are not fixed is a feasible point of its own.
    pub fn is_product(&self) -> bool {
        self.table.is_none()
            && self.sums.is_empty()
            && self.checks.is_empty()
            && self.conditions.is_empty()
            && self.offers.iter().all(|offer| !matches!(offer, Offer::Available(_)))
    }

    /// Maps a point to the unit cube. Numbers outside their range land outside the cube, and unlisted ones between
    /// their neighbours. What it holds for a parameter that does not exist there is ignored.
    pub fn encode(&self, point: &[f64]) -> Result<Vec<f64>> {
        Error::check_dimension(self.dim(), point.len())?;
        let masked = self.masked(point);
        let coordinate = |j: usize| {
            let value = point[j];
            let is_unlisted = |count| value.fract() != 0.0 || !(0.0..count as f64).contains(&value);
            let unit = match self.axes[j].count().filter(|_| self.parameters[j].is_categorical()) {
                _ if masked[j].is_nan() && !self.conditions.holds(j, &masked) => Ok(self.resting_place(j)),
                Some(count) if is_unlisted(count) => Err("it is not among the listed values"),
                _ => self.axes[j].encode(value),
            };
            unit.map_err(|reason| Error::Value { name: self.parameters[j].name.clone(), value, reason })
        };
        (0..self.dim()).map(coordinate).collect()
    }

    /// Maps a point of the unit cube to the user's units, exactly within bounds and on steps. A candidate gets the very
    /// numbers that it was given with.
    pub fn decode(&self, unit: &[f64]) -> Vec<f64> {
        if let Some(row) = self.table.as_ref().and_then(|table| table.values_at(unit)) {
            return row.to_vec();
        }
        let mut point = self.values_at(unit);
        if point.len() == self.dim() && !self.sums.is_empty() {
            let regions = self.regions(&self.held(&point, true));
            regions.iter().flat_map(|regions| regions.iter()).for_each(|region| region.polish(&mut point));
        }
        point
    }

    fn values_at(&self, unit: &[f64]) -> Vec<f64> {
        unit.iter().take(self.dim()).enumerate().map(|(j, &u)| self.value(j, u)).collect()
    }

    /// The value of parameter `index` at a coordinate of the unit cube, whatever the constraints.
    ///
    /// # Panics
    /// If there is no such parameter.
    pub fn value(&self, index: usize, unit: f64) -> f64 {
        match self.offers[index] {
            Offer::Pinned { value, unit: pinned } if unit == pinned => value,
            _ => self.axes[index].decode(unit),
        }
    }

    /// Whether a point of the unit cube is feasible.
    pub fn contains(&self, unit: &[f64]) -> bool {
        if let Some(table) = &self.table {
            return table.values_at(unit).is_some();
        }
        if unit.len() != self.dim() {
            return false;
        }
        let mut settled = unit.to_vec();
        let regions = self.choose_branch(&mut settled);
        settled == unit
            && regions.is_some_and(|regions| regions.iter().all(|region| region.contains(unit)))
            && self.broken_check(unit).is_none()
    }

    /// Whether a point in the user's units keeps to the bounds, constraints and rules, as a run that was really made
    /// does: it may lie between steps, a little beyond a list, and miss a limit by the rounding of its digits. It
    /// need not be among the candidates.
    pub fn admits(&self, point: &[f64]) -> bool {
        if point.len() != self.dim() {
            return false;
        }
        let masked = self.masked(point);
        (0..self.dim()).all(|j| !self.conditions.holds(j, &masked) || self.admits_value(j, point[j]))
            && self.sums.admit(&masked)
            && self.checks.iter().all(|check| check.admits(point, &masked))
    }

    fn admits_value(&self, j: usize, value: f64) -> bool {
        /// How far beyond the end of a list a number may lie, as a share of the last gap.
        const BEYOND: f64 = 0.1;
        match (&self.offers[j], &self.parameters[j].domain, &self.axes[j]) {
            (&Offer::Pinned { value: pinned, .. }, ..) => value == pinned,
            (_, &Domain::Range { low, high, .. }, _) => (low..=high).contains(&value),
            (offer, _, Axis::Listed(values)) => {
                let place = position(values, value + 0.0);
                let nearest = self.axes[j].level(place.round() as u64);
                (-BEYOND..=values.len() as f64 - 1.0 + BEYOND).contains(&place)
                    && offer.nearest(nearest) == nearest
            }
            _ => true,
        }
    }
}

impl Offer {
    fn new(parameter: &Parameter, axis: &Axis) -> Result<Self, String> {
        if parameter.unavailable.is_empty() {
            return Ok(Self::All);
        }
        let Axis::Listed(values) = axis else {
            return Err("only listed values can be unavailable: forbid a part of a range instead".into());
        };
        let gone = parameter.values_named(&parameter.unavailable)?;
        let left = (0..values.len()).filter(|&i| !gone.contains(&values[i]));
        let units: Vec<f64> = left.map(|i| axis.level(i as u64)).collect();
        if units.is_empty() {
            Err("all of its values are unavailable".into())
        } else {
            Ok(Self::Available(units))
        }
    }

    /// The coordinate on offer that is nearest to one on the axis's steps.
    fn nearest(&self, unit: f64) -> f64 {
        match self {
            Self::All => unit,
            &Self::Pinned { unit, .. } => unit,
            Self::Available(units) => {
                let above = units.partition_point(|&other| other < unit).min(units.len() - 1);
                let below = above.saturating_sub(1);
                units[if unit - units[below] < units[above] - unit { below } else { above }]
            }
        }
    }
}
