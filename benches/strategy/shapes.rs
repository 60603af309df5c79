//! Functions of real parameters: those of awkward shapes, and those with one deep basin inside the box.

use crate::problem::{Family, Problem, family};
use crate::random::{Dice, dot, logistic};
use bo_core::squared_distance;
use std::f64::consts::TAU;

pub fn shapes() -> Vec<Family> {
    vec![
        family("hills-2d", 40, 1, |dice| Problem::on_cube(2, dice.hills(2, 0.09))),
        family("long-2d", 120, 1, |dice| Problem::on_cube(2, dice.hills(2, 0.06))),
        family("hills-4d", 48, 4, |dice| Problem::on_cube(4, dice.hills(4, 0.35))),
        family("idle-8d", 50, 1, |dice| Problem::on_cube(8, dice.hills(3, 0.3))),
        family("swell-2d", 40, 1, swell),
        family("wells-4d", 60, 1, wells),
        family("ridge-5d", 40, 4, ridge),
        family("faces-6d", 40, 4, |dice| faces(dice, 6)),
        family("faces-4d", 24, 1, |dice| faces(dice, 4)),
        family("monomials-7d", 40, 4, monomials),
        family("effects-5d", 60, 1, |dice| main_effects(dice, 5, 0.12)),
        family("effects-4d", 48, 6, |dice| main_effects(dice, 4, 0.2)),
        family("dead-zone-4d", 40, 2, dead_zone),
    ]
}

/// Waves that grow with their distance from a calm spot.
fn swell(dice: &mut Dice) -> Problem {
    let waves = dice.hills(2, 0.07);
    let calm = dice.point(2, 0.2, 0.8);
    Problem::on_cube(2, move |x| waves(x) * (0.1 + squared_distance(x, &calm).sqrt()))
}

/// A plateau with wells anywhere.
fn wells(dice: &mut Dice) -> Problem {
    let mut well = |_| (dice.point(4, 0.05, 0.95), dice.between(0.3, 1.0), dice.between(0.01, 0.04));
    let wells: Vec<_> = (0..6).map(&mut well).collect();
    Problem::on_cube(4, move |x| {
        wells.iter().map(|(centre, depth, width)| -depth / (1.0 + squared_distance(x, centre) / width)).sum()
    })
}

/// The yield of an intermediate, which two rates form and destroy.
fn ridge(dice: &mut Dice) -> Problem {
    let forming: Vec<f64> = dice.normals(5).iter().map(|x| 3.0 * x).collect();
    let decaying: Vec<f64> = forming.iter().map(|rate| rate + 1.5 * dice.normal()).collect();
    Problem::on_cube(5, move |x| {
        let offsets: Vec<f64> = x.iter().map(|x| x - 0.5).collect();
        let formed = 1.0 - (-dot(&forming, &offsets).exp()).exp();
        -formed * (-dot(&decaying, &offsets).exp()).exp()
    })
}

/// A response surface of mostly slopes, so that most inputs are best at a bound.
fn faces(dice: &mut Dice, dim: usize) -> Problem {
    let slopes = dice.normals(dim);
    let pairs: Vec<Vec<f64>> = (0..dim).map(|_| dice.normals(dim)).collect();
    Problem::on_cube(dim, move |x| {
        let offsets: Vec<f64> = x.iter().map(|x| x - 0.5).collect();
        let curved: f64 = pairs.iter().zip(&offsets).map(|(row, x)| x * dot(row, &offsets)).sum();
        dot(&slopes, &offsets) + 0.35 * curved + 0.4 * dot(&offsets, &offsets)
    })
}

/// A sum of products of powers, as a mass and some deflections are.
fn monomials(dice: &mut Dice) -> Problem {
    let mut power = |_| if dice.between(0.0, 1.0) < 0.5 { dice.normal() } else { 0.0 };
    let terms: Vec<Vec<f64>> = (0..5).map(|_| (0..7).map(&mut power).collect()).collect();
    Problem::on_cube(7, move |x| {
        let logs: Vec<f64> = x.iter().map(|x| (0.5 + x).ln()).collect();
        terms.iter().map(|powers| dot(powers, &logs).exp()).sum()
    })
}

