//! Families of problems, and how runs on them are scored.

use crate::problem::{Family, Problem};
use crate::random::Dice;
use bo_optimizer::Strategy;
use rayon::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    /// The mean regret at 20%, 30%, … 100% of the budget, and the last of those.
    OnTheWay,
    /// The logarithm of the regret at half the budget and at its end, which rewards precision.
    Logarithm,
    /// With noise: the true regret of the tried points on the way, and of the recommended one.
    Recommended,
}

/// On the way, and at the end.
pub type Score = [f64; 2];

pub struct Suite {
    pub families: Vec<Family>,
    pub measure: Measure,
    /// For each family, one problem for each seed.
    problems: Vec<Vec<Problem>>,
}

impl Suite {
    pub fn new(families: Vec<Family>, measure: Measure, seeds: u64) -> Self {
        let draws = |family: &Family| {
            (0..seeds).into_par_iter().map(|seed| (family.draw)(&mut Dice::new(family.name, seed))).collect()
        };
        Self { problems: families.iter().map(draws).collect(), families, measure }
    }

    /// For each family and seed, the score of the `strategy` that is made for it.
    pub fn scores<S: Strategy + 'static>(
        &self,
        strategy: impl Fn(&Family, &Problem, u64) -> S + Sync,
    ) -> Vec<Vec<Score>> {
        let of_family = |(family, problems): (&Family, &Vec<Problem>)| {
            let score = |(seed, problem): (usize, &Problem)| {
                self.score(family, problem, strategy(family, problem, seed as u64), seed as u64)
            };
            problems.par_iter().enumerate().map(score).collect()
        };
        self.families.iter().zip(&self.problems).map(of_family).collect()
    }

    fn score(
        &self,
        family: &Family,
        problem: &Problem,
        strategy: impl Strategy + 'static,
        seed: u64,
    ) -> Score {
        /// Precision beyond this earns nothing.
        const FLOOR: f64 = 1e-5;
        /// The noise, as a share of a typical point's gap to the optimum.
        const NOISE: f64 = 0.08;
        let noise = if self.measure == Measure::Recommended { NOISE } else { 0.0 };
        let optimizer = problem.run(family, strategy, noise, seed);
        let regrets: Vec<f64> = optimizer.history().points().map(|point| problem.regret(point)).collect();
        let after =
            |tenths: usize| regrets[..family.budget * tenths / 10].iter().copied().fold(1.0, f64::min);
        let on_the_way = (2..=10).map(after).sum::<f64>() / 9.0;
        match self.measure {
            Measure::OnTheWay => [on_the_way, after(10)],
            Measure::Logarithm => [5, 10].map(|tenths| after(tenths).max(FLOOR).ln()),
            Measure::Recommended => [on_the_way, problem.regret(&optimizer.recommend().unwrap())],
        }
    }

    /// Each family's mean regret, by one of the two scores.
    pub fn means(&self, scores: &[Vec<Score>], which: usize) -> Vec<f64> {
        let mean =
            |scores: &Vec<Score>| scores.iter().map(|score| score[which]).sum::<f64>() / scores.len() as f64;
        let means = scores.iter().map(mean);
        means.map(|mean| if self.measure == Measure::Logarithm { mean.exp() } else { mean }).collect()
    }
}
