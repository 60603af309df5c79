//! The ways to take points out of a space, and to name the cause if none is left.

use super::checks::Kind;
use super::sums::Sums;
use super::table::Table;
use super::{Offer, Space};
use crate::{Constraint, Domain, Error, Points, Result, Rule, Seed};
use std::sync::Arc;

impl Space {
    /// Keeps only the points that also meet these constraints. It is an error if there are none.
    ///
    /// [`Space::decode`] makes continuous values meet them as exactly as floating point allows. Stepped
    /// values meet them as decimals do: 0.1 + 0.2 is at most 0.3. A parameter that does not exist counts as 0.
    pub fn constrained(mut self, constraints: Vec<Constraint>) -> Result<Self> {
        if constraints.is_empty() {
            return Ok(self);
        }
        self.constraints.extend(constraints);
        self.rebuilt()
    }

    /// Keeps only the points that also meet these rules. It is an error if none is found.
    pub fn restricted(mut self, rules: Vec<Rule>) -> Result<Self> {
        if rules.is_empty() {
            return Ok(self);
        }
        self.rules.extend(rules);
        let space = self.rebuilt()?;
        space.check_absences()?;
        Ok(space)
    }

    /// Keeps only these candidates, in the user's units, and of them only those that the space allows otherwise.
    /// They may lie between a range's steps. It is an error if none is left.
    pub fn among(mut self, candidates: &Points) -> Result<Self> {
        self.table = Some(Table::new(&self, candidates)?.into());
        self.rebuilt()
    }

    /// Keeps only the points at which a parameter exists and has this value, which may lie between a range's steps.
    /// Points are encoded as before, so results at other values still inform a model.
    pub fn pinned(mut self, name: &str, value: f64) -> Result<Self> {
        let fault = |reason: String| Error::Fixed { name: name.into(), reason };
        let j = crate::parameter::position_of(name, &self.parameters).map_err(fault)?;
        let unit = self.axes[j].encode(value).map_err(|reason| fault(reason.into()))?;
        let is_on_steps = self.axes[j].decode(unit) == value;
        let objection = match self.parameters[j].domain {
            Domain::Range { low, high, .. } if !(low..=high).contains(&value) => {
                Some(format!("{value} is outside its range, from {low} to {high}"))
            }
            Domain::Levels(_) | Domain::Choice(_) if !is_on_steps => {
                Some(format!("{value} is not among its values"))
            }
            _ if self.admits_value(j, value) => None,
            _ if self.is_pinned(j) => Some("it is already fixed at another value".into()),
            _ => Some("that value is unavailable".into()),
        };
        objection.map_or(Ok(()), |reason| Err(fault(reason)))?;
        self.offers[j] = Offer::Pinned { value, unit };
        let noun = if self.table.is_some() {
            "candidate"
        } else {
            "setting that meets the conditions, constraints and rules"
        };
        let has_others = (0..self.dim()).any(|other| other != j && self.is_pinned(other));
        let others = if has_others { " beside the other fixed ones" } else { "" };
        self.rebuilt().map_err(|_| fault(format!("no {noun} has that value{others}")))
    }

    /// Keeps only the points that agree with `point` in the named parameters, or lack those that it lacks.
    pub fn sharing(mut self, names: &[impl AsRef<str>], point: &[f64]) -> Result<Self> {
        Error::check_dimension(self.dim(), point.len())?;
        let absent = self.absent(point);
        for name in names.iter().map(AsRef::as_ref) {
            self = match self.position(name) {
                Some(j) if absent.contains(&j) => {
                    self.rules.push(Rule::forbid(self.parameters[j].when.clone()));
                    self.rebuilt()?
                }
                position => self.pinned(name, position.map_or(0.0, |j| point[j]))?,
            };
        }
        Ok(self)
    }

    /// Keeps only the [candidates](Self::candidates) at these positions. There must be at least one.
    pub fn shortlisted(&self, positions: &[usize]) -> Result<Self> {
        let table = self.table.as_ref().filter(|_| !positions.is_empty()).ok_or(Error::EmptySpace)?;
        Ok(Self { table: Some(table.select(positions).into()), ..self.clone() })
    }

