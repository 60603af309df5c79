//! Experiments 1 and 3: optimise from each design, and follow the gap to the optimum.

use super::case::{ARMS, Case};
use super::lab::Lab;
use super::method::Method;
use super::paired::Paired;
use super::scales::Scales;
use crate::{Result, new_study};
use bo_optimizer::{Design, Length, Protocol, Schedule};
use bo_study::{Arm, Problem, Setup};

/// The thesis ends a run at this gap. Its curve keeps the last value.
const CLOSE_ENOUGH: f64 = 0.1;

/// An initial design's name, and the design for a case.
pub(super) type Start = (String, Box<dyn Fn(&Case) -> Design>);

pub(super) fn percentile_start(name: impl Into<String>, percentile: f64) -> Start {
    (name.into(), Box::new(move |case| case.percentile(percentile)))
}

/// The gaps of optimisation runs that differ only in their initial design.
#[derive(Debug, Clone)]
pub struct Searches {
    pub(super) protocol: Protocol,
    pub(super) method: Method,
    /// By case, design and seed: the gap after the design, and after each iteration.
    pub(super) gaps: Vec<Vec<Vec<Vec<f64>>>>,
}

impl Lab<'_> {
    /// Optimises every instance from a design at the 5th percentile of diversity, and from one at the 95th.
    pub fn search(&self, cases: &[Case], protocol: Protocol, method: Method) -> Result<Searches> {
        self.search_from(&ARMS.map(|(name, at)| percentile_start(name, at)), cases, protocol, method)
    }

    pub(super) fn search_from(
        &self,
        starts: &[Start],
        cases: &[Case],
        protocol: Protocol,
        method: Method,
    ) -> Result<Searches> {
        let fixed: Vec<Option<Scales>> = match method.held {
            Some(factor) => (self.optimal(cases, protocol, method.nu)?.into_iter())
                .map(|optimal| Some(Scales { lengthscale: factor * optimal.lengthscale, ..optimal }))
                .collect(),
            None => vec![None; cases.len()],
        };
        let problems = cases.iter().zip(&fixed).map(|(case, fixed)| {
            let name = case.problem.clone();
            Problem::new(&case.problem, move |seed| bo_testfns::by_name(&name, seed))
                .budget(case.size + case.iterations)
                .settings(format!("{fixed:?}"))
        });
        let arms = starts.iter().map(|(name, design)| {
            let designs: Vec<_> = cases.iter().map(|case| (case.size, design(case))).collect();
            let (settings, fixed) = (format!("{protocol:?} {method:?} {designs:?}"), fixed.clone());
            let schedule = move |setup: &Setup| -> Result<Schedule> {
                let (size, design) = designs[setup.problem_index];
                let step = method.step(protocol, fixed[setup.problem_index], setup.objective.goal())?;
                Ok(Schedule::new().stage(Length::Count(size), design).stage(Length::Rest, step))
            };
            Arm::new(name, schedule).settings(settings)
        });
        let study = new_study(1).seeds(self.seeds).stop_at_gap(CLOSE_ENOUGH).problems(problems).arms(arms);
        let results = self.options.runner().run(&study)?;

        let curves = |case: &Case, name: &str| {
            let runs = results.completed(&case.problem, name)?;
            Ok(runs.iter().map(|run| run.gaps().split_off(case.size - 1)).collect())
        };
        let gaps = cases.iter().map(|case| starts.iter().map(|(name, _)| curves(case, name)).collect());
        Ok(Searches { protocol, method, gaps: gaps.collect::<Result<_>>()? })
    }
}

impl Searches {
    /// The cumulative optimality gaps (COG) of the first two designs.
    pub(super) fn cog(&self) -> Paired {
        self.cog_of([0, 1])
    }

    pub(super) fn cog_of(&self, designs: [usize; 2]) -> Paired {
        self.measure(designs, |gaps| gaps[1..].iter().sum())
    }

    /// The gaps that the first two designs leave, before any iteration.
    pub(super) fn first_gap(&self) -> Paired {
        self.measure([0, 1], |gaps| gaps[0])
    }

    fn measure(&self, designs: [usize; 2], measure: fn(&[f64]) -> f64) -> Paired {
        let case =
            |runs: &Vec<Vec<Vec<f64>>>| designs.map(|i| runs[i].iter().map(|gaps| measure(gaps)).collect());
        Paired(self.gaps.iter().map(case).collect())
    }
}
