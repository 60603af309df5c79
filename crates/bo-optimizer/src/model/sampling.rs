//! Draws of the hyper-parameters from their posterior, by Hamiltonian Monte Carlo.

use super::density::{Density, Mode};
use super::laplace::Laplace;
use crate::{Result, Seed};
use bo_core::Rng;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;
use rayon::prelude::*;

const CHAINS: usize = 4;
const LEAPFROG_STEPS: usize = 4;
/// Trajectories in each of a chain's two warm-ups, and between two draws.
const WARM_UP: usize = 8;
const THINNING: usize = 2;
/// With more settings than this, the posterior has much the same shape everywhere, and one warm-up will do.
const FEW_SETTINGS: usize = 100;

/// `count` draws, from chains that start at the mode. `laplace` is the posterior's shape there.
pub(super) fn draws(mode: &Mode, laplace: &Laplace, count: usize, seed: Seed) -> Vec<Vec<f64>> {
    let density = &mode.density;
    let run = |index: usize| {
        let mut chain =
            Chain::new(density, &mode.values, laplace.axes.clone(), seed.index(index as u64).rng());
        let values = chain.advance(WARM_UP);
        // Few results can be fitted exactly, which puts the mode in a funnel far narrower than the bulk.
        if density.settings.groups.len() <= FEW_SETTINGS {
            let axes = Laplace::at(density, &values).axes;
            chain = Chain { step: chain.step, ..Chain::new(density, &values, axes, chain.rng) };
            chain.advance(WARM_UP);
        }
        (index..count).step_by(CHAINS).map(|_| chain.advance(THINNING)).collect::<Vec<_>>()
    };
    (0..CHAINS.min(count)).into_par_iter().flat_map_iter(run).collect()
}

/// Draws for data that are too large for chains. The mode for a random half of the settings strays from the mode for
/// all of them about as far as that does from the truth.
pub(super) fn by_halves(mode: &Mode, seed: Seed) -> Result<Vec<Vec<f64>>> {
    const SPLITS: u64 = 2;
    let count = mode.density.settings.groups.len();
    let mut halves = Vec::new();
    for split in 0..SPLITS {
        let mut groups: Vec<usize> = (0..count).collect();
        groups.shuffle(&mut seed.index(split).rng());
        halves.extend([groups.split_off(count / 2), groups]);
    }
    let refitted = |groups: &Vec<usize>| Ok(mode.refitted(mode.density.settings.select(groups))?.values);
    halves.par_iter().map(refitted).collect()
}

#[derive(Clone)]
struct State {
    values: DVector<f64>,
    cost: f64,
    /// Along the axes.
    gradient: DVector<f64>,
}

struct Chain<'a> {
    density: &'a Density,
    axes: DMatrix<f64>,
    rng: Rng,
    state: State,
    step: f64,
}

impl<'a> Chain<'a> {
    fn new(density: &'a Density, start: &[f64], axes: DMatrix<f64>, rng: Rng) -> Self {
        let state = State::at(DVector::from_column_slice(start), density, &axes);
        Self { step: 0.7 * (axes.ncols() as f64).powf(-0.25), density, axes, rng, state }
    }

    /// Where it is after so many trajectories.
    fn advance(&mut self, trajectories: usize) -> Vec<f64> {
        for _ in 0..trajectories {
            let acceptance = self.follow_trajectory();
            // The step drifts to where two trajectories in three are accepted.
            self.step = (self.step * (0.6 * (acceptance - 0.67)).exp()).min(0.8);
        }
        self.state.values.as_slice().to_vec()
    }

    /// Returns the chance with which its end was accepted.
    fn follow_trajectory(&mut self) -> f64 {
        let mut momentum =
            DVector::from_fn(self.axes.ncols(), |_, _| self.rng.sample::<f64, _>(StandardNormal));
        let energy = |state: &State, momentum: &DVector<f64>| state.cost + 0.5 * momentum.norm_squared();
        let before = energy(&self.state, &momentum);
        let mut state = self.state.clone();
        for _ in 0..LEAPFROG_STEPS {
            momentum -= 0.5 * self.step * &state.gradient;
            state = State::at(&state.values + self.step * (&self.axes * &momentum), self.density, &self.axes);
            momentum -= 0.5 * self.step * &state.gradient;
            if !energy(&state, &momentum).is_finite() {
                return 0.0;
            }
        }
        let acceptance = (before - energy(&state, &momentum)).exp().min(1.0);
        if self.rng.random::<f64>() < acceptance {
            self.state = state;
        }
        acceptance
    }
}

impl State {
    fn at(values: DVector<f64>, density: &Density, axes: &DMatrix<f64>) -> Self {
        let mut gradient = DVector::zeros(values.len());
        let cost = density.cost(values.as_slice(), gradient.as_mut_slice());
        Self { values, cost, gradient: axes.tr_mul(&gradient) }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Noise, Observations, fit::global_mode};
    use super::*;
    use crate::{History, Space};

    #[test]
    fn the_noise_is_as_uncertain_as_its_degrees_of_freedom_make_it() {
        // Five settings with 21 results each leave 100 degrees of freedom, so ln σ² has a spread of √(2 / 100).
        let space = Space::from_bounds(&[(0.0, 1.0)]).unwrap();
        let mut rng = Seed::new(0).rng();
        let mut history = History::default();
        for i in 0..105 {
            let x = f64::from(i % 5) / 4.0;
            history.push(vec![x], x + 0.3 * rng.sample::<f64, _>(StandardNormal));
        }
        let mode = global_mode(
            &space,
            Observations::new(&space, &history, 0..105),
            Noise::Present,
            Default::default(),
        )
        .unwrap();
        let log_variance = |values: &Vec<f64>| {
            let gp = mode.density.model(values).unwrap();
            2.0 * (gp.noise() * gp.slope(0.5)).ln()
        };
        let draws = draws(&mode, &Laplace::of(&mode), 600, Seed::new(1));
        let logs = DVector::from_iterator(600, draws.iter().map(log_variance));
        assert!((logs.variance().sqrt() / 0.02f64.sqrt() - 1.0).abs() < 0.15, "{}", logs.variance().sqrt());
        assert!((logs.mean() - 0.09f64.ln()).abs() < 0.3, "{}", logs.mean());
    }
}
