use crate::{Aim, Error, Goal, History, Outcome, Output, Points, Result, non_dominated};
use serde::{Deserialize, Serialize};

/// What a trial measures, in the order of an [`Outcome`]'s values. It defines which of two trials is better.
///
/// A trial is *acceptable* if every output that has a limit was measured, and meets it.
///
/// ```
/// use bo_core::{History, Output, Outputs};
///
/// let outputs = Outputs::new(vec![
///     Output::maximize("yield"),
///     Output::minimize("cost"),
///     Output::measured("impurity").at_most(1.0),
/// ])?;
/// let mut history = History::default();
/// for results in [[50.0, 5.0, 0.2], [40.0, 6.0, 0.2], [90.0, 2.0, 3.0], [70.0, 8.0, 1.0]] {
///     history.push(vec![0.0], results);
/// }
/// assert_eq!(outputs.front(&history), [0, 3]);
/// # Ok::<(), bo_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Output>")]
pub struct Outputs(Vec<Output>);

impl Outputs {
    /// The most objectives. The work of measuring a front grows steeply with their number.
    pub const MAX_OBJECTIVES: usize = 6;
    /// The most outputs with limits.
    pub const MAX_LIMITS: usize = 50;

    /// One to six objectives, and limits on up to 50 outputs.
    pub fn new(outputs: Vec<Output>) -> Result<Self> {
        let objectives = outputs.iter().filter(|output| output.aim.is_some()).count();
        let limits = outputs.iter().filter(|output| output.has_limit()).count();
        if !(1..=Self::MAX_OBJECTIVES).contains(&objectives) {
            let most = Self::MAX_OBJECTIVES;
            return Err(Error::Outputs(format!("there can be 1 to {most} objectives, not {objectives}")));
        }
        if limits > Self::MAX_LIMITS {
            return Err(Error::Outputs(format!(
                "there can be at most {} limits, not {limits}",
                Self::MAX_LIMITS
            )));
        }
        for (i, output) in outputs.iter().enumerate() {
            let is_repeat = outputs[..i].iter().any(|other| other.name == output.name);
            if let Some(reason) =
                if is_repeat { Some("the name is used twice".into()) } else { output.fault() }
            {
                return Err(Error::Output { name: output.name.clone(), reason });
            }
        }
        Ok(Self(outputs))
    }

    /// A single objective.
    pub fn single(name: impl Into<String>, goal: Goal) -> Self {
        Self(vec![Output::objective(name, goal)])
    }

    /// Every output.
    pub fn as_slice(&self) -> &[Output] {
        &self.0
    }

    /// The place and the aim of each objective.
    pub fn objectives(&self) -> impl Iterator<Item = (usize, Aim)> {
        self.0.iter().enumerate().filter_map(|(i, output)| Some((i, output.aim?)))
    }

    /// The place and the aim of the objective by which trials are ranked.
    pub fn first_objective(&self) -> (usize, Aim) {
        self.objectives().next().expect("there is an objective")
    }

    /// Whether there are several objectives, so that no one trial need be the best.
    pub fn has_front(&self) -> bool {
        self.objectives().count() > 1
    }

    /// Whether any output has a limit.
    pub fn has_limits(&self) -> bool {
        self.0.iter().any(Output::has_limit)
    }

    /// The goal, if all that is asked is to minimise or to maximise one output.
    pub fn plain_goal(&self) -> Option<Goal> {
        match &self.0[..] {
            [output] if !output.has_limit() => output.aim?.goal(),
            _ => None,
        }
    }

    /// The same outcome, with the sign changed of every value that is to be maximised.
    pub fn losses(&self, outcome: &Outcome) -> Outcome {
        let Outcome::Measured(values) = outcome else { return outcome.clone() };
        // Adding zero turns -0.0 into 0.0.
        let loss = |(value, output): (&Option<f64>, &Output)| {
            value.map(|value| if output.aim == Some(Aim::Maximize) { -value } else { value } + 0.0)
        };
        Outcome::Measured(values.iter().zip(&self.0).map(loss).collect())
    }

