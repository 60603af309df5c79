//! Functions whose truth is known, over the unit cube. Each is minimised.

use bo_optimizer::{Design, Optimizer, Parameter, Points, Seed, Space};
use rand::RngExt;
use rand_distr::StandardNormal;

pub struct Function {
    pub name: &'static str,
    pub space: Space,
    pub truth: fn(&[f64]) -> f64,
    /// Whether a GP can follow it closely from some dozens of results.
    pub is_smooth: bool,
    pub least: f64,
    /// From the least value to the one that 5% of the space exceeds.
    pub span: f64,
}

impl Function {
    fn new(name: &'static str, space: Space, is_smooth: bool, truth: fn(&[f64]) -> f64) -> Self {
        let mut rng = Seed::new(0).rng();
        let mut values: Vec<f64> =
            (0..200_000).map(|_| truth(&space.decode(&space.sample(&mut rng)))).collect();
        values.sort_by(f64::total_cmp);
        Self {
            name,
            space,
            truth,
            is_smooth,
            least: values[0],
            span: values[values.len() * 19 / 20] - values[0],
        }
    }

    /// A measurement, whose noise has a standard deviation of this `share` of the span.
    pub fn measurer(&self, share: f64, seed: Seed) -> impl FnMut(&[f64]) -> f64 {
        let mut rng = seed.derive("noise").rng();
        move |point| (self.truth)(point) + share * self.span * rng.sample::<f64, _>(StandardNormal)
    }

    /// The default strategy's run of `rows` trials.
    pub fn campaign(&self, rows: usize, batch: usize, noise: f64, seed: Seed) -> Optimizer {
        let mut optimizer = Optimizer::new(self.space.clone()).seed(seed).budget(rows);
        extend(&mut optimizer, rows, batch, self.measurer(noise, seed));
        optimizer
    }

    /// A Latin hypercube of `rows` trials.
    pub fn screen(&self, rows: usize, noise: f64, seed: Seed) -> Optimizer {
        let mut optimizer = Optimizer::new(self.space.clone()).seed(seed);
        let mut measure = self.measurer(noise, seed);
        for point in &self.design(Design::LatinHypercube, rows, seed) {
            optimizer.tell(point, measure(point)).unwrap();
        }
        optimizer
    }

    pub fn design(&self, design: Design, count: usize, seed: Seed) -> Points {
        let units = design.generate(&self.space, count, &Points::new(self.space.dim()), seed).unwrap();
        Points::from_rows(self.space.dim(), units.iter().map(|unit| self.space.decode(unit))).unwrap()
    }
}

/// Goes on until there are `rows` trials.
pub fn extend(optimizer: &mut Optimizer, rows: usize, batch: usize, mut measure: impl FnMut(&[f64]) -> f64) {
    while optimizer.history().len() < rows {
        for trial in optimizer.ask_trials(batch.min(rows - optimizer.history().len())).unwrap() {
            optimizer.tell_trial(trial.id, measure(&trial.point)).unwrap();
        }
    }
}

pub fn cube(dim: usize) -> Space {
    Space::from_bounds(&vec![(0.0, 1.0); dim]).unwrap()
}

fn stepped(dim: usize) -> Space {
    Space::new((0..dim).map(|j| Parameter::real(format!("x{j}"), 0.0, 1.0).step(0.01)).collect()).unwrap()
}

/// The squared distance to `centre`.
pub fn to(x: &[f64], centre: &[f64]) -> f64 {
    x.iter().zip(centre).map(|(x, c)| (x - c).powi(2)).sum()
}

/// The yield of the middle product of two reactions in a row.
fn intermediate(x: &[f64]) -> f64 {
    let forward = (3.0 * x[0]).exp() * (0.2 + x[2]);
    let decay = 0.05 * (5.0 * x[0]).exp();
    let hours = 0.05 + 2.0 * x[1];
    -100.0 * (1.0 - (-forward * hours).exp()) * (-decay * hours).exp()
}

fn solvents(x: &[f64]) -> f64 {
    let solvent = x[2] as usize;
    let centre = [[0.3, 0.6], [0.45, 0.7], [0.6, 0.5], [0.4, 0.4]][solvent];
    -[55.0, 80.0, 70.0, 30.0][solvent] / (1.0 + 4.0 * to(x, &centre))
}

pub fn all() -> Vec<Function> {
    let mixed = [cube(2).parameters(), &[Parameter::choice("solvent", ["a", "b", "c", "d"])]].concat();
    let new = Function::new;
    vec![
        new("wave", cube(1), true, |x| (9.0 * x[0]).sin() + 2.0 * (x[0] - 0.7).powi(2)),
        new("hill", stepped(3), true, |x| -80.0 * (-3.0 * to(x, &[0.35, 0.72, 0.55])).exp()),
        new("tilted bowl", cube(4), true, |x| {
            to(x, &[0.7, 0.25, 0.4, 0.6]) + 3.0 * (x[0] + x[1] - 0.95).powi(2)
        }),
        new("slope", cube(5), true, |x| 3.0 * x[0] - 2.0 * x[1] + x[2] * x[3] + (x[4] - 0.3).powi(2)),
        new("reaction", stepped(3), false, intermediate),
        new("solvents", Space::new(mixed).unwrap(), false, solvents),
        new("idle inputs", cube(8), true, |x| {
            (3.0 * x[0] + 2.0).sin() + 2.0 * (x[1] - 0.3).powi(2) + 0.5 * x[2]
        }),
        new("wall", cube(2), true, |x| {
            5.0 + (6.0 * (0.6 - x[0])).exp() + 6.0 * x[0] + 10.0 * (x[1] - 0.4).powi(2)
        }),
        new("curved valley", cube(2), false, |x| {
            20.0 * (x[1] - 0.2 - x[0] * x[0]).powi(2) + (x[0] - 0.6).powi(2)
        }),
        new("two wells", cube(2), false, |x| {
            -(-12.0 * to(x, &[0.3, 0.35])).exp() - 1.3 * (-30.0 * to(x, &[0.78, 0.7])).exp()
        }),
        new("cone", cube(3), false, |x| to(x, &[0.4, 0.65, 0.3]).sqrt()),
        new("ripples", cube(2), false, |x| {
            to(x, &[0.6, 0.4]) + 0.04 * (19.0 * x[0]).sin() * (16.0 * x[1]).cos()
        }),
    ]
}
