use crate::{
    Auto, Context, Error, Goal, History, Model, Outcome, Outputs, Points, Result, Seed, Space, Strategy,
};
use bo_core::{PointSet, Trial};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The name of one of an optimiser's trials. Trials are numbered from 0, and no number is used twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TrialId(u64);

impl fmt::Display for TrialId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A trial that waits for its outcome.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Asked {
    /// Its name, for [`Optimizer::tell_trial`] and [`Optimizer::cancel`].
    pub id: TrialId,
    /// Where to try, in the user's units.
    pub point: Vec<f64>,
    /// If it repeats a trial on purpose, to learn the noise: that trial's place in the history.
    pub replicate_of: Option<usize>,
}

/// The ask/tell loop: it turns a [`Strategy`]'s proposals into feasible, new points in the user's units.
pub struct Optimizer {
    space: Space,
    outputs: Outputs,
    seed: Seed,
    budget: Option<usize>,
    strategy: Box<dyn Strategy>,
    history: History,
    /// The same trials as strategies see them: in the unit cube, with losses.
    losses: History,
    taken: PointSet,
    /// The pending trials, each with its place in the history.
    pending: Vec<(TrialId, usize)>,
    next_id: TrialId,
}

impl Optimizer {
    /// Minimises over `space` with the [default strategy](Auto), seed 0 and no stated budget.
    pub fn new(space: Space) -> Self {
        Self {
            space,
            outputs: Goal::Minimize.into(),
            seed: Seed::default(),
            budget: None,
            strategy: Box::new(Auto::default()),
            history: History::default(),
            losses: History::default(),
            taken: PointSet::default(),
            pending: Vec::new(),
            next_id: TrialId(0),
        }
    }

    /// Sets the direction in which results get better.
    #[must_use]
    pub fn goal(self, goal: Goal) -> Self {
        self.outputs(goal.into())
    }

