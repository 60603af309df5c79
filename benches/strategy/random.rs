//! The random parts that problems are made of.

use bo_core::{Rng, Seed};
use rand::RngExt;
use rand_distr::StandardNormal;
use std::f64::consts::TAU;

pub struct Dice(pub Rng);

impl Dice {
    pub fn new(name: &str, seed: u64) -> Self {
        Self(Seed::new(seed).derive(name).rng())
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub fn normals(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.normal()).collect()
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    pub fn point(&mut self, dim: usize, low: f64, high: f64) -> Vec<f64> {
        (0..dim).map(|_| self.between(low, high)).collect()
    }

    /// A smooth random function with a variance of about 1, and features of about this `length`. Its inputs differ in weight.
    pub fn hills(&mut self, dim: usize, length: f64) -> impl Fn(&[f64]) -> f64 + Send + Sync + use<> {
        let count = if dim == 1 { 8 } else { 24 };
        let weights: Vec<f64> = (0..dim).map(|_| (0.4 * self.normal()).exp() / length).collect();
        let mut wave = |_| {
            (weights.iter().map(|weight| weight * self.normal()).collect::<Vec<_>>(), self.between(0.0, TAU))
        };
        let waves: Vec<_> = (0..count).map(&mut wave).collect();
        move |x| {
            waves.iter().map(|(rates, phase)| (dot(rates, x) + phase).cos()).sum::<f64>()
                * (2.0 / count as f64).sqrt()
        }
    }

    /// Offsets from a random point in the middle 80% of the cube, along random perpendicular axes.
    pub fn turn(&mut self, dim: usize) -> impl Fn(&[f64]) -> Vec<f64> + Send + Sync + use<> {
        let centre = self.point(dim, 0.1, 0.9);
        let mut axes: Vec<Vec<f64>> = Vec::new();
        for _ in 0..dim {
            let mut axis = self.normals(dim);
            for earlier in &axes {
                let shared = dot(earlier, &axis);
                axis.iter_mut().zip(earlier).for_each(|(x, earlier)| *x -= shared * earlier);
            }
            let length = dot(&axis, &axis).sqrt();
            axes.push(axis.iter().map(|x| x / length).collect());
        }
        move |x| axes.iter().map(|axis| dot(axis, x) - dot(axis, &centre)).collect()
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}
