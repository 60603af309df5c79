//! Serves the optimiser and the test functions: one line of JSON in, one line of JSON out.

use bo_core::{Parameter, Seed, Space};
use bo_optimizer::Optimizer;
use bo_testfns::{Problem, by_name};
use cpu_time::ProcessTime;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::{Write, stdin, stdout};
use std::process::ExitCode;
use std::time::Duration;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Deserialize)]
#[serde(tag = "request", rename_all = "lowercase")]
enum Request {
    /// Begins a run of the default strategy.
    Start { parameters: Vec<Parameter>, seed: u64, budget: Option<usize> },
    /// The next points.
    Ask { count: usize },
    /// Records a result.
    Tell { point: Vec<f64>, value: f64 },
    /// The tried point that the model believes best.
    Recommend,
    /// The processor time that the optimiser has taken in this run.
    Seconds,
    /// Builds a test function, and gives its index.
    Function { name: String, seed: u64 },
    /// How far a test function is from its optimum at a point.
    Gap { index: usize, point: Vec<f64> },
}

#[derive(Default)]
struct Server {
    optimizer: Option<Optimizer>,
    spent: Duration,
    functions: Vec<Problem>,
}

impl Server {
    fn answer(&mut self, request: Request) -> Result<Value> {
        Ok(match request {
            Request::Start { parameters, seed, budget } => {
                self.optimizer = Some(Optimizer::new(Space::new(parameters)?).seed(seed).budget(budget));
                self.spent = Duration::ZERO;
                Value::Null
            }
            Request::Ask { count } => json!(self.timed(|o| o.ask_batch(count))??.iter().collect::<Vec<_>>()),
            Request::Tell { point, value } => {
                self.timed(|o| o.tell(&point, value))??;
                Value::Null
            }
            Request::Recommend => json!(self.timed(|o| o.recommend())??),
            Request::Seconds => json!(self.spent.as_secs_f64()),
            Request::Function { name, seed } => {
                self.functions.push(by_name(&name, Seed::new(seed))?);
                json!(self.functions.len() - 1)
            }
            Request::Gap { index, point } => {
                json!(self.functions.get(index).ok_or("no function has that index")?.gap(&point)?)
            }
        })
    }

    fn timed<T>(&mut self, work: impl FnOnce(&mut Optimizer) -> T) -> Result<T> {
        let optimizer = self.optimizer.as_mut().ok_or("no run has started")?;
        let start = ProcessTime::try_now()?;
        let result = work(optimizer);
        self.spent += start.try_elapsed()?;
        Ok(result)
    }
}

fn serve() -> Result<()> {
    let mut server = Server::default();
    for line in stdin().lines() {
        writeln!(stdout(), "{}", server.answer(serde_json::from_str(&line?)?)?)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = serve() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
