use crate::acquisition::{Acquisition, Improvement};
use crate::maximizer::Region;
use crate::scale::Scale;
use crate::surrogate::allow_for;
use crate::utility::Scored;
use crate::{
    Context, Error, Goal, GpSurrogate, Maximizer, MultiStart, Outcome, Points, Result, Search, Strategy,
    Surrogate,
};

/// The classic step of Bayesian optimisation: fit a surrogate, and maximise an acquisition over it.
///
/// A failed trial counts as the worst result so far. With no result yet, it proposes a random point.
pub struct ModelStep {
    surrogate: Box<dyn Surrogate>,
    acquisition: Box<dyn Acquisition>,
    maximizer: Box<dyn Maximizer>,
}

impl Default for ModelStep {
    /// A GP and expected improvement, as in [`Protocol::Standard`](crate::Protocol::Standard).
    fn default() -> Self {
        Self::new(GpSurrogate::default(), Improvement::EXPECTED, MultiStart::default())
    }
}

impl ModelStep {
    /// A step from its three parts.
    pub fn new(
        surrogate: impl Surrogate + 'static,
        acquisition: impl Acquisition + 'static,
        maximizer: impl Maximizer + 'static,
    ) -> Self {
        Self {
            surrogate: Box::new(surrogate),
            acquisition: Box::new(acquisition),
            maximizer: Box::new(maximizer),
        }
    }
}

impl Strategy for ModelStep {
    fn propose(&mut self, context: &Context) -> Result<Vec<f64>> {
        let Context { space, history, taken, outputs, .. } = *context;
        if outputs.plain_goal().is_none() {
            return Err(Error::Setting(
                "a classic step takes one objective, with no target and no limits: use the default strategy"
                    .into(),
            ));
        }
        let (Some((incumbent, _)), Some((_, worst))) =
            (history.best(Goal::Minimize), history.best(Goal::Maximize))
        else {
            return context.random_point();
        };
        let ended: Vec<_> =
            context.relevant_trials().filter(|trial| trial.outcome != Outcome::Pending).collect();
        if ended.is_empty() {
            return context.random_point();
        }
        let points = Points::from_rows(space.dim(), ended.iter().map(|trial| &trial.point))?;
        let mut losses: Vec<f64> = ended.iter().map(|trial| trial.outcome.value().unwrap_or(worst)).collect();
        moderate(&mut losses);
        if self.acquisition.expects_logarithms() {
            take_logarithms(&mut losses);
        }

        let mut posterior = self.surrogate.fit(space, &points, &losses, context.step_seed("fit"))?;
        let pending = context.pending_points();
        let best = allow_for(&pending, &mut *posterior, least(&losses))?;
        let seed = context.step_seed("survey");
        let survey = || {
            let (mut spread, mut rng) = (points.clone(), seed.rng());
            spread.extend((0..256).map(|_| space.sample(&mut rng)));
            posterior.predict(&spread).unwrap_or_default()
        };
        self.acquisition.prepare(&survey, best, seed.derive("acquisition"));

        let search = Search {
            space,
            region: &Region::whole(space.dim()),
            taken,
            pending: &pending,
            utility: &Scored { posterior: &*posterior, acquisition: &*self.acquisition, best },
            incumbent,
            observations: losses.len(),
        };
        self.maximizer
            .maximize(&search, context.step_seed("search"))?
            .map_or_else(|| context.random_point(), Ok)
    }
}

fn least(losses: &[f64]) -> f64 {
    losses.iter().copied().fold(f64::INFINITY, f64::min)
}

/// Rescales losses whose variance would overflow or underflow. Others keep their units, as fixed models need.
fn moderate(losses: &mut [f64]) {
    let largest = losses.iter().fold(0.0, |largest: f64, loss| largest.max(loss.abs()));
    if largest > 0.0 && !(1e-50..1e50).contains(&largest) {
        let scale = Scale::of(losses);
        losses.iter_mut().for_each(|loss| *loss = scale.apply(*loss));
    }
}

/// Losses that are not all positive are first shifted, to begin a hundredth of their range above zero.
fn take_logarithms(losses: &mut [f64]) {
    let least = least(losses);
    let range = losses.iter().fold(0.0, |range: f64, loss| range.max(loss - least));
    let floor = if least > 0.0 {
        least
    } else if range > 0.0 {
        0.01 * range
    } else {
        1.0
    };
    losses.iter_mut().for_each(|loss| *loss = (*loss - least + floor).ln());
}
