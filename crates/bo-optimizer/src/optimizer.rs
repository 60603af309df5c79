use crate::{Auto, Context, Error, Goal, History, Model, Outcome, Points, Result, Seed, Space, Strategy};
use bo_core::PointSet;
use serde::{Deserialize, Serialize};

/// The ask/tell loop: it turns a [`Strategy`]'s proposals into feasible, new points in the user's units.
pub struct Optimizer {
    space: Space,
    goal: Goal,
    seed: Seed,
    budget: Option<usize>,
    strategy: Box<dyn Strategy>,
    history: History,
    /// The same trials as strategies see them: in the unit cube, with losses.
    losses: History,
    taken: PointSet,
    /// The places of the pending trials.
    pending: Vec<usize>,
}

impl Optimizer {
    /// Minimises over `space` with the [default strategy](Auto), seed 0 and no stated budget.
    pub fn new(space: Space) -> Self {
        Self {
            space,
            goal: Goal::Minimize,
            seed: Seed::default(),
            budget: None,
            strategy: Box::new(Auto::default()),
            history: History::default(),
            losses: History::default(),
            taken: PointSet::default(),
            pending: Vec::new(),
        }
    }

    /// Sets the direction in which results get better.
    #[must_use]
    pub fn goal(mut self, goal: Goal) -> Self {
        self.goal = goal;
        for (loss, trial) in self.losses.trials.iter_mut().zip(&self.history.trials) {
            loss.outcome = as_loss(trial.outcome, goal);
        }
        self
    }

    /// Sets the seed of every random choice.
    #[must_use]
    pub fn seed(mut self, seed: impl Into<Seed>) -> Self {
        self.seed = seed.into();
        self
    }

    /// States how many trials there will be in all, so that the strategy can pace itself. It is not a limit.
    #[must_use]
    pub fn budget(mut self, budget: impl Into<Option<usize>>) -> Self {
        self.budget = budget.into();
        self
    }

    /// Replaces the default strategy.
    #[must_use]
    pub fn strategy(mut self, strategy: impl Strategy + 'static) -> Self {
        self.strategy = Box::new(strategy);
        self
    }

    /// The next point to try. It is pending until it is told, and is never one that was asked or told before.
    pub fn ask(&mut self) -> Result<Vec<f64>> {
        let context = Context {
            space: &self.space,
            history: &self.losses,
            taken: &self.taken,
            seed: self.seed,
            budget: self.budget,
        };
        let mut proposal = self.strategy.propose(&context)?;
        bo_core::Error::check_dimension(self.space.dim(), proposal.len())?;
        if proposal.iter().any(|x| x.is_nan()) {
            return Err(Error::Setting("the strategy proposed a point with a NaN coordinate".into()));
        }
        self.space.snap(&mut proposal);
        // Repeats are judged in the user's units, where different points of the cube may round to one.
        let mut rng = context.step_seed("repeat").rng();
        let others = std::iter::from_fn(|| self.space.sample_new(&self.taken, &mut rng)).take(1000);
        let mut points = [proposal].into_iter().chain(others).map(|unit| self.space.decode(&unit));
        let is_new =
            |point: &Vec<f64>| self.space.encode(point).is_ok_and(|unit| !self.taken.contains(&unit));
        let point = points.find(is_new).ok_or(Error::Exhausted)?;
        self.add(&point, Outcome::Pending)?;
        Ok(point)
    }

    /// `count` points to try side by side, or as many as the space has left.
    pub fn ask_batch(&mut self, count: usize) -> Result<Points> {
        let mut batch = Points::new(self.space.dim());
        for _ in 0..count {
            match self.ask() {
                Err(Error::Exhausted) => break,
                point => batch.push(&point?),
            }
        }
        Ok(batch)
    }

    /// Records the outcome of the pending trial at `point`, or else adds a trial. NaN and infinities are failures.
    ///
    /// The point need not have been asked for, and its numbers may lie outside their bounds.
    pub fn tell(&mut self, point: &[f64], outcome: impl Into<Outcome>) -> Result<()> {
        let outcome = checked(outcome.into());
        let place = self.pending.iter().position(|&i| self.history.trials[i].point == point);
        let Some(place) = place.filter(|_| outcome != Outcome::Pending) else {
            return self.add(point, outcome);
        };
        let i = self.pending.remove(place);
        self.history.trials[i].outcome = outcome;
        self.losses.trials[i].outcome = as_loss(outcome, self.goal);
        Ok(())
    }

    /// Adds a trial, even if one at the same point is pending. Use it to load a stored history.
    pub fn add(&mut self, point: &[f64], outcome: impl Into<Outcome>) -> Result<()> {
        let outcome = checked(outcome.into());
        let unit = self.space.encode(point)?;
        self.pending.extend((outcome == Outcome::Pending).then_some(self.history.len()));
        self.taken.insert(&unit);
        self.losses.push(unit, as_loss(outcome, self.goal));
        self.history.push(point.to_vec(), outcome);
        Ok(())
    }

    /// Where it searches.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The trials so far, in the user's units.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The best result so far, and its point.
    pub fn best(&self) -> Option<(&[f64], f64)> {
        self.history.best(self.goal)
    }

    /// The tried point that the model believes best. Unlike [`best`](Self::best), lucky noise does not fool it.
    pub fn recommend(&self) -> Result<Vec<f64>> {
        Ok(self.history.trials[self.model()?.best_trial()].point.clone())
    }

    /// A model of the results so far, for analysis.
    pub fn model(&self) -> Result<Model> {
        Model::fit(&self.space, &self.losses, self.goal, self.seed)
    }
}

fn checked(outcome: Outcome) -> Outcome {
    if let Outcome::Value(value) = outcome { value.into() } else { outcome }
}

fn as_loss(outcome: Outcome, goal: Goal) -> Outcome {
    outcome.value().map_or(outcome, |value| Outcome::Value(goal.loss(value) + 0.0))
}

/// What [`minimize`] found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Minimum {
    /// The best point.
    pub point: Vec<f64>,
    /// The function's value there.
    pub value: f64,
    /// Every evaluation, in order.
    pub history: History,
}

/// Minimises `function` within `bounds`, with `budget` evaluations and the [default strategy](Auto).
///
/// The function may return NaN where it fails. For seeds, other kinds of parameter or batches, use [`Optimizer`].
pub fn minimize(
    mut function: impl FnMut(&[f64]) -> f64,
    bounds: &[(f64, f64)],
    budget: usize,
) -> Result<Minimum> {
    let mut optimizer = Optimizer::new(Space::from_bounds(bounds)?).budget(budget);
    for _ in 0..budget {
        let point = match optimizer.ask() {
            Err(Error::Exhausted) => break,
            point => point?,
        };
        optimizer.tell(&point, function(&point))?;
    }
    let (point, value) = optimizer.best().ok_or(Error::NoResults)?;
    Ok(Minimum { point: point.to_vec(), value, history: optimizer.history })
}
