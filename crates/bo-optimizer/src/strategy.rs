use crate::{Design, Error, History, Outcome, Outputs, Points, Result, Seed, Space};
use bo_core::{PointSet, Trial};

/// Everything that a proposal may depend on.
#[derive(Debug, Clone, Copy)]
pub struct Context<'a> {
    /// Where to search.
    pub space: &'a Space,
    /// The trials so far, in the unit cube, with results as losses: what is to be maximised has its sign changed.
    pub history: &'a History,
    /// What is wanted of the values in `history`.
    pub outputs: &'a Outputs,
    /// The points of `history`, to test for repeats.
    pub taken: &'a PointSet,
    /// The run's seed. It is the same at every step.
    pub seed: Seed,
    /// How many trials there will be in all, if that is known.
    pub budget: Option<usize>,
}

impl Context<'_> {
    /// A seed for one purpose at this step.
    pub fn step_seed(&self, purpose: &str) -> Seed {
        self.seed.derive(purpose).index(self.history.len() as u64)
    }

    /// A random feasible point that has not been tried.
    pub fn random_point(&self) -> Result<Vec<f64>> {
        self.space.sample_new(self.taken, &mut self.step_seed("random").rng()).ok_or(Error::Exhausted)
    }

    /// Whether the trial at this place lies where a suggestion could. Others inform a model, but are not the ones to beat.
    pub(crate) fn is_feasible(&self, place: usize) -> bool {
        self.could_suggest(&self.history.trials[place].point)
    }

    /// The same for any point, which may lie between steps.
    pub(crate) fn could_suggest(&self, point: &[f64]) -> bool {
        let space = self.space;
        match space.candidates() {
            Some(_) => space.contains(point),
            None => point.iter().all(|x| (0.0..=1.0).contains(x)) && space.admits(&space.decode(point)),
        }
    }

    /// The trials that a model should see.
    pub(crate) fn relevant_trials(&self) -> impl DoubleEndedIterator<Item = &Trial> {
        self.relevant_places().map(|place| &self.history.trials[place])
    }

    /// Their places in the history.
    pub(crate) fn relevant_places(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.history.len()).filter(|&place| is_within_reach(&self.history.trials[place].point))
    }

    /// The points of the trials under way, latest first.
    pub(crate) fn pending_points(&self) -> Points {
        let mut points = Points::new(self.space.dim());
        points.extend(
            self.relevant_trials()
                .rev()
                .filter(|trial| trial.outcome == Outcome::Pending)
                .map(|trial| &trial.point),
        );
        points
    }

    /// The points of the first `count` trials.
    pub(crate) fn first_points(&self, count: usize) -> Points {
        let mut points = Points::new(self.space.dim());
        points.extend(self.history.points().take(count));
        points
    }
}

/// Points further than a thousand ranges outside the bounds say nothing about the inside.
fn is_within_reach(point: &[f64]) -> bool {
    point.iter().all(|x| x.abs() < 1e3)
}

/// A way to choose the next trial.
pub trait Strategy: Send {
    /// The next point, in the unit cube. The optimiser moves it to a feasible one, and replaces a repeat.
    ///
    /// A batch is proposed point by point, with its earlier members pending in the history.
    fn propose(&mut self, context: &Context) -> Result<Vec<f64>>;

    /// The place of a trial to repeat, if that is to come before any proposal. Nothing else repeats a point.
    fn replicate(&mut self, context: &Context) -> Result<Option<usize>> {
        let _ = context;
        Ok(None)
    }

    /// The points for all `trials` of a [`Schedule`](crate::Schedule)'s stage, if they are chosen together.
    fn plan(&mut self, context: &Context, trials: std::ops::Range<usize>) -> Result<Option<Points>> {
        let _ = (context, trials);
        Ok(None)
    }
}

impl Strategy for Box<dyn Strategy> {
    fn propose(&mut self, context: &Context) -> Result<Vec<f64>> {
        (**self).propose(context)
    }

    fn replicate(&mut self, context: &Context) -> Result<Option<usize>> {
        (**self).replicate(context)
    }

    fn plan(&mut self, context: &Context, trials: std::ops::Range<usize>) -> Result<Option<Points>> {
        (**self).plan(context, trials)
    }
}

/// As a stage of known length, a design is generated whole. Otherwise it extends the history point by point.
impl Strategy for Design {
    fn propose(&mut self, context: &Context) -> Result<Vec<f64>> {
        if *self == Self::Random {
            return context.random_point();
        }
        let existing = context.first_points(context.history.len());
        // One seed for every step, so that a sequence goes on.
        let points = self.generate(context.space, 1, &existing, context.seed.derive("design"))?;
        points.iter().next().map(<[f64]>::to_vec).ok_or(Error::Exhausted)
    }

    fn plan(&mut self, context: &Context, trials: std::ops::Range<usize>) -> Result<Option<Points>> {
        let seed = context.seed.derive("design").index(trials.start as u64);
        Ok(Some(self.generate(context.space, trials.len(), &context.first_points(trials.start), seed)?))
    }
}
