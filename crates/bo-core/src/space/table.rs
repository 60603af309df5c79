//! A list of the only feasible points.

use super::Space;
use crate::{Domain, Error, Points, Result, last_digit};
use std::cmp::Ordering;
use std::sync::Arc;

/// Different points, in the order in which they were given.
#[derive(Debug)]
pub(super) struct Table {
    /// As the user wrote them.
    pub values: Points,
    pub units: Points,
    /// Their positions, sorted by their coordinates in the cube.
    order: Vec<usize>,
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.values == other.values
    }
}

impl Table {
    /// The rows that are on any earlier list of the `space`.
    pub fn new(space: &Space, rows: &Points) -> Result<Self> {
        let mut values = Points::new(space.dim());
        let mut units = Points::new(space.dim());
        for row in rows {
            let unit = space.encode(row)?;
            if space.table.is_none() || space.contains(&unit) {
                let mut row = row.to_vec();
                space.canonicalize(&mut row);
                values.push(&row);
                units.push(&unit);
            }
        }
        let table = Self::sorted(values, units);
        let mut firsts = table.order.clone();
        firsts.dedup_by(|a, b| table.units[*a] == table.units[*b]);
        firsts.sort_unstable();
        Ok(if firsts.len() == table.order.len() { table } else { table.select(&firsts) })
    }

    fn sorted(values: Points, units: Points) -> Self {
        let mut order: Vec<usize> = (0..units.len()).collect();
        order.sort_by(|&a, &b| compare(&units[a], &units[b]));
        Self { values, units, order }
    }

    pub fn select(&self, positions: &[usize]) -> Self {
        let positions = positions.iter().copied();
        Self::sorted(self.values.select(positions.clone()), self.units.select(positions))
    }

    /// The rows that the rest of `space` allows. If there are none, the error names what took the last ones.
    pub fn allowed(self: Arc<Self>, space: &Space) -> Result<Arc<Self>> {
        let faults: Vec<_> = self.values.iter().map(|row| space.fault_of_candidate(row)).collect();
        let kept: Vec<usize> = (0..faults.len()).filter(|&i| faults[i].is_none()).collect();
        let reason = "it leaves no candidate".into();
        match faults.iter().max() {
            Some(None) => Ok(self),
            _ if !kept.is_empty() => Ok(self.select(&kept).into()),
            Some(&Some(Fault::Sum(index))) => Err(Error::Constraint { index, reason }),
            Some(&Some(Fault::Rule(Some(index)))) => Err(Error::Rule { index, reason }),
            Some(&Some(Fault::Value(j))) => Err(Error::Parameter {
                name: space.parameters[j].name.clone(),
                reason: "no candidate is within its bounds, or has one of its available values".into(),
            }),
            _ => Err(Error::EmptySpace),
        }
    }

    /// The user's numbers for a point of the cube, if it is listed.
    pub fn values_at(&self, unit: &[f64]) -> Option<&[f64]> {
        let place = self.order.binary_search_by(|&row| compare(&self.units[row], unit)).ok()?;
        Some(&self.values[self.order[place]])
    }

    /// The row nearest to a point of the cube. Different labels are 1 apart.
    pub fn nearest(&self, unit: &[f64], is_label: &[bool]) -> &[f64] {
        let mut nearest = 0;
        let mut least = f64::INFINITY;
        for (i, row) in self.units.iter().enumerate() {
            let mut sum = 0.0;
            let is_nearer = row.iter().zip(unit).zip(is_label).all(|((a, b), &is_label)| {
                sum += if is_label { f64::from(a != b) } else { (a - b) * (a - b) };
                sum < least
            });
            if is_nearer {
                nearest = i;
                least = sum;
            }
        }
        &self.units[nearest]
    }

    /// Adds the rows among `sorted`, which agree in their first `j` coordinates, that lie in the box from there on.
    fn within(&self, sorted: &[usize], j: usize, bounds: &[(f64, f64)], found: &mut Vec<usize>) {
        let Some(&(low, high)) = bounds.get(j) else { return found.extend(sorted) };
        let start = sorted.partition_point(|&row| self.units[row][j] < low);
        let mut rest = &sorted[start..sorted.partition_point(|&row| self.units[row][j] <= high)];
        while let Some(&first) = rest.first() {
            let equals = rest.partition_point(|&row| self.units[row][j] == self.units[first][j]);
            self.within(&rest[..equals], j + 1, bounds, found);
            rest = &rest[equals..];
        }
    }
}

fn compare(a: &[f64], b: &[f64]) -> Ordering {
    a.partial_cmp(b).unwrap_or(Ordering::Less)
}

/// What takes a candidate out, in the order in which that is tested.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Value(usize),
    Sum(usize),
    Rule(Option<usize>),
}

impl Space {
    fn fault_of_candidate(&self, row: &[f64]) -> Option<Fault> {
        let masked = self.masked(row);
        let is_offered = |j: usize| {
            let is_unlisted = matches!(&self.parameters[j].domain, Domain::Levels(_))
                && self.axes[j].encode(row[j]).is_ok_and(|unit| self.axes[j].decode(unit) != row[j]);
            masked[j].is_nan() || (self.admits_value(j, row[j]) && !is_unlisted)
        };
        let broken = || self.checks.iter().find(|check| !check.holds(row, &masked));
        (0..self.dim())
            .find(|&j| !is_offered(j))
            .map(Fault::Value)
            .or_else(|| self.sums.missed(&masked).map(Fault::Sum))
            .or_else(|| broken().map(|check| Fault::Rule(check.rule)))
    }

    /// As [`encode`](Self::encode), for a run that was really made. If its numbers are one candidate's, rounded to two
    /// decimals or five digits at the least, it is that candidate.
    pub fn identify(&self, point: &[f64]) -> Result<Vec<f64>> {
        /// The most that rounding may move a number, as a share of its range.
        const MOST: f64 = 0.005;
        let unit = self.encode(point)?;
        let Some(table) = self.table.as_ref().filter(|table| table.values_at(&unit).is_none()) else {
            return Ok(unit);
        };
        let masked = self.masked(point);
        let bounds = |j: usize| {
            let value = masked[j];
            if value.is_nan() || self.parameters[j].is_categorical() {
                return (unit[j], unit[j]);
            }
            let error = 1.001 * (0.5 * last_digit(value)).min(0.005f64.max(5e-5 * value.abs()));
            let end = |value: f64| self.axes[j].encode(value).unwrap_or(unit[j]);
            (
                end(value - error).clamp(unit[j] - MOST, unit[j]),
                end(value + error).clamp(unit[j], unit[j] + MOST),
            )
        };
        let mut found = Vec::new();
        table.within(&table.order, 0, &(0..self.dim()).map(bounds).collect::<Vec<_>>(), &mut found);
        Ok(if let [row] = found[..] { table.units[row].to_vec() } else { unit })
    }
}