/// A bumpy effect of each input, and a smaller interaction of all.
fn main_effects(dice: &mut Dice, dim: usize, length: f64) -> Problem {
    let effects: Vec<_> = (0..dim).map(|_| (dice.between(0.5, 1.5), dice.hills(1, length))).collect();
    let interaction = dice.hills(dim, 0.6);
    let weight = dice.between(0.0, 0.8);
    Problem::on_cube(dim, move |x| {
        effects.iter().zip(x).map(|((size, effect), &x)| size * effect(&[x])).sum::<f64>()
            + weight * interaction(x)
    })
}

/// A yield that is nearly 0 in most of the box.
fn dead_zone(dice: &mut Dice) -> Problem {
    let [first, second] = [(); 2].map(|()| dice.hills(4, 0.55));
    Problem::on_cube(4, move |x| -logistic(2.5 * first(x) - 2.0) * logistic(1.5 * second(x)))
}

pub fn bowls() -> Vec<Family> {
    fn turned(dice: &mut Dice, dim: usize, loss: fn(&[f64]) -> f64) -> Problem {
        let turn = dice.turn(dim);
        Problem::on_cube(dim, move |x| loss(&turn(x))).down_to_zero()
    }
    fn ellipsoid(z: &[f64]) -> f64 {
        z.iter().enumerate().map(|(j, z)| 1e3f64.powf(j as f64 / 4.0) * z * z).sum()
    }
    fn banana(z: &[f64]) -> f64 {
        let part = |pair: &[f64]| {
            100.0 * (pair[1] - 2.0 * pair[0] - 8.0 * pair[0] * pair[0]).powi(2) + pair[0] * pair[0]
        };
        z.windows(2).map(part).sum()
    }
    fn rippled(z: &[f64]) -> f64 {
        z.iter().map(|z| 100.0 * z * z + 10.0 - 10.0 * (10.0 * TAU * z).cos()).sum()
    }
    fn funnel(z: &[f64]) -> f64 {
        let ripples = z.iter().map(|z| 1.0 - (30.0 * TAU * z).cos()).sum::<f64>() / z.len() as f64;
        20.0 * (1.0 - (-3.0 * dot(z, z).sqrt()).exp()) + ripples
    }
    vec![
        family("ellipsoid-5d", 50, 1, |dice| turned(dice, 5, ellipsoid)),
        family("edge-2d", 40, 1, |dice| {
            // Runs fail beyond an arc, on which the optimum lies.
            let (angle, radius) = (dice.between(0.3, 1.2), dice.between(0.6, 0.95));
            let loss = move |x: &[f64]| radius - x[0] * angle.cos() - x[1] * angle.sin();
            Problem::on_cube(2, move |x| if x[0].hypot(x[1]) > radius { f64::INFINITY } else { loss(x) })
                .down_to_zero()
        }),
        family("sphere-3d", 50, 10, |dice| turned(dice, 3, |z| dot(z, z) + z[0].powi(4))),
        family("near-face-3d", 30, 1, |dice| {
            let centre = [dice.between(0.01, 0.05), dice.between(0.2, 0.8), dice.between(0.95, 0.99)];
            Problem::on_cube(3, move |x| squared_distance(x, &centre).powf(0.7)).down_to_zero()
        }),
        family("banana-2d", 30, 1, |dice| turned(dice, 2, banana)),
        family("banana-4d", 50, 1, |dice| turned(dice, 4, banana)),
        family("rippled-2d", 40, 1, |dice| turned(dice, 2, rippled)),
        family("rippled-5d", 50, 1, |dice| turned(dice, 5, rippled)),
        family("funnel-6d", 60, 1, |dice| turned(dice, 6, funnel)),
        family("cone-3d", 30, 1, |dice| {
            turned(dice, 3, |z| z[0] * z[0] + 10.0 * dot(&z[1..], &z[1..]).sqrt())
        }),
        family("well-6d", 50, 1, |dice| {
            turned(dice, 6, |z| 1.0 - (-0.3 * ellipsoid(&z[..3]) - 4.0 * dot(z, z)).exp())
        }),
    ]
}

pub fn noisy() -> Vec<Family> {
    vec![
        family("noisy-hills-2d", 30, 1, |dice| Problem::on_cube(2, dice.hills(2, 0.25))),
        family("noisy-peak-3d", 40, 2, |dice| {
            let turn = dice.turn(3);
            Problem::on_cube(3, move |x| {
                -(-turn(x).iter().zip([2.0, 4.0, 8.0]).map(|(z, rate)| rate * z * z).sum::<f64>()).exp()
            })
        }),
        family("noisy-faces-4d", 32, 4, |dice| faces(dice, 4)),
    ]
}
