use crate::{Error, Result};
use bo_core::{Domain, Failure, Goal, Objective, Outcome, Outputs, Parameter, Seed, Space, squared_distance};
use rand::RngExt;
use rand_distr::StandardNormal;
use std::fmt;
use std::sync::Arc;

type Function = dyn Fn(&[f64]) -> f64 + Send + Sync;

/// An [`Objective`] whose optimum is known. Clones share the function, so they are cheap.
///
/// Shifts, steps and noise can be added in any order: noise always comes last.
#[derive(Clone)]
pub struct Problem {
    space: Space,
    goal: Goal,
    function: Arc<Function>,
    location: Vec<f64>,
    optimum: f64,
    noise: f64,
    several: Option<Several>,
}

/// What a problem has beyond its first objective.
#[derive(Clone)]
struct Several {
    outputs: Outputs,
    function: fn(&[f64]) -> Vec<f64>,
    reference: Vec<f64>,
    /// That of the whole front, if there is one.
    hypervolume: Option<f64>,
}

impl Problem {
    /// A function of your own, which is best at `location`. It returns NaN where it fails.
    ///
    /// [`Problem::shifted`] calls the function outside the space, where it must be no better than at
    /// `location`. If it may be, call [`Problem::confined`] first.
    pub fn new(
        space: Space,
        goal: Goal,
        location: Vec<f64>,
        function: impl Fn(&[f64]) -> f64 + Send + Sync + 'static,
    ) -> Result<Self> {
        if !space.contains(&space.encode(&location)?) {
            return Err(Error::Infeasible(location));
        }
        let optimum = function(&location);
        if !optimum.is_finite() {
            return Err(Error::NoOptimum);
        }
        Ok(Self { space, goal, function: Arc::new(function), location, optimum, noise: 0.0, several: None })
    }

    /// A problem whose first output is minimised. `location` is its best acceptable point, or one on its front.
    pub(crate) fn with_outputs(
        space: Space,
        location: Vec<f64>,
        outputs: Outputs,
        reference: Vec<f64>,
        hypervolume: Option<f64>,
        function: fn(&[f64]) -> Vec<f64>,
    ) -> Result<Self> {
        let first = Self::new(space, Goal::Minimize, location, move |point| function(point)[0])?;
        Ok(Self { several: Some(Several { outputs, function, reference, hypervolume }), ..first })
    }

    fn check_single(&self) -> Result<()> {
        if self.several.is_some() { Err(Error::SeveralOutputs) } else { Ok(()) }
    }

    /// A point at which the optimum is reached, or one on the front.
    pub fn optimum_location(&self) -> &[f64] {
        &self.location
    }

    /// The result at `point` without noise.
    pub fn noiseless(&self, point: &[f64]) -> Result<f64, Failure> {
        bo_core::Error::check_dimension(self.space.dim(), point.len()).map_err(|e| Failure(e.to_string()))?;
        let value = if point.iter().all(|x| x.is_finite()) { (self.function)(point) } else { f64::NAN };
        if !value.is_finite() {
            let setting = |(parameter, &value): (&Parameter, &f64)| match &parameter.domain {
                Domain::Choice(labels) => labels.get(value as usize).cloned().unwrap_or_default(),
                _ => value.to_string(),
            };
            let settings: Vec<String> = self.space.parameters().iter().zip(point).map(setting).collect();
            return Err(Failure(format!("the problem has no value at ({})", settings.join(", "))));
        }
        // Rounding can beat the optimum right beside it. A larger excess is a mistake, and stays visible.
        let rounding = 1e-12 * (1.0 + self.optimum.abs());
        let excess = self.goal.loss(self.optimum - value);
        Ok(if excess > 0.0 && excess <= rounding { self.optimum } else { value })
    }

    /// How far the noiseless result at `point` falls short of the optimum. It needs a problem with one output.
    pub fn gap(&self, point: &[f64]) -> Result<f64, Failure> {
        self.check_single().map_err(|error| Failure(error.to_string()))?;
        Ok(self.goal.loss(self.noiseless(point)? - self.optimum) + 0.0)
    }

