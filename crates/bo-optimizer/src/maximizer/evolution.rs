use super::{Maximizer, Search};
use crate::{Points, Result, Seed};
use bo_core::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

/// A (μ + λ) evolution strategy with uniform crossover and shrinking mutations. It needs no gradients.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Evolution {
    /// How many points survive each generation.
    pub parents: usize,
    /// How many new points each generation scores.
    pub offspring: usize,
    /// The number of generations after the first, random one.
    pub generations: usize,
}

impl Default for Evolution {
    fn default() -> Self {
        Self { parents: 12, offspring: 48, generations: 16 }
    }
}

impl Maximizer for Evolution {
    fn maximize(&mut self, search: &Search, seed: Seed) -> Result<Option<Vec<f64>>> {
        let mut rng = seed.rng();
        let mut population = search.sample(4 * self.offspring, &mut rng);
        population.push(&search.perturb(search.incumbent(), 0.01, &mut rng));
        self.evolve(search, population, &mut rng)
    }
}

impl Evolution {
    pub(super) fn evolve(
        &self,
        search: &Search,
        mut population: Points,
        rng: &mut Rng,
    ) -> Result<Option<Vec<f64>>> {
        for generation in 0..self.generations {
            let parents = search.best_new(&population, self.parents.max(1))?;
            population = Points::new(population.dim());
            population.extend(parents.iter().map(|(point, _)| point));
            // Mutations shrink a hundredfold over the generations, and vary tenfold within each.
            let largest = 0.3 * 0.01f64.powf(generation as f64 / self.generations as f64);
            for _ in 0..self.offspring {
                let (Some((mother, _)), Some((father, _))) = (parents.choose(rng), parents.choose(rng))
                else {
                    break;
                };
                let crossover = if rng.random() { 0.5 } else { 0.0 };
                let child: Vec<f64> = mother
                    .iter()
                    .zip(father)
                    .map(|(a, b)| if rng.random_bool(crossover) { *b } else { *a })
                    .collect();
                population.push(&search.perturb(&child, largest * 0.1f64.powf(rng.random()), rng));
            }
        }
        Ok(search.best_new(&population, 1)?.pop().map(|(point, _)| point))
    }
}
