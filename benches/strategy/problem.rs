//! A problem, and what a run on it falls short by.

use crate::random::Dice;
use bo_core::Space;
use bo_optimizer::{Optimizer, Strategy};

type Loss = Box<dyn Fn(&[f64]) -> f64 + Send + Sync>;

/// Each seed draws another problem of a family.
#[derive(Clone, Copy)]
pub struct Family {
    pub name: &'static str,
    pub budget: usize,
    pub batch: usize,
    pub draw: fn(&mut Dice) -> Problem,
}

pub fn family(name: &'static str, budget: usize, batch: usize, draw: fn(&mut Dice) -> Problem) -> Family {
    Family { name, budget, batch, draw }
}

pub struct Problem {
    pub space: Space,
    loss: Loss,
    best: f64,
    /// The median loss.
    typical: f64,
}

impl Problem {
    /// Its optimum is found by going through a finite space, and otherwise by many local searches.
    pub fn new(space: Space, loss: impl Fn(&[f64]) -> f64 + Send + Sync + 'static) -> Self {
        const SAMPLES: usize = 4000;
        let mut dice = Dice::new("survey", 0);
        let listed = space.enumerate(100_000);
        let units: Vec<Vec<f64>> = match &listed {
            Some(all) => all.iter().map(<[f64]>::to_vec).collect(),
            None => (0..SAMPLES).map(|_| space.sample(&mut dice.0)).collect(),
        };
        let at = |unit: &[f64]| loss(&space.decode(unit));
        let mut survey: Vec<_> = units.into_iter().map(|unit| (at(&unit), unit)).collect();
        survey.retain(|(loss, _)| loss.is_finite());
        survey.sort_by(|a, b| a.0.total_cmp(&b.0));
        let starts = survey.iter().take(if listed.is_some() { 0 } else { 8 });
        let best = starts.map(|(_, unit)| descend(&space, at, unit, &mut dice)).fold(survey[0].0, f64::min);
        Self { typical: survey[survey.len() / 2].0, best, space, loss: Box::new(loss) }
    }

    pub fn on_cube(dim: usize, loss: impl Fn(&[f64]) -> f64 + Send + Sync + 'static) -> Self {
        Self::new(Space::from_bounds(&vec![(0.0, 1.0); dim]).unwrap(), loss)
    }

    /// The same, with a least loss that is known to be 0.
    pub fn down_to_zero(self) -> Self {
        Self { best: 0.0, ..self }
    }

    /// The gap to the optimum as a share of a typical point's, and at most 1.
    pub fn regret(&self, point: &[f64]) -> f64 {
        (((self.loss)(point) - self.best) / (self.typical - self.best)).clamp(0.0, 1.0)
    }

    /// Spends the budget. The `noise` is a share of a typical point's gap.
    pub fn run(
        &self,
        family: &Family,
        strategy: impl Strategy + 'static,
        noise: f64,
        seed: u64,
    ) -> Optimizer {
        let mut dice = Dice::new("noise", seed);
        let mut optimizer =
            Optimizer::new(self.space.clone()).seed(seed).budget(family.budget).strategy(strategy);
        while optimizer.history().len() < family.budget {
            for trial in optimizer.ask_trials(family.batch).unwrap() {
                let error = noise * (self.typical - self.best) * dice.normal();
                optimizer.tell_trial(trial.id, (self.loss)(&trial.point) + error).unwrap();
            }
        }
        optimizer
    }
}

/// The least loss that random steps find from `start`. Some move all coordinates a little, and some redraw one.
fn descend(space: &Space, loss: impl Fn(&[f64]) -> f64, start: &[f64], dice: &mut Dice) -> f64 {
    let mut point = start.to_vec();
    let mut least = loss(&point);
    for step in 0..1500 {
        let mut next = point.clone();
        if step % 3 == 0 {
            next[step / 3 % point.len()] = dice.between(-0.1, 1.1);
        } else {
            let size = 0.1 * 0.01f64.powf(dice.between(0.0, 1.0));
            next.iter_mut().for_each(|x| *x += size * dice.normal());
        }
        space.snap(&mut next);
        let found = loss(&next);
        if found < least {
            least = found;
            point = next;
        }
    }
    least
}
