//! Problems with limits or several objectives. Each gives its losses, and then values that must be at most 0.

use bo_core::{Output, Outputs, Parameter, Seed, Space};
use rand::RngExt;
use rand_distr::StandardNormal;
use std::f64::consts::{PI, SQRT_2, TAU};

type Function = dyn Fn(&[f64]) -> Vec<f64> + Send + Sync;

pub struct Problem {
    pub name: String,
    pub space: Space,
    pub outputs: Outputs,
    pub budget: usize,
    pub batch: usize,
    pub function: Box<Function>,
}

fn problem(
    name: &str,
    bounds: &[(f64, f64)],
    objectives: usize,
    function: impl Fn(&[f64]) -> Vec<f64> + Send + Sync + 'static,
) -> Problem {
    let space = Space::from_bounds(bounds).unwrap();
    let count = function(&space.decode(&vec![0.5; bounds.len()])).len();
    let output = |i: usize| match i < objectives {
        true => Output::minimize(format!("f{i}")),
        false => Output::measured(format!("g{i}")).at_most(0.0),
    };
    let outputs = Outputs::new((0..count).map(output).collect()).unwrap();
    let budget = if bounds.len() < 4 { 30 } else { 40 };
    Problem { name: name.into(), space, outputs, budget, batch: 1, function: Box::new(function) }
}

/// A smooth random function of the unit cube, with a variance of about 1. Its inputs differ in weight.
fn hills(dim: usize, length: f64, seed: u64) -> impl Fn(&[f64]) -> f64 {
    const WAVES: usize = 40;
    let mut rng = Seed::new(seed).rng();
    let mut normal = move || rng.sample::<f64, _>(StandardNormal);
    let weights: Vec<f64> = (0..dim).map(|_| (0.6 * normal()).exp() / length).collect();
    let mut wave = |_| (weights.iter().map(|weight| weight * normal()).collect::<Vec<_>>(), TAU * normal());
    let waves: Vec<_> = (0..WAVES).map(&mut wave).collect();
    move |x| {
        let height = |(rates, phase): &(Vec<f64>, f64)| {
            (rates.iter().zip(x).map(|(r, x)| r * x).sum::<f64>() + phase).cos()
        };
        waves.iter().map(height).sum::<f64>() * (2.0 / WAVES as f64).sqrt()
    }
}

/// Random hills as objectives and limits. A random point meets each limit with the chance `share`.
fn landscape(dim: usize, objectives: usize, limits: usize, share: f64, length: f64) -> Problem {
    let seed = (1000 * dim + 100 * objectives + 10 * limits) as u64;
    let functions: Vec<_> = (0..objectives + limits).map(|i| hills(dim, length, seed + i as u64)).collect();
    let mut rng = Seed::new(seed).rng();
    let mut threshold = |i: usize| {
        let mut draw = |_| functions[i](&(0..dim).map(|_| rng.random()).collect::<Vec<_>>());
        let mut values: Vec<f64> = (0..1000).map(&mut draw).collect();
        values.sort_by(f64::total_cmp);
        values[(share * 1000.0) as usize]
    };
    let thresholds: Vec<f64> = (0..functions.len()).map(&mut threshold).collect();
    let name = format!("hills-{dim}d-{objectives}+{limits}");
    problem(&name, &vec![(0.0, 1.0); dim], objectives, move |x| {
        functions.iter().zip(&thresholds).map(|(function, threshold)| function(x) - threshold).collect()
    })
}

/// Two random hills with a long tail of bad values, so that the front is a small part of their range.
fn skewed(dim: usize, length: f64, seed: u64) -> Problem {
    let functions = [0, 1].map(|i| hills(dim, length, 10 * seed + i));
    problem(&format!("skewed-{dim}d-{seed}"), &vec![(0.0, 1.0); dim], 2, move |x| {
        functions.iter().map(|function| function(x).exp()).collect()
    })
}

/// The yield of B and the share of C in A → B → C, and the cost, from temperature, minutes, catalyst and excess.
fn reaction(x: &[f64]) -> [f64; 3] {
    let heat = 1.0 / 340.0 - 1.0 / (x[0] + 273.0);
    let forward = 0.03 * (5000.0 * heat).exp() * x[2].sqrt() * x[3] / (1.0 + 0.3 * x[3]);
    let decay = 0.0011 * (9000.0 * heat).exp() * x[3];
    let left = (-forward * x[1]).exp();
    let product = forward / (decay - forward) * (left - (-decay * x[1]).exp());
    [100.0 * product, 100.0 * (1.0 - left - product), 2.0 * x[2] + 3.0 * x[3] + 0.03 * x[1]]
}

