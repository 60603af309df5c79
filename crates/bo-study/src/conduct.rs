//! How a study's runs are listed and made.

use crate::problem::Instance;
use crate::record::Key;
use crate::run::instruction_set;
use crate::runner::guarded;
use crate::score::Scorer;
use crate::{Arm, Attempt, Error, Halt, Plan, Result, Results, Run, Runner, Setup, Shard, Study};
use bo_core::{Outcome, Seed};
use bo_optimizer::Optimizer;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

struct Job {
    problem: usize,
    arm: usize,
    seed: u64,
    /// Built by the first arm that needs it, and dropped after the last.
    instance: Arc<OnceLock<Instance>>,
}

impl Runner<'_> {
    /// Makes the runs that the store lacks. A run that fails or panics is recorded as failed, and the others
    /// go on.
    pub fn run(&self, study: &Study) -> Result<Results> {
        let plan = study.plan()?;
        let store = self.execute(
            || jobs(&plan, self.shard),
            |job| {
                let run = conduct(study, &plan, &job, &self.stop)?;
                Ok((run.failure.is_some(), run))
            },
        )?;
        Ok(Results::new(plan, store))
    }
}

/// Seed after seed, so that the time left can be judged from the runs so far.
fn jobs(plan: &Plan, shard: Shard) -> impl Iterator<Item = (Key, Job)> + Send {
    let (problems, arms) = (plan.problems.len(), plan.arms.len());
    let instances = (0..plan.seeds).flat_map(move |seed| (0..problems).map(move |problem| (seed, problem)));
    instances.flat_map(move |(seed, problem)| {
        let instance = Arc::new(OnceLock::new());
        // Shards take turns along the seeds, so that each gets its share of a slow arm or problem.
        let held = move |&arm: &usize| shard.holds((problem * arms + arm) as u64 * plan.seeds + seed);
        let job =
            move |arm| (plan.key(problem, arm, seed), Job { problem, arm, seed, instance: instance.clone() });
        (0..arms).filter(held).map(job)
    })
}

fn conduct(study: &Study, plan: &Plan, job: &Job, stop: &AtomicBool) -> Result<Run> {
    let (problem, budget) = (&study.problems[job.problem], plan.problems[job.problem].budget);
    let seed = plan.seed.derive(&problem.name).index(job.seed);
    let instance = job.instance.get_or_init(|| guarded(|| (problem.build)(seed)));

    let start = Instant::now();
    let mut run = Run { seed: job.seed, budget, instruction_set: instruction_set(), ..Run::default() };
    let outcome = instance.clone().map_err(Halt::Run).and_then(|objective| {
        let mut external = problem.monitor.as_ref().map(|monitor| monitor.evaluator(stop));
        let evaluate = |point: &[f64], seed| match &mut external {
            _ if stop.load(Relaxed) => Err(Halt::Interrupted),
            Some(evaluator) => evaluator.evaluate(point, seed),
            None => Ok(objective.measure(point, seed)),
        };
        let setup = Setup {
            problem: &problem.name,
            problem_index: job.problem,
            objective: &*objective,
            seed: job.seed,
            instance: seed,
            budget,
        };
        guarded(|| optimize(&study.arms[job.arm], &setup, plan.stop_at_gap, evaluate, &mut run))
    });
    let failure = match outcome {
        Ok(()) => None,
        Err(Halt::Run(reason)) => Some(reason),
        Err(Halt::Study(reason)) => return Err(Error::Halted { problem: problem.name.clone(), reason }),
        Err(Halt::Interrupted) => return Err(Error::Interrupted),
    };
    Ok(Run { failure, seconds: start.elapsed().as_secs_f64(), ..run })
}

/// Fills in `run` as it goes, so that a failure keeps the evaluations before it.
fn optimize(
    arm: &Arm,
    setup: &Setup,
    stop_at_gap: Option<f64>,
    mut evaluate: impl FnMut(&[f64], Seed) -> Attempt,
    run: &mut Run,
) -> Result<(), Halt> {
    let Setup { objective, instance: seed, budget, .. } = *setup;
    let mut scorer = Scorer::new(objective)?;
    let goal = scorer.goal();
    let outputs = objective.outputs();
    run.outputs = Some(outputs.clone()).filter(|outputs| outputs.plain_goal().is_none());
    (run.goal, run.optimum) = (goal, objective.optimum().filter(|value| value.is_finite()));
    if stop_at_gap.is_some() && run.optimum.is_none() {
        return Err(Halt::Run("`stop_at_gap` needs a problem whose optimum is known".into()));
    }
    let stop = stop_at_gap.zip(run.optimum);
    let optimizer = Optimizer::new(objective.space().clone()).outputs(outputs).budget(budget);
    let mut optimizer = (arm.equip)(optimizer.seed(seed.derive("optimizer")), setup)?;

    let (noise, mut least) = (seed.derive("noise"), f64::INFINITY);
    for evaluation in 0..budget as u64 {
        let point = match optimizer.ask() {
            Err(bo_optimizer::Error::Exhausted) => break,
            asked => asked.map_err(|error| error.to_string())?,
        };
        let result = evaluate(&point, noise.index(evaluation))?;
        let outcome = Outcome::from(result.clone());
        let value = scorer.score(&outcome);
        let noiseless = value.and_then(|_| objective.without_noise(&point)).filter(|value| value.is_finite());
        if noiseless.is_some() {
            run.noiseless.resize(run.values.len(), None);
            run.noiseless.push(noiseless);
        }
        let score = noiseless.or(value);
        run.values.push(value);
        if run.outputs.is_some() {
            run.outcomes.push(outcome.clone());
        }
        optimizer.tell(&point, outcome).map_err(|error| error.to_string())?;
        if let Err(failure) = result {
            run.evaluation_failure.get_or_insert(failure.0);
        }
        if let Some(loss) = value.map(|value| goal.loss(value)).filter(|&loss| loss < least) {
            least = loss;
            run.best_point = optimizer.best().filter(|_| !run.has_front()).map(|(point, _)| point.to_vec());
            if stop.zip(score).is_some_and(|((gap, optimum), score)| goal.loss(score - optimum) <= gap) {
                break;
            }
        }
    }
    match &run.evaluation_failure {
        _ if least.is_finite() => Ok(()),
        Some(first) => Err(Halt::Run(format!("every evaluation failed, the first with: {first}"))),
        None => Err(Halt::Run("the strategy proposed no point".into())),
    }
}
