//! The time of one suggestion from a long history with several objectives.

use bo_core::{Output, Outputs, Seed, Space, squared_distance};
use bo_optimizer::Optimizer;
use std::time::Instant;

pub fn report() {
    const ROWS: usize = 200;
    const PARAMETERS: usize = 10;
    let space = Space::from_bounds(&[(0.0, 1.0); PARAMETERS]).unwrap();
    let mut rng = Seed::new(0).rng();
    println!("objectives  seconds for one suggestion from {ROWS} rows of {PARAMETERS} parameters");
    for count in [2, 4, 6] {
        let centres: Vec<_> = (0..count).map(|_| space.sample(&mut rng)).collect();
        let outputs = Outputs::new((0..count).map(|k| Output::minimize(format!("f{k}"))).collect()).unwrap();
        let mut optimizer = Optimizer::new(space.clone()).outputs(outputs);
        for _ in 0..ROWS {
            let point = space.sample(&mut rng);
            let loss = |centre: &Vec<f64>| {
                squared_distance(&point, centre) + 0.2 * (6.0 * point[0] * centre[1]).sin()
            };
            optimizer.tell(&point, centres.iter().map(loss).collect::<Vec<_>>()).unwrap();
        }
        let start = Instant::now();
        optimizer.ask().unwrap();
        println!("{count:10}  {:.2}", start.elapsed().as_secs_f64());
    }
}
