//! What a run shows on standard error.

use crate::{counted, parted_links, say};
use bo_cli::{Campaign, Event};
use bo_core::{History, Outcome};
use bo_io::{CommandError, format_number, format_point};
use indicatif::{ProgressBar, ProgressStyle};
use std::time::Duration;

/// A line per evaluation and, on a terminal, a bar below them.
pub struct Progress<'a> {
    campaign: &'a Campaign,
    bar: ProgressBar,
    /// A failure that merely repeats the last one's standard error does not show it again.
    last_stderr: String,
}

impl<'a> Progress<'a> {
    pub fn new(campaign: &'a Campaign) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len}  {elapsed}  {wide_msg}");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        Self { campaign, bar, last_stderr: String::new() }
    }

    pub fn show(&mut self, event: Event) {
        let data = self.campaign.data.display();
        let message = match event {
            Event::Started { history } => {
                self.advance(history);
                if !self.bar.is_hidden() {
                    self.bar.enable_steady_tick(Duration::from_secs(1));
                }
                return;
            }
            Event::Evaluated { point, result, history } => {
                let (step, settings) = (self.advance(history), settings(self.campaign, point));
                match result {
                    Ok(outcome) => {
                        format!(
                            "{step} {settings}: {}  ({})",
                            results(self.campaign, outcome),
                            self.bar.message()
                        )
                    }
                    Err(error) => format!("{step} {settings}: failed, {error}{}", self.new_stderr(error)),
                }
            }
            Event::Replicating { point } => {
                format!(
                    "Note: the next run is a replicate, to measure the noise: {}",
                    settings(self.campaign, point)
                )
            }
            Event::Checking { point } => {
                format!("Checking that the command still works, with {}", settings(self.campaign, point))
            }
            Event::Restored { count } => format!("Put back {} that {data} lacked.", counted(count, "result")),
            Event::Missing { count } => format!(
                "Note: {data} lacks {} of earlier runs. If that is not what you want, run with --recover.",
                counted(count, "result")
            ),
            Event::Unfit { count } => format!(
                "Warning: the journal has {} whose columns or values the space file lacks. \
                 With the earlier space file, --recover puts back any that {data} lacks.",
                counted(count, "result")
            ),
            Event::Earlier { count } => format!(
                "Note: the journal also has {} from before {data} was started afresh. \
                 Another --recover would add the latest campaign of those.",
                counted(count, "result")
            ),
            Event::Superseded { point } => format!(
                "Note: a row was edited while it ran, so it is run again. The result for {} is only in the journal.",
                settings(self.campaign, point)
            ),
            Event::PartedLinks => parted_links(&self.campaign.data),
            Event::FailedIn { folder } => format!("    Its files are in {}", folder.display()),
            Event::EarlierJobs { count, are_awaited: true } => {
                format!("Taking up {} of the last run.", counted(count, "Slurm job"))
            }
            Event::EarlierJobs { count, .. } => format!(
                "Warning: the last run left {}. Without --slurm, their rows are evaluated here instead.",
                counted(count, "Slurm job")
            ),
            Event::JobsLeft { count, name } => format!(
                "Left {} for the next run to take up. `scancel --name={name}` cancels them.",
                counted(count, "Slurm job")
            ),
            Event::Detached { cause } => {
                format!(
                    "Warning: {cause}\nThe run goes on, and its results go into {data} once that is mended."
                )
            }
            _ => return,
        };
        self.bar.suspend(|| say(message));
    }

    fn advance(&self, history: &History) -> String {
        let finished = history.trials.iter().filter(|trial| trial.outcome != Outcome::Pending).count();
        let total = history.len().max(self.campaign.budget.unwrap_or(0));
        self.bar.set_length(total as u64);
        self.bar.set_position(finished as u64);
        let outputs = &self.campaign.experiment.outputs;
        let best = outputs
            .best(history)
            .and_then(|best| history.trials[best].outcome.get(outputs.first_objective().0));
        self.bar.set_message(match best {
            None => "nothing acceptable yet".into(),
            Some(_) if outputs.has_front() => format!("{} on the front", outputs.front(history).len()),
            Some(best) => format!("best {}", format_number(best)),
        });
        format!("[{finished}/{total}]")
    }

    fn new_stderr(&mut self, error: &CommandError) -> String {
        match error {
            CommandError::Failed { stderr, .. } if *stderr != self.last_stderr => {
                self.last_stderr.clone_from(stderr);
                stderr.lines().flat_map(|line| ["\n    ", line]).collect()
            }
            _ => String::new(),
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// A point with all its digits, so that the log can stand in for a data file that could not be written.
pub fn settings(campaign: &Campaign, point: &[f64]) -> String {
    let space = &campaign.experiment.space;
    let texts = space.parameters().iter().zip(format_point(space, point));
    let settings = texts.filter_map(|(parameter, text)| Some(format!("{}={}", parameter.name, text?)));
    let name = campaign.experiment.details(point, None).into_iter().take(1);
    name.map(|(heading, text)| format!("{heading}={text}")).chain(settings).collect::<Vec<_>>().join(" ")
}

/// An outcome with all its digits.
pub fn results(campaign: &Campaign, outcome: &Outcome) -> String {
    let value = |i: usize| outcome.get(i).map_or("failed".into(), format_number);
    let outputs = campaign.experiment.outputs.as_slice().iter().enumerate();
    outputs.map(|(i, output)| format!("{} = {}", output.name, value(i))).collect::<Vec<_>>().join(", ")
}