    /// Sets what a trial measures.
    #[must_use]
    pub fn outputs(mut self, outputs: Outputs) -> Self {
        for (loss, trial) in self.losses.trials.iter_mut().zip(&self.history.trials) {
            loss.outcome = outputs.losses(&trial.outcome);
        }
        self.outputs = outputs;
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

    /// The point of [`ask_trial`](Self::ask_trial).
    pub fn ask(&mut self) -> Result<Vec<f64>> {
        Ok(self.ask_trial()?.point)
    }

    /// The points of [`ask_trials`](Self::ask_trials).
    pub fn ask_batch(&mut self, count: usize) -> Result<Points> {
        let trials = self.ask_trials(count)?;
        Ok(Points::from_rows(self.space.dim(), trials.iter().map(|trial| &trial.point))?)
    }

    /// The next trial. It is pending until it is told or cancelled.
    ///
    /// Its point is new, except that the default strategy may ask for one replicate in a run.
    pub fn ask_trial(&mut self) -> Result<Asked> {
        self.ask_within(None)
    }

    /// The same in a `part` of the space, or else in all of it.
    pub(crate) fn ask_within(&mut self, part: Option<&Space>) -> Result<Asked> {
        let context = Context {
            space: part.unwrap_or(&self.space),
            history: &self.losses,
            outputs: &self.outputs.for_losses(),
            taken: &self.taken,
            seed: self.seed,
            budget: self.budget,
        };
        let replicate_of = self.strategy.replicate(&context)?.filter(|&place| place < self.history.len());
        let point = match replicate_of {
            Some(place) => self.history.trials[place].point.clone(),
            None => new_point(self.strategy.propose(&context)?, &context)?,
        };
        let id = self.next_id;
        self.add(&point, Outcome::Pending)?;
        Ok(Asked { id, point, replicate_of })
    }

    /// `count` trials to make side by side, or as many as the space has left. After an error none is pending.
    pub fn ask_trials(&mut self, count: usize) -> Result<Vec<Asked>> {
        self.complete_batch(Vec::new(), count, None)
    }

    /// Adds trials from a `part` of the space until there are `count`.
    pub(crate) fn complete_batch(
        &mut self,
        mut trials: Vec<Asked>,
        count: usize,
        part: Option<&Space>,
    ) -> Result<Vec<Asked>> {
        while trials.len() < count {
            match self.ask_within(part) {
                Ok(trial) => trials.push(trial),
                Err(Error::Exhausted) => break,
                Err(error) => {
                    trials.iter().rev().try_for_each(|trial| self.cancel(trial.id))?;
                    return Err(error);
                }
            }
        }
        Ok(trials)
    }

    /// Records the outcome of the pending trial at `point`, or else adds a trial. NaN and infinities are failures.
    ///
    /// The point need not have been asked for, and its numbers may lie outside their bounds. If it may have been
    /// rounded since it was asked for, use [`tell_trial`](Self::tell_trial).
    pub fn tell(&mut self, point: &[f64], outcome: impl Into<Outcome>) -> Result<()> {
        let outcome = outcome.into();
        let point = &self.canonical(point);
        match self.pending.iter().find(|&&(_, place)| self.history.trials[place].point == *point) {
            Some(&(id, _)) if outcome != Outcome::Pending => self.tell_trial(id, outcome),
            _ => self.add(point, outcome),
        }
    }

    /// Records the outcome of a pending trial.
    pub fn tell_trial(&mut self, id: TrialId, outcome: impl Into<Outcome>) -> Result<()> {
        let outcome = self.checked(outcome.into())?;
        let position = self.position_among_pending(id)?;
        if outcome != Outcome::Pending {
            let (_, place) = self.pending.remove(position);
            self.losses.trials[place].outcome = self.outputs.losses(&outcome);
            self.history.trials[place].outcome = outcome;
        }
        Ok(())
    }

    /// Forgets a pending trial, as if it had never been asked for.
    pub fn cancel(&mut self, id: TrialId) -> Result<()> {
        let position = self.position_among_pending(id)?;
        let (_, place) = self.pending.remove(position);
        self.pending[position..].iter_mut().for_each(|(_, later)| *later -= 1);
        self.history.trials.remove(place);
        let unit = self.losses.trials.remove(place).point;
        if self.losses.points().all(|other| other != unit) {
            self.taken.remove(&unit);
        }
        Ok(())
    }

    /// Adds a trial, even if one at the same point is pending. Use it to load a stored history.
    pub fn add(&mut self, point: &[f64], outcome: impl Into<Outcome>) -> Result<()> {
        let outcome = self.checked(outcome.into())?;
        let unit = self.space.identify(point)?;
        if outcome == Outcome::Pending {
            self.pending.push((self.next_id, self.history.len()));
        }
        self.next_id.0 += 1;
        self.taken.insert(&unit);
        self.losses.push(unit, self.outputs.losses(&outcome));
        self.history.push(self.canonical(point), outcome);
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

    /// The best result so far among the trials that meet the limits, and its point. With several objectives, it is the
    /// best in the first.
    pub fn best(&self) -> Option<(&[f64], f64)> {
        let trial = &self.history.trials[self.outputs.best(&self.history)?];
        Some((&trial.point, trial.outcome.get(self.outputs.first_objective().0)?))
    }

    /// The trials that meet the limits, and whose results no other such trial beats on every objective.
    pub fn front(&self) -> Vec<&Trial> {
        self.outputs.front(&self.history).into_iter().map(|place| &self.history.trials[place]).collect()
    }

    /// The tried point that the model believes best, among those that very probably meet the limits. Unlike
    /// [`best`](Self::best), lucky noise does not fool it.
    pub fn recommend(&self) -> Result<Vec<f64>> {
        let best = *self.model()?.best_trials().first().ok_or(Error::NothingAcceptable)?;
        Ok(self.history.trials[best].point.clone())
    }

    /// A model of the results so far, for analysis.
    pub fn model(&self) -> Result<Model> {
        Model::fit(&self.space, &self.outputs, &self.history, &self.losses, self.seed)
    }

    /// Whether no trial is at this point of the unit cube.
    pub(crate) fn is_untried(&self, unit: &[f64]) -> bool {
        !self.taken.contains(unit)
    }

    fn canonical(&self, point: &[f64]) -> Vec<f64> {
        let mut point = point.to_vec();
        self.space.canonicalize(&mut point);
        point
    }

    fn position_among_pending(&self, id: TrialId) -> Result<usize> {
        self.pending.binary_search_by_key(&id, |&(id, _)| id).map_err(|_| Error::NotPending(id))
    }

    fn checked(&self, outcome: Outcome) -> Result<Outcome> {
        let Outcome::Measured(values) = outcome else { return Ok(outcome) };
        let outputs = self.outputs.as_slice().len();
        if values.len() != outputs {
            return Err(Error::Setting(format!(
                "an outcome has {} values for {outputs} outputs",
                values.len()
            )));
        }
        Ok(Outcome::measured(values))
    }
}

/// A strategy's proposal, made feasible and put in the user's units. A random point replaces a repeat.
fn new_point(mut proposal: Vec<f64>, context: &Context) -> Result<Vec<f64>> {
    let Context { space, taken, .. } = *context;
    bo_core::Error::check_dimension(space.dim(), proposal.len())?;
    if proposal.iter().any(|x| x.is_nan()) {
        return Err(Error::Setting("the strategy proposed a point with a NaN coordinate".into()));
    }
    space.snap(&mut proposal);
    // Repeats are judged in the user's units, where different points of the cube may round to one.
    let mut rng = context.step_seed("repeat").rng();
    let others = std::iter::from_fn(|| space.sample_new(taken, &mut rng)).take(1000);
    let mut points = [proposal].into_iter().chain(others).map(|unit| space.decode(&unit));
    let is_new = |point: &Vec<f64>| space.encode(point).is_ok_and(|unit| !taken.contains(&unit));
    points.find(is_new).ok_or(Error::Exhausted)
}
