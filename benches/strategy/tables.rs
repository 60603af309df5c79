//! Simulated screens of choices, and lists of candidates. Each result has a scatter of its own, as a measured table does.

use crate::problem::{Family, Problem, family};
use crate::random::{Dice, dot, logistic};
use bo_core::{Parameter, Points, Seed, Space, squared_distance};
use rand::RngExt;
use rand_distr::StandardNormal;

pub fn tables() -> Vec<Family> {
    vec![
        family("screen", 50, 5, |dice| Screen { sizes: &[12, 4, 4], levels: 2, ..SCREEN }.draw(dice)),
        family("screen-rich", 50, 5, |dice| {
            Screen { sizes: &[10, 7, 5, 4, 3], middle: 0.3, ..SCREEN }.draw(dice)
        }),
        family("screen-long", 40, 4, |dice| {
            Screen { sizes: &[20, 3, 4, 3], pairs: 0.3, ..SCREEN }.draw(dice)
        }),
        family("screen-single", 30, 1, |dice| {
            Screen { sizes: &[8, 6, 5], levels: 1, pairs: 0.8, ..SCREEN }.draw(dice)
        }),
        family("described", 50, 5, |dice| {
            Screen { sizes: &[16, 5, 4], levels: 2, told: Some(0.8), ..SCREEN }.draw(dice)
        }),
        family("misdescribed", 50, 5, |dice| {
            Screen { sizes: &[12, 4, 4], levels: 2, told: Some(0.0), ..SCREEN }.draw(dice)
        }),
        family("mixtures", 60, 6, mixtures),
        family("scattered", 40, 4, |dice| library(dice, 600, 4, 0.0)),
        family("clustered", 30, 3, |dice| library(dice, 170, 5, 0.8)),
        family("compounds", 40, 4, compounds),
    ]
}

/// A standard normal number that belongs to one setting.
fn scatter(seed: Seed, point: &[f64]) -> f64 {
    point.iter().fold(seed, |seed, x| seed.index(x.to_bits())).rng().sample(StandardNormal)
}

/// Yields from main effects and interactions of pairs, many of them near 0.
struct Screen {
    /// The number of values of each choice.
    sizes: &'static [usize],
    /// The number of numeric parameters, with three values each.
    levels: usize,
    /// The log odds of a typical yield.
    middle: f64,
    /// The size of an interaction, beside main effects of about 1.
    pairs: f64,
    /// If there are descriptors, the share of the effects' variance that they determine.
    told: Option<f64>,
}

const SCREEN: Screen = Screen { sizes: &[], levels: 0, middle: -2.0, pairs: 0.5, told: None };

impl Screen {
    fn draw(&self, dice: &mut Dice) -> Problem {
        const TRAITS: usize = 4;
        let mut parameters = Vec::new();
        let mut effects: Vec<Vec<f64>> = Vec::new();
        for (j, &size) in self.sizes.iter().enumerate() {
            let traits: Vec<Vec<f64>> = (0..size).map(|_| dice.normals(TRAITS)).collect();
            let smooth = dice.hills(2, 1.5);
            let told = self.told.unwrap_or(0.0);
            let strength = if j == 0 { 1.5 } else { dice.between(0.2, 1.2) };
            // A few values are much worse than the rest, and none is much better.
            let effect = |traits: &Vec<f64>| {
                let effect = told.sqrt() * smooth(traits) + (1.0 - told).sqrt() * dice.normal();
                strength * if effect > 0.0 { 0.8 * effect } else { 1.2 * effect }
            };
            effects.push(traits.iter().map(effect).collect());
            let mut choice = Parameter::choice(format!("c{j}"), (0..size).map(|i| i.to_string()));
            if self.told.is_some() {
                let columns: Vec<_> = (0..60).map(|_| dice.normals(TRAITS)).collect();
                let mut raw = |traits: &Vec<f64>| {
                    columns.iter().map(|mix| dot(mix, traits) + dice.normal()).collect::<Vec<_>>()
                };
                choice =
                    choice.described(&Points::from_rows(columns.len(), traits.iter().map(&mut raw)).unwrap());
            }
            parameters.push(choice);
        }
        for j in 0..self.levels {
            let (slope, bend) = (0.5 * dice.normal(), 0.2 * dice.normal());
            effects.push(vec![-slope, bend, slope]);
            parameters.push(Parameter::levels(format!("l{j}"), [0.0, 1.0, 2.0]));
        }
        let (seed, choices) = (Seed::new(dice.0.random()), self.sizes.len());
        let Self { middle, pairs, .. } = *self;
        Problem::new(Space::new(parameters).unwrap(), move |x| {
            let mut odds = middle + 0.25 * scatter(seed, x);
            for (j, effect) in effects.iter().enumerate() {
                odds += effect[x[j] as usize];
                for i in 0..j.min(2) {
                    let size = if j < choices { pairs } else { 0.3 * pairs };
                    odds += size * scatter(seed.index((10 * i + j) as u64), &[x[i], x[j]]);
                }
            }
            -(logistic(odds) - 0.02).max(0.0) * (1.0 + 0.02 * scatter(seed.derive("assay"), x))
        })
    }
}