    /// The same wishes, for the values that [`losses`](Self::losses) gives.
    #[must_use]
    pub fn for_losses(&self) -> Self {
        let turned = |output: &Output| {
            if output.aim == Some(Aim::Maximize) { output.negated() } else { output.clone() }
        };
        Self(self.0.iter().map(turned).collect())
    }

    /// Whether an outcome has a value within the limits for every output that has some.
    pub fn is_acceptable(&self, outcome: &Outcome) -> bool {
        let meets = |(i, output): (usize, &Output)| {
            !output.has_limit() || outcome.get(i).is_some_and(|value| output.excess(value) == 0.0)
        };
        outcome.is_measured() && self.0.iter().enumerate().all(meets)
    }

    /// Each objective's loss, if the outcome is acceptable and has them all.
    pub fn objective_losses(&self, outcome: &Outcome) -> Option<Vec<f64>> {
        let losses = self.objectives().map(|(i, aim)| Some(aim.loss(outcome.get(i)?)));
        self.is_acceptable(outcome).then(|| losses.collect())?
    }

    /// The places in `history` of the acceptable trials that no other beats on every objective.
    pub fn front(&self, history: &History) -> Vec<usize> {
        let mut places = Vec::new();
        let mut losses = Points::new(self.objectives().count());
        for (place, trial) in history.trials.iter().enumerate() {
            if let Some(own) = self.objective_losses(&trial.outcome) {
                places.push(place);
                losses.push(&own);
            }
        }
        non_dominated(&losses).into_iter().map(|i| places[i]).collect()
    }

    /// The places in `history` of the acceptable trials, best first by the first objective. Among equals, the earliest
    /// is first.
    pub fn ranked(&self, history: &History) -> Vec<usize> {
        let mut losses: Vec<_> = self.first_losses(history).collect();
        losses.sort_by(|a, b| a.1.total_cmp(&b.1));
        losses.into_iter().map(|(place, _)| place).collect()
    }

    /// The first of [`ranked`](Self::ranked).
    pub fn best(&self, history: &History) -> Option<usize> {
        self.first_losses(history).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
    }

    /// The places in `history` of the trials with any result, by how nearly they meet the limits.
    ///
    /// Each miss counts as a share of the greatest on that limit, and a value that was not measured as the greatest.
    pub fn nearest(&self, history: &History) -> Vec<usize> {
        let mut misses = vec![0.0; history.len()];
        for (i, output) in self.0.iter().enumerate().filter(|(_, output)| output.has_limit()) {
            let excess = |value| output.excess(value).min(f64::MAX);
            let greatest =
                history.results_of(i).map(|(_, value)| excess(value)).fold(f64::MIN_POSITIVE, f64::max);
            for (miss, trial) in misses.iter_mut().zip(&history.trials) {
                *miss += trial.outcome.get(i).map_or(1.0, |value| excess(value) / greatest);
            }
        }
        let mut places: Vec<usize> =
            (0..history.len()).filter(|&i| history.trials[i].outcome.is_measured()).collect();
        places.sort_by(|&a, &b| f64::total_cmp(&misses[a], &misses[b]));
        places
    }

    fn first_losses(&self, history: &History) -> impl Iterator<Item = (usize, f64)> {
        let (i, aim) = self.first_objective();
        let acceptable =
            history.trials.iter().enumerate().filter(|(_, trial)| self.is_acceptable(&trial.outcome));
        acceptable.filter_map(move |(place, trial)| Some((place, aim.loss(trial.outcome.get(i)?))))
    }
}

impl TryFrom<Vec<Output>> for Outputs {
    type Error = Error;

    fn try_from(outputs: Vec<Output>) -> Result<Self> {
        Self::new(outputs)
    }
}

impl From<Goal> for Outputs {
    /// A single objective called `y`.
    fn from(goal: Goal) -> Self {
        Self::single("y", goal)
    }
}