const REACTION: [(f64, f64); 4] = [(20.0, 120.0), (5.0, 180.0), (0.1, 4.0), (1.0, 3.0)];

pub fn limits() -> Vec<Problem> {
    vec![
        problem("three-bar-truss", &[(0.01, 1.0); 2], 1, |x| {
            let area = SQRT_2 * x[0] * x[0] + 2.0 * x[0] * x[1];
            let stresses = [(SQRT_2 * x[0] + x[1]) / area, x[1] / area, 1.0 / (SQRT_2 * x[1] + x[0])];
            [&[100.0 * (2.0 * SQRT_2 * x[0] + x[1])][..], &stresses.map(|stress| 2.0 * stress - 2.0)].concat()
        }),
        problem("cantilever", &[(1.0, 15.0); 5], 1, |x| {
            let bend: f64 = [61.0, 37.0, 19.0, 7.0, 1.0].iter().zip(x).map(|(c, x)| c / x.powi(3)).sum();
            vec![0.0624 * x.iter().sum::<f64>(), bend - 1.0]
        }),
        problem("i-beam", &[(10.0, 80.0), (10.0, 50.0), (0.9, 5.0), (0.9, 5.0)], 1, |x| {
            let web = x[0] - 2.0 * x[3] + 0.1;
            let strong = x[2] * web.powi(3) + 2.0 * x[1] * x[3] * (4.0 * x[3] * x[3] + 3.0 * x[0] * web);
            let weak = web * x[2].powi(3) + 2.0 * x[3] * x[1].powi(3);
            let stress = 180_000.0 * x[0] / strong + 15_000.0 * x[1] / weak;
            vec![60_000.0 / strong, 2.0 * x[1] * x[3] + x[2] * web - 300.0, stress - 6.0]
        }),
        problem("column", &[(2.0, 14.0), (0.2, 0.8)], 1, |x| {
            let section = x[0] * x[1];
            let buckling = 47.4 / (section * (x[0] * x[0] + x[1] * x[1]));
            vec![9.8 * section + 2.0 * x[0], 1.59 / section - 1.0, buckling - 1.0]
        }),
        problem(
            "himmelblau",
            &[(78.0, 102.0), (33.0, 45.0), (27.0, 45.0), (27.0, 45.0), (27.0, 45.0)],
            1,
            |x| {
                let u = 85.3344 + 0.005_685_8 * x[1] * x[4] + 0.000_626_2 * x[0] * x[3]
                    - 0.002_205_3 * x[2] * x[4];
                let v = 80.5125
                    + 0.007_131_7 * x[1] * x[4]
                    + 0.002_995_5 * x[0] * x[1]
                    + 0.002_181_3 * x[2] * x[2];
                let w = 9.30096
                    + 0.004_702_6 * x[2] * x[4]
                    + 0.001_254_7 * x[0] * x[2]
                    + 0.001_908_5 * x[2] * x[3];
                vec![
                    5.35785 * x[2] * x[2] + 0.83569 * x[0] * x[4] + 37.2932 * x[0],
                    u - 92.0,
                    v - 110.0,
                    20.0 - w,
                    w - 25.0,
                ]
            },
        ),
        problem("polynomials-7d", &[(-4.0, 5.0); 7], 1, |x| {
            let [a, b, c, d, e, f, g] = x.try_into().unwrap();
            let bowl = (a - 10.0).powi(2) + 5.0 * (b - 12.0).powi(2) + c.powi(4) + 3.0 * (d - 11.0).powi(2);
            vec![
                bowl + 10.0 * e.powi(6) + 7.0 * f * f + g.powi(4) - 4.0 * f * g - 10.0 * f - 8.0 * g,
                2.0 * a * a + 3.0 * b.powi(4) + c + 4.0 * d * d + 5.0 * e - 127.0,
                23.0 * a + b * b + 6.0 * f * f - 8.0 * g - 196.0,
                4.0 * a * a + b * b - 3.0 * a * b + 2.0 * c * c + 5.0 * f - 11.0 * g,
            ]
        }),
        problem("two-islands", &[(0.0, 6.0); 2], 1, |x| {
            vec![x[0].sin() + x[1], x[0].sin() * x[1].sin() + 0.95]
        }),
        problem("waves", &[(0.0, 6.0); 2], 1, |x| {
            vec![(2.0 * x[0]).cos() * x[1].cos() + x[0].sin(), (x[0] + x[1]).cos() - 0.5]
        }),
        problem("two-humps", &[(0.0, 3.0), (0.0, 4.0)], 1, |x| {
            let first = 2.0 * (x[0] * (x[0] - 2.0)).powi(2) + 2.0;
            vec![-x[0] - x[1], x[1] - first, x[1] - 4.0 * ((x[0] - 1.0) * (x[0] - 3.0)).powi(2)]
        }),
        problem("pure-product", &REACTION, 1, |x| {
            let [product, impurity, cost] = reaction(x);
            vec![-product, impurity - 1.0, cost - 12.0]
        }),
        problem("well-in-a-box", &[(0.0, 1.0); 5], 1, |x| {
            let well = |centre: [f64; 5], width: f64| (-bo_core::squared_distance(x, &centre) / width).exp();
            let depth =
                3.0 * well([0.3, 0.2, 0.6, 0.7, 0.35], 0.15) + 2.0 * well([0.8, 0.7, 0.2, 0.5, 0.1], 0.25);
            vec![-depth, x.iter().sum::<f64>() - 2.2]
        }),
        landscape(2, 1, 2, 0.4, 0.2),
        landscape(3, 1, 1, 0.1, 0.35),
        landscape(4, 1, 3, 0.5, 0.5),
        landscape(6, 1, 2, 0.3, 0.7),
    ]
}