    /// The space that a model describes: with no list of candidates, and with no value fixed or unavailable.
    #[must_use]
    pub fn relaxed(&self) -> Self {
        if self.table.is_none() && self.offers.iter().all(|offer| *offer == Offer::All) {
            return self.clone();
        }
        let relaxed = Self { table: None, offers: vec![Offer::All; self.dim()], ..self.clone() };
        // A search may miss a thin region that the candidates lie in.
        relaxed.rebuilt().unwrap_or_else(|_| self.clone())
    }

    /// Works out again all that follows from the definition.
    fn rebuilt(mut self) -> Result<Self> {
        let mut sums = self.constraints.clone();
        // The rule behind each of the sums that follow the constraints.
        let mut origins = Vec::new();
        let mut checks = Vec::new();
        for (index, rule) in self.rules.iter().enumerate() {
            let (own_checks, own_sums) =
                self.compile(index, rule).map_err(|reason| Error::Rule { index, reason })?;
            checks.extend(own_checks);
            origins.extend(own_sums.iter().map(|_| index));
            sums.extend(own_sums);
        }
        let pinned = self.conditions.order.iter().filter(|&&j| self.is_pinned(j));
        checks.extend(pinned.map(|&j| self.existence_check(j)));
        let stated = self.constraints.len();
        let blame = |error| match error {
            Error::Constraint { index, reason } if index >= stated => {
                Error::Rule { index: origins[index - stated], reason }
            }
            error => error,
        };
        self.checks = checks;
        self.sums = Sums::new(&sums, &self.parameters).map_err(blame)?.into();
        self.listed = Arc::default();
        // Where a parameter may be absent, some branch may meet a sum that the whole does not.
        if !self.conditions.order.iter().any(|&j| self.sums.has(j)) && self.regions(&[]).is_none() {
            self.solve(&[]).map_err(blame)?;
        }
        match self.table.take() {
            Some(table) => self.table = Some(table.allowed(&self).map_err(blame)?),
            None => {
                self.anchors = self.find_anchors().ok_or_else(|| blame(self.cause_of_emptiness()))?.into()
            }
        }
        Ok(self)
    }

    /// The first rule that leaves no point, or else the sum that does.
    fn cause_of_emptiness(&self) -> Error {
        let has_points = |&count: &usize| {
            let checks = self.checks[..count].to_vec();
            Self { checks, listed: Arc::default(), ..self.clone() }.find_anchors().is_some()
        };
        let counts: Vec<usize> = (0..self.checks.len()).collect();
        let Some(last) = counts.partition_point(has_points).checked_sub(1) else {
            let centre = self.values_at(&vec![0.5; self.dim()]);
            return self.solve(&self.held(&centre, false)).err().unwrap_or(Error::EmptySpace);
        };
        let others = if last == 0 && self.constraints.is_empty() {
            ""
        } else {
            ", together with the other restrictions"
        };
        let reason = format!("it leaves no setting{others}");
        self.checks[last].rule.map_or(Error::EmptySpace, |index| Error::Rule { index, reason })
    }

    /// A formula about a conditional parameter was most likely not meant for the points that lack it.
    fn check_absences(&self) -> Result<()> {
        const DRAWS: usize = 500;
        if self.conditions.is_empty() {
            return Ok(());
        }
        let mut rng = Seed::new(0).derive("absences").rng();
        let points: Vec<_> = (0..DRAWS).map(|_| self.values_at(&self.draw_axes(&mut rng))).collect();
        let masked: Vec<_> = points.iter().map(|point| self.masked(point)).collect();
        for check in &self.checks {
            let (Kind::Comparison { comparison, .. }, Some(index)) = (&check.kind, check.rule) else {
                continue;
            };
            let is_met = |point: &&[f64]| check.holds(point, point);
            for j in comparison.variables() {
                let applicable = masked.iter().map(|point| &**point).filter(|point| check.applies(point));
                let (without, with): (Vec<_>, Vec<_>) = applicable.partition(|point| point[j].is_nan());
                let is_common = 10 * with.iter().copied().filter(is_met).count() > with.len();
                if is_common && without.len() >= DRAWS / 20 && !without.iter().any(is_met) {
                    let name = &self.parameters[j].name;
                    let reason = format!(
                        "it rules out the settings that have no `{name}`, where that counts as 0: say `when` it applies"
                    );
                    return Err(Error::Rule { index, reason });
                }
            }
        }
        Ok(())
    }
}