/// A loss with this share of scatter, on the rows of a list.
fn listed(
    dice: &mut Dice,
    rows: &Points,
    noise: f64,
    loss: impl Fn(&[f64]) -> f64 + Send + Sync + 'static,
) -> Problem {
    let range = |j: usize| {
        rows.iter().fold((f64::MAX, f64::MIN), |(low, high), row| (row[j].min(low), row[j].max(high)))
    };
    let space = Space::from_bounds(&(0..rows.dim()).map(range).collect::<Vec<_>>()).unwrap();
    let seed = Seed::new(dice.0.random());
    Problem::new(space.among(rows).unwrap(), move |x| loss(x) + noise * scatter(seed, x))
}

/// Up to four of six parts, in tenths.
fn mixtures(dice: &mut Dice) -> Problem {
    let tenths = (0..11u32.pow(5)).map(|code| [0, 1, 2, 3, 4].map(|j| f64::from(code / 11u32.pow(j) % 11)));
    let rows = tenths.map(|parts| [&parts[..], &[10.0 - parts.iter().sum::<f64>()]].concat());
    let rows = rows.filter(|row| row[5] >= 0.0 && row.iter().filter(|&&part| part > 0.0).count() <= 4);
    let rows = Points::from_rows(6, rows).unwrap();
    let hills = dice.hills(6, 0.7);
    // A little of a part often does much.
    listed(dice, &rows, 0.2, move |x| hills(&x.iter().map(|part| (part / 10.0).sqrt()).collect::<Vec<_>>()))
}

/// A property that peaks somewhere. A `share` of the rows lie in clusters, as earlier campaigns leave them.
fn library(dice: &mut Dice, count: usize, dim: usize, share: f64) -> Problem {
    let centres: Vec<_> = (0..4).map(|_| dice.point(dim, 0.1, 0.9)).collect();
    let mut row = |i: usize| match (i as f64) < share * count as f64 {
        true => centres[i % 4].iter().map(|x| x + 0.12 * dice.normal()).collect(),
        false => dice.point(dim, 0.0, 1.0),
    };
    let rows = Points::from_rows(dim, (0..count).map(&mut row)).unwrap();
    let peak = rows[dice.0.random_range(0..count)].to_vec();
    let hills = dice.hills(dim, 0.4);
    listed(dice, &rows, 0.12, move |x| -(0.4 * hills(x) - 1.5 * squared_distance(x, &peak)).exp())
}

/// Skewed, correlated properties, of which a few combinations matter.
fn compounds(dice: &mut Dice) -> Problem {
    let mixes: Vec<_> = (0..8).map(|_| dice.normals(4)).collect();
    let mut row = |_| {
        let traits = dice.normals(4);
        mixes.iter().map(|mix| (0.2 * dot(mix, &traits) + 0.1 * dice.normal()).exp()).collect::<Vec<_>>()
    };
    let rows = Points::from_rows(8, (0..1500).map(&mut row)).unwrap();
    let hills = dice.hills(3, 0.5);
    listed(dice, &rows, 0.2, move |x| hills(&[x[0].ln(), x[1].ln(), x[2].ln()]))
}