/// The product and the price of a reaction with three choices and a temperature, as in a screening table.
fn screening() -> Problem {
    let labels = |name: &str, count: usize| Parameter::choice(name, (0..count).map(|i| i.to_string()));
    let heat = Parameter::levels("heat", [60.0, 80.0, 100.0]);
    let space =
        Space::new(vec![labels("ligand", 10), labels("base", 4), labels("solvent", 4), heat]).unwrap();
    let function = |x: &[f64]| {
        let draw = |name: &str, cell: f64| -> f64 {
            Seed::new(7).derive(name).index(cell as u64).rng().sample(StandardNormal)
        };
        let effects = 1.6 * draw("ligand", x[0]) + 0.7 * draw("base", x[1]) + 0.7 * draw("solvent", x[2]);
        let pairs =
            0.6 * draw("ligand-base", 4.0 * x[0] + x[1]) + 0.6 * draw("ligand-solvent", 4.0 * x[0] + x[2]);
        let scatter = 0.3 * draw("row", 1e4 * (16.0 * x[0] + 4.0 * x[1] + x[2]) + x[3]);
        let product = 100.0 / (1.0 + (1.0 - effects - pairs - scatter - (x[3] - 80.0) / 30.0).exp());
        vec![
            -product,
            (0.5 * draw("ligand", x[0]) + draw("price", x[0])).exp()
                + 0.3 * draw("cost", x[1]).exp()
                + x[2] / 20.0,
        ]
    };
    let outputs = Outputs::new(vec![Output::minimize("loss"), Output::minimize("price")]).unwrap();
    Problem { name: "screening".into(), space, outputs, budget: 40, batch: 4, function: Box::new(function) }
}