    /// Outside the bounds, takes the value at the nearest point inside, made worse by the distance to it.
    #[must_use]
    pub fn confined(self) -> Self {
        let unbounded = (f64::NEG_INFINITY, f64::INFINITY);
        let bounds: Vec<_> = self.space.parameters().iter().map(|p| range(p).unwrap_or(unbounded)).collect();
        let (inner, goal) = (self.function, self.goal);
        let function = move |point: &[f64]| {
            if point.iter().zip(&bounds).all(|(x, &(low, high))| (low..=high).contains(x)) {
                return inner(point);
            }
            let nearest: Vec<_> =
                point.iter().zip(&bounds).map(|(x, &(low, high))| x.clamp(low, high)).collect();
            inner(&nearest) + goal.loss(squared_distance(point, &nearest).sqrt())
        };
        Self { function: Arc::new(function), ..self }
    }

    /// Moves the optimum from x* to a random point t in the central 80% of each range:
    /// g(x) = f(x − t + x*). The bounds and the optimal value stay as they are.
    pub fn shifted(self, seed: Seed) -> Result<Self> {
        self.check_single()?;
        if !(self.space.is_product() && self.space.parameters().iter().all(Parameter::is_continuous)) {
            return Err(Error::NotShiftable);
        }
        let mut rng = seed.derive("shift").rng();
        let unit: Vec<_> = (0..self.space.dim()).map(|_| rng.random_range(0.1..0.9)).collect();
        let location = self.space.decode(&unit);
        let (inner, from, to) = (self.function, self.location, location.clone());
        let function = move |point: &[f64]| {
            let moved = point.iter().zip(&to).zip(&from).map(|((x, to), from)| (x - to) + from);
            inner(&moved.collect::<Vec<_>>())
        };
        Ok(Self { function: Arc::new(function), location, ..self })
    }

    /// Adds a jump of `height` wherever the gap passes a multiple of it: the gap g becomes
    /// g + height ⌊g / height⌋. The slope between the jumps and the optimum stay as they are.
    pub fn stepped(self, height: f64) -> Result<Self> {
        check_step(height)?;
        self.check_single()?;
        let (inner, goal, optimum) = (self.function, self.goal, self.optimum);
        let function = move |point: &[f64]| {
            let value = inner(point);
            let gap = goal.loss(value - optimum).max(0.0);
            value + goal.loss(gap - gap % height)
        };
        Ok(Self { function: Arc::new(function), ..self })
    }

    /// Adds Gaussian noise of this standard deviation, drawn from each evaluation's seed.
    pub fn noisy(self, deviation: f64) -> Result<Self> {
        check_noise(deviation)?;
        self.check_single()?;
        Ok(Self { noise: self.noise.hypot(deviation), ..self })
    }
}

pub(crate) fn check_step(height: f64) -> Result<()> {
    Error::check(height > 0.0 && height.is_finite(), "step height", "a positive number", height)
}

pub(crate) fn check_noise(deviation: f64) -> Result<()> {
    Error::check((0.0..=1e300).contains(&deviation), "noise", "from 0 to 1e300", deviation)
}

fn range(parameter: &Parameter) -> Option<(f64, f64)> {
    match parameter.domain {
        Domain::Range { low, high, .. } => Some((low, high)),
        _ => None,
    }
}

impl Objective for Problem {
    fn space(&self) -> &Space {
        &self.space
    }

    fn evaluate(&self, point: &[f64], seed: Seed) -> Result<f64, Failure> {
        let value = self.noiseless(point)?;
        if self.noise == 0.0 {
            return Ok(value);
        }
        Ok(value + self.noise * seed.derive("noise").rng().sample::<f64, _>(StandardNormal))
    }

    fn goal(&self) -> Goal {
        self.goal
    }

    fn optimum(&self) -> Option<f64> {
        self.several.as_ref().and_then(|several| several.hypervolume).or(Some(self.optimum))
    }

    fn outputs(&self) -> Outputs {
        self.several.as_ref().map_or_else(|| self.goal.into(), |several| several.outputs.clone())
    }

    fn measure(&self, point: &[f64], seed: Seed) -> Result<Outcome, Failure> {
        let first = self.evaluate(point, seed)?;
        Ok(self.several.as_ref().map_or(first.into(), |several| (several.function)(point).into()))
    }

    fn reference(&self) -> Option<Vec<f64>> {
        self.several.as_ref().map(|several| several.reference.clone())
    }

    fn without_noise(&self, point: &[f64]) -> Option<f64> {
        (self.noise > 0.0).then(|| self.noiseless(point).ok())?
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem")
            .field("goal", &self.goal)
            .field("optimum", &self.optimum)
            .field("location", &self.location)
            .field("noise", &self.noise)
            .finish_non_exhaustive()
    }
}
