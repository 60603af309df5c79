//! Plugs an acquisition of your own into the optimiser: `cargo run --example custom_acquisition`.

use bo_optimizer::acquisition::{Acquisition, Improvement, Score};
use bo_optimizer::{Design, GpSurrogate, Length, ModelStep, MultiStart, Optimizer, Schedule, Space};

/// Expected improvement that counts only gains beyond a margin, so that no trial is spent on polishing.
struct WorthwhileImprovement {
    margin: f64,
}

impl Acquisition for WorthwhileImprovement {
    fn score(&self, mean: f64, std: f64, best: f64) -> Score {
        Improvement::EXPECTED.score(mean, std, best - self.margin)
    }
}

fn main() -> bo_optimizer::Result<()> {
    let step =
        ModelStep::new(GpSurrogate::default(), WorthwhileImprovement { margin: 0.01 }, MultiStart::default());
    let schedule = Schedule::new().stage(Length::Count(5), Design::Sobol).stage(Length::Rest, step);
    let mut optimizer = Optimizer::new(Space::from_bounds(&[(2.7, 7.5)])?).strategy(schedule);

    for _ in 0..15 {
        let x = optimizer.ask()?;
        optimizer.tell(&x, x[0].sin() + (10.0 * x[0] / 3.0).sin())?;
    }
    if let Some((x, value)) = optimizer.best() {
        println!("least value {value:.3} at x = {:.3} (the true minimum is -1.900 at 5.146)", x[0]);
    }
    Ok(())
}
