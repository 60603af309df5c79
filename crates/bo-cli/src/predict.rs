use crate::report::is_informative;
use crate::{Analysis, Belief, Campaign, Error, Estimates, Result, Validation};
use bo_core::to_place;
use bo_io::SettingsTable;
use std::path::Path;

/// The predicted results of a file's rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Predictions {
    /// One for each row, without the noise of a single run.
    pub estimates: Vec<Estimates>,
    /// The rows in their file's dialect, with `NAME_mean`, `NAME_low` and `NAME_high` for each output, and
    /// `NAME_chance` if it has a limit. If any run has failed, `chance_of_success` follows.
    pub csv: Vec<u8>,
    /// The lines of rows beyond the bounds or constraints.
    pub outside: Vec<usize>,
    /// The least [`Validation::explained`] among the outputs' models.
    pub explained: f64,
}

impl Campaign {
    /// Predicts the result of each row of `file`, which has a column for each parameter. In a workbook where
    /// several sheets do, `sheet` chooses one.
    pub fn predict(&self, file: &Path, sheet: Option<&str>) -> Result<Predictions> {
        let asked = SettingsTable::read(file, sheet, &self.experiment)?;
        let results = self.read()?;
        if !Analysis::has_enough(results.history(), &self.experiment) {
            return Err(Error::TooFewResults);
        }
        let model = self.optimizer(results.history())?.model()?;
        let points = asked.points();
        let outputs = self.experiment.outputs.as_slice();
        let estimates = Estimates::at(points, &model, outputs)?;

        let mut columns = Vec::new();
        let mut explained = 1f64;
        for (index, output) in outputs.iter().enumerate() {
            let Some(own) = model.output(index) else { continue };
            if is_informative(results.history(), index) {
                explained = explained.min(Validation::new(own, results.history(), index).explained());
            }
            let written: Vec<_> = estimates.iter().filter_map(|row| row.belief(index)).map(rounded).collect();
            for (i, part) in ["mean", "low", "high"].into_iter().enumerate() {
                columns.push((format!("{}_{part}", output.name), written.iter().map(|row| row[i]).collect()));
            }
            if output.has_limit() {
                let chances = estimates.iter().filter_map(|row| row.chance(index));
                columns.push((
                    format!("{}_chance", output.name),
                    chances.map(|chance| to_place(chance, -2)).collect(),
                ));
            }
        }
        if let Some(chances) = model.chances_of_success(points)? {
            columns.push((
                "chance_of_success".into(),
                chances.into_iter().map(|chance| to_place(chance, -2)).collect(),
            ));
        }
        let modelled = self.experiment.space.relaxed();
        let outside = (0..points.len()).filter(|&row| !modelled.admits(&points[row]));
        Ok(Predictions {
            csv: asked.with_columns(&columns),
            outside: outside.filter_map(|row| asked.line(row)).collect(),
            explained,
            estimates,
        })
    }
}

/// The prediction and its interval, to about a thousandth of the interval's shorter arm.
fn rounded(belief: Belief) -> [f64; 3] {
    let numbers = [belief.mean, belief.low, belief.high];
    let arm = (belief.mean - belief.low).min(belief.high - belief.mean);
    if arm.is_normal() { numbers.map(|x| to_place(x, arm.log10().floor() as i32 - 2)) } else { numbers }
}
