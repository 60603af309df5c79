//! From a study's runs to summaries, paired comparisons and a verdict.

mod comparison;
mod summary;
mod verdict;

pub use comparison::Comparison;
pub use summary::{ArmSummary, Metric};

use crate::stats::{Bootstrap, Interval, ranks};
use crate::{Outputs, Plan, Result, Results};
use comparison::Differences;
use std::collections::BTreeSet;
use summary::Scores;

/// All that a report on a study needs. It is a function of the runs alone.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Analysis {
    /// The study.
    pub plan: Plan,
    /// What the ranks and the verdict go by: the final gap or, if runs stop at a gap, the cumulative one.
    pub headline: Metric,
    /// One entry per problem.
    pub problems: Vec<ProblemSummary>,
    /// Each arm's mean rank over all problems, from 1 for the best. A failed run ranks last.
    pub ranks: Vec<Interval>,
    /// Every pair of arms on every problem by every metric and, given several problems, by overall rank.
    pub comparisons: Vec<Comparison>,
    /// The instruction sets that the runs were made with.
    pub instruction_sets: BTreeSet<String>,
}

/// The arms' results on one problem.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ProblemSummary {
    /// If the optimum is unknown, the best value of any run, from which gaps are then measured.
    pub stand_in_optimum: Option<f64>,
    /// What its runs measured, if that was more than one value to minimise or maximise.
    pub outputs: Option<Outputs>,
    /// One entry per arm.
    pub arms: Vec<ArmSummary>,
    /// Each arm's mean rank among the runs on the same instance.
    pub ranks: Vec<Interval>,
}

impl Results {
    /// Summarises and compares the arms. It reads one run at a time, and keeps a few numbers of each.
    pub fn analyze(&self) -> Result<Analysis> {
        self.check_complete()?;
        let plan = self.plan().clone();
        let headline = if plan.stop_at_gap.is_some() { Metric::CumulativeGap } else { Metric::FinalGap };
        let bootstrap = Bootstrap::new(plan.seed.derive("bootstrap"));
        let (mut problems, mut comparisons, mut instruction_sets) = (Vec::new(), Vec::new(), BTreeSet::new());
        let as_rank = |mean: Interval| mean.within(1.0, plan.arms.len() as f64);
        // For each arm, problem and seed.
        let mut all_ranks = vec![Vec::new(); plan.arms.len()];

        for (p, problem) in plan.problems.iter().enumerate() {
            let stand_in_optimum = self.stand_in_optimum(&problem.name, &mut instruction_sets)?;
            let summarize =
                |arm| summary::summarize(self.runs(&problem.name, arm), stand_in_optimum, &bootstrap);
            let (arms, scores): (Vec<_>, Vec<_>) =
                plan.arms.iter().map(String::as_str).map(summarize).collect::<Result<_>>()?;
            for (metric, [a, b]) in
                Metric::ALL.into_iter().flat_map(|m| pairs(arms.len()).map(move |ab| (m, ab)))
            {
                let differences = Differences::of_scores(&scores[a], &scores[b], metric);
                comparisons.extend(differences.compare(Some(p), metric, [a, b], &plan)?);
            }
            let by_arm = rank_arms(&scores, headline);
            let ranks =
                by_arm.iter().map(|ranks| bootstrap.mean(ranks).map(as_rank)).collect::<Result<_>>()?;
            all_ranks.iter_mut().zip(by_arm).for_each(|(all, ranks)| all.push(ranks));
            let outputs =
                self.runs(&problem.name, &plan.arms[0]).next().transpose()?.and_then(|run| run.outputs);
            problems.push(ProblemSummary { stand_in_optimum, outputs, arms, ranks });
        }
        for [a, b] in pairs(plan.arms.len()).filter(|_| problems.len() > 1) {
            let differences = Differences::of_ranks(&all_ranks[a], &all_ranks[b]);
            comparisons.extend(differences.compare(None, headline, [a, b], &plan)?);
        }
        comparison::adjust(&mut comparisons);
        let ranks =
            all_ranks.iter().map(|ranks| bootstrap.pooled(ranks).map(as_rank)).collect::<Result<_>>()?;
        Ok(Analysis { plan, headline, problems, ranks, comparisons, instruction_sets })
    }

    fn stand_in_optimum(
        &self,
        problem: &str,
        instruction_sets: &mut BTreeSet<String>,
    ) -> Result<Option<f64>> {
        let mut best = None;
        for run in self.plan().arms.iter().flat_map(|arm| self.runs(problem, arm)) {
            let run = run?;
            if run.optimum.is_none() {
                best = best.into_iter().chain(run.best()).reduce(|a, b| run.better(a, b));
            }
            instruction_sets.insert(run.instruction_set);
        }
        Ok(best)
    }
}

fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| [a, b]))
}

/// Each arm's rank on each instance.
fn rank_arms(arms: &[Scores], metric: Metric) -> Vec<Vec<f64>> {
    let mut by_arm = vec![Vec::new(); arms.len()];
    for seed in 0..arms[0].len() {
        let score = |arm: &Scores| arm[seed].map_or(f64::INFINITY, |scores| scores[metric as usize]);
        let instance = ranks(&arms.iter().map(score).collect::<Vec<_>>());
        by_arm.iter_mut().zip(instance).for_each(|(ranks, rank)| ranks.push(rank));
    }
    by_arm
}
