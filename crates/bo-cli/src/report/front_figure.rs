//! The rows in the plane of two outputs, with those to use and those that fail a limit.

use super::Analysis;
use super::figures::{BLUE, GREY, ORANGE, VERMILION, with_marks};
use bo_core::Outcome;
use bo_report::{Figure, Plot, Series};

/// The most limits that are drawn against a lone objective.
const LIMITS: usize = 6;

impl Analysis {
    /// A panel for each pair of objectives or, with one objective, for it against each limit.
    pub(super) fn front_figure(&self) -> Option<Figure> {
        let objectives: Vec<usize> = self.experiment.outputs.objectives().map(|(index, _)| index).collect();
        let pairs: Vec<(usize, usize)> = match objectives[..] {
            [only] => {
                (0..self.outputs().len()).filter(|&x| x != only).map(|x| (x, only)).take(LIMITS).collect()
            }
            _ => objectives
                .iter()
                .flat_map(|&y| objectives.iter().filter(move |&&x| x > y).map(move |&x| (x, y)))
                .collect(),
        };
        let panels = pairs.iter().map(|&(x, y)| self.front_plot(x, y));
        (!pairs.is_empty()).then(|| Figure::grid(pairs.len().min(3), panels))
    }

    fn front_plot(&self, x: usize, y: usize) -> Plot {
        let outputs = self.outputs();
        let windows = [x, y].map(|index| self.window(index));
        let fails = |outcome: &Outcome| {
            outputs
                .iter()
                .enumerate()
                .any(|(i, output)| outcome.get(i).is_some_and(|value| output.excess(value) > 0.0))
        };
        let is_chosen =
            |line: usize| self.best().map_or_else(|| self.is_leader(line), |best| best.line == line);
        // Otherwise such a row would seem to beat the front for no reason.
        let is_doubtful = |line: usize| self.front.iter().any(|row| row.line == line && row.is_doubtful());
        let mut kinds = [const { Vec::new() }; 4];
        let mut hidden = 0;
        for (&line, trial) in self.lines.iter().zip(&self.history.trials) {
            let Some(place) = trial.outcome.get(x).zip(trial.outcome.get(y)) else { continue };
            if is_chosen(line) {
                kinds[3].push(place);
            } else if is_doubtful(line) {
                kinds[2].push(place);
            } else if windows[0].holds(place.0) && windows[1].holds(place.1) {
                kinds[usize::from(fails(&trial.outcome))].push(place);
            } else {
                hidden += 1;
            }
        }
        let chosen = if self.experiment.outputs.has_front() { "front" } else { "row to use" };
        let mut plot = Plot::new().x_label(&outputs[x].name).y_label(&outputs[y].name);
        for ((name, color), places) in
            [("other row", GREY), ("fails a limit", VERMILION), ("may fail a limit", ORANGE), (chosen, BLUE)]
                .into_iter()
                .zip(kinds)
        {
            let series =
                Series::points(name, places.iter().map(|place| place.0), places.iter().map(|place| place.1));
            if !places.is_empty() {
                plot = plot.series(if color == BLUE { series } else { series.hollow() }.color(color));
            }
        }
        if hidden > 0 {
            plot = plot.note(format!("Rows off the scale: {hidden}."));
        }
        with_marks(
            with_marks(plot, &outputs[x], |plot, at, label| plot.vline(at, label)),
            &outputs[y],
            |plot, at, label| plot.hline(at, label),
        )
    }
}