pub fn fronts() -> Vec<Problem> {
    let distance = |x: &[f64]| 1.0 + 9.0 * x[1..].iter().sum::<f64>() / (x.len() - 1) as f64;
    vec![
        problem("zdt1-5d", &[(0.0, 1.0); 5], 2, move |x| {
            vec![x[0], distance(x) - (x[0] * distance(x)).sqrt()]
        }),
        problem("zdt2-3d", &[(0.0, 1.0); 3], 2, move |x| vec![x[0], distance(x) - x[0] * x[0] / distance(x)]),
        problem("fonseca", &[(-1.5, 1.5); 3], 2, |x| {
            [0.577, -0.577].map(|centre| 1.0 - (-bo_core::squared_distance(x, &[centre; 3])).exp()).into()
        }),
        problem("poloni", &[(-PI, PI); 2], 2, |x| {
            let first = |a: f64, b: f64| 0.5 * a.sin() - 2.0 * a.cos() + b.sin() - 1.5 * b.cos();
            let second = |a: f64, b: f64| 1.5 * a.sin() - a.cos() + 2.0 * b.sin() - 0.5 * b.cos();
            let miss = (first(1.0, 2.0) - first(x[0], x[1])).powi(2)
                + (second(1.0, 2.0) - second(x[0], x[1])).powi(2);
            vec![1.0 + miss, (x[0] + 3.0).powi(2) + (x[1] + 1.0).powi(2)]
        }),
        problem("three-bowls", &[(0.0, 1.0); 5], 3, |x| {
            let centres = [[0.2, 0.3, 0.7, 0.5, 0.4], [0.7, 0.2, 0.5, 0.6, 0.4], [0.5, 0.8, 0.6, 0.3, 0.4]];
            centres.map(|centre| bo_core::squared_distance(x, &centre)).into()
        }),
        problem("shell", &[(0.0, 1.0); 5], 3, |x| {
            let radius = 1.0 + 2.0 * bo_core::squared_distance(&x[2..], &[0.3, 0.65, 0.4]);
            let (up, round) = (x[0] * PI / 2.0, x[1] * PI / 2.0);
            vec![radius * up.cos() * round.cos(), radius * up.cos() * round.sin(), radius * up.sin()]
        }),
        problem("ripples", &[(0.0, 1.0); 4], 2, |x| {
            let distance = 1.0 + 3.0 * (x[1] + (1.0 - x[2]) + x[3] * x[3]);
            vec![x[0], distance * (1.0 - (x[0] / distance).powi(2)) - x[0] * (6.0 * PI * x[0]).sin()]
        }),
        problem("four-bar-truss", &[(1.0, 3.0), (SQRT_2, 3.0), (SQRT_2, 3.0), (1.0, 3.0)], 2, |x| {
            let volume = 200.0 * (2.0 * x[0] + SQRT_2 * x[1] + x[2].sqrt() + x[3]);
            vec![volume, 0.02 * (1.0 / x[0] + SQRT_2 / x[1] - SQRT_2 / x[2] + 1.0 / x[3])]
        }),
        problem("two-bar-truss", &[(1e-4, 0.01), (1e-4, 0.01), (1.0, 3.0)], 2, |x| {
            let (long, short) = (x[2].hypot(4.0), x[2].hypot(1.0));
            let stress = (20.0 * long / (x[2] * x[0])).max(80.0 * short / (x[2] * x[1]));
            vec![x[0] * long + x[1] * short, stress, stress - 1e5]
        }),
        problem("ratio", &[(0.1, 1.0), (0.0, 5.0)], 2, |x| {
            vec![x[0], (1.0 + x[1]) / x[0], 6.0 - x[1] - 9.0 * x[0], 1.0 + x[1] - 9.0 * x[0]]
        }),
        problem("cheap-product", &REACTION, 3, |x| {
            let [product, impurity, cost] = reaction(x);
            vec![-product, impurity, cost]
        }),
        problem("viennet", &[(-3.0, 3.0); 2], 2, |x| {
            let square = x[0] * x[0] + x[1] * x[1];
            let valley = (3.0 * x[0] - 2.0 * x[1] + 4.0).powi(2) / 8.0 + (x[0] - x[1] + 1.0).powi(2) / 27.0;
            vec![0.5 * square + square.sin(), valley]
        }),
        problem("two-valleys", &[(0.1, 1.0), (0.0, 1.0)], 2, |x| {
            let dip = |centre: f64, width: f64| (-((x[1] - centre) / width).powi(2)).exp();
            vec![x[0], (2.0 - 1.3 * dip(0.08, 0.08) - 0.8 * dip(0.6, 0.4)) / x[0]]
        }),
        problem("camel-and-cliff", &[(-2.0, 2.0), (-1.2, 1.2)], 2, |x| {
            let camel = (4.0 - 2.1 * x[0].powi(2) + x[0].powi(4) / 3.0) * x[0].powi(2) + x[0] * x[1];
            vec![
                camel + 4.0 * x[1].powi(2) * (x[1].powi(2) - 1.0),
                x[1] + 0.2 * x[0] - 3.0 * (4.0 * (x[0] - 2.0)).exp(),
            ]
        }),
        skewed(2, 0.3, 1),
        skewed(2, 0.3, 2),
        skewed(3, 0.4, 3),
        screening(),
        landscape(2, 2, 0, 0.5, 0.25),
        landscape(4, 2, 1, 0.4, 0.5),
        landscape(5, 3, 0, 0.5, 0.8),
    ]
}
