//! What a problem allows at best, found by differential evolution, and how far a run falls short of it.

use crate::problems::Problem;
use bo_core::{Outcome, Points, Seed, hypervolume, non_dominated, squared_distance};
use rand::RngExt;

pub struct Reference {
    ideal: Vec<f64>,
    /// With several objectives, the front's worst values. With one, the median of acceptable random points.
    nadir: Vec<f64>,
    /// The hypervolume of a greedy choice of 1, 2, … of the front's points.
    volumes: Vec<f64>,
}

impl Reference {
    pub fn new(problem: &Problem) -> Self {
        let (mut sample, front) = evolve(problem);
        let ends = |pick: fn(f64, f64) -> f64| -> Vec<f64> {
            (0..front.dim()).map(|k| front.iter().map(|losses| losses[k]).reduce(pick).unwrap()).collect()
        };
        let mut reference = Self { ideal: ends(f64::min), nadir: ends(f64::max), volumes: Vec::new() };
        if front.dim() == 1 {
            sample.sort_by(f64::total_cmp);
            reference.nadir = vec![sample[sample.len() / 2]];
            return reference;
        }
        let mut chosen: Vec<Vec<f64>> = Vec::new();
        for _ in 0..problem.budget {
            let with = |losses: &[f64]| {
                (reference.volume(&[&chosen[..], &[losses.to_vec()]].concat()), losses.to_vec())
            };
            let (volume, best) = front.iter().map(with).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            chosen.push(best);
            reference.volumes.push(volume);
        }
        reference
    }

    /// The gap to the optimum as a share of a typical point's, or the share of hypervolume that is missing.
    pub fn regret(&self, problem: &Problem, outcomes: &[Outcome]) -> f64 {
        let losses: Vec<_> =
            outcomes.iter().filter_map(|outcome| problem.outputs.objective_losses(outcome)).collect();
        match self.volumes.get(outcomes.len() - 1) {
            Some(best) => (1.0 - self.volume(&losses) / best).max(0.0),
            None => losses.iter().map(|losses| self.scaled(losses)[0].max(0.0)).fold(1.0, f64::min),
        }
    }

    fn scaled(&self, losses: &[f64]) -> Vec<f64> {
        (0..losses.len()).map(|k| (losses[k] - self.ideal[k]) / (self.nadir[k] - self.ideal[k])).collect()
    }

    fn volume(&self, losses: &[Vec<f64>]) -> f64 {
        let scaled =
            Points::from_rows(self.ideal.len(), losses.iter().map(|losses| self.scaled(losses))).unwrap();
        hypervolume(&scaled, &vec![1.1; self.ideal.len()])
    }
}

/// The first losses of acceptable random points, and the best front found.
fn evolve(problem: &Problem) -> (Vec<f64>, Points) {
    const SIZE: usize = 300;
    let space = &problem.space;
    let mut rng = Seed::new(0).rng();
    let judged = |unit: Vec<f64>| {
        let outcome = (problem.function)(&space.decode(&unit)).into();
        Some((unit, problem.outputs.objective_losses(&outcome)?))
    };
    let mut population: Vec<_> = (0..20_000).filter_map(|_| judged(space.sample(&mut rng))).collect();
    let sample = population.iter().map(|(_, losses)| losses[0]).collect();
    let count = population[0].1.len();
    let losses_of = |members: &[(Vec<f64>, Vec<f64>)]| {
        Points::from_rows(count, members.iter().map(|member| &member.1)).unwrap()
    };
    for _ in 0..200 {
        if count == 1 {
            population.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
            population.truncate(SIZE);
        } else {
            population =
                non_dominated(&losses_of(&population)).into_iter().map(|i| population[i].clone()).collect();
            population = spread(population, SIZE);
        }
        let parents = population.len();
        for i in 0..SIZE {
            let [a, b] = [(); 2].map(|()| &population[rng.random_range(0..parents)].0);
            let size = rng.random::<f64>();
            let jitter = 0.1 * rng.random::<f64>().powi(6);
            let mut child = population[i % parents].0.clone();
            (0..child.len())
                .for_each(|j| child[j] += size * (a[j] - b[j]) + jitter * rng.random_range(-3.0..3.0));
            space.snap(&mut child);
            population.extend(judged(child));
        }
    }
    let losses = losses_of(&population);
    (sample, losses.select(non_dominated(&losses)))
}

/// At most `size` members, each the furthest from those before it.
fn spread(mut members: Vec<(Vec<f64>, Vec<f64>)>, size: usize) -> Vec<(Vec<f64>, Vec<f64>)> {
    let mut rooms = vec![f64::MAX; members.len()];
    let mut kept = Vec::new();
    while kept.len() < size && !members.is_empty() {
        let furthest = (0..rooms.len()).max_by(|&a, &b| rooms[a].total_cmp(&rooms[b])).unwrap();
        rooms.swap_remove(furthest);
        let member = members.swap_remove(furthest);
        rooms
            .iter_mut()
            .zip(&members)
            .for_each(|(room, other)| *room = room.min(squared_distance(&other.0, &member.0)));
        kept.push(member);
    }
    kept
}
