use crate::report::rounding::to_place;
use crate::{Analysis, Belief, Campaign, Error, Result, Validation};
use bo_io::SettingsTable;
use std::path::Path;

/// The predicted results of a file's rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Predictions {
    /// One for each row, without the noise of a single run.
    pub beliefs: Vec<Belief>,
    /// The rows in their file's dialect, with `NAME_mean`, `NAME_low` and `NAME_high`. If any run has failed,
    /// `chance_of_success` follows.
    pub csv: Vec<u8>,
    /// The lines of rows beyond the bounds or constraints.
    pub outside: Vec<usize>,
    /// The model's [`Validation::explained`].
    pub explained: f64,
}

impl Campaign {
    /// Predicts the result of each row of `file`, which has a column for each parameter. In a workbook where
    /// several sheets do, `sheet` chooses one.
    pub fn predict(&self, file: &Path, sheet: Option<&str>) -> Result<Predictions> {
        let asked = SettingsTable::read(file, sheet, &self.experiment)?;
        let results = self.read()?;
        if !Analysis::has_enough(results.history()) {
            return Err(Error::TooFewResults);
        }
        let model = self.optimizer(results.history())?.model()?;
        let points = asked.points();
        let beliefs = model.predict(points)?;

        let written: Vec<_> = beliefs.iter().map(rounded).collect();
        let column = |(i, part)| {
            (format!("{}_{part}", self.experiment.objective), written.iter().map(|row| row[i]).collect())
        };
        let mut columns: Vec<_> = [(0, "mean"), (1, "low"), (2, "high")].map(column).into();
        if let Some(chances) = model.chances_of_success(points)? {
            columns.push((
                "chance_of_success".into(),
                chances.into_iter().map(|chance| to_place(chance, -2)).collect(),
            ));
        }
        let outside = (0..points.len()).filter(|&row| !self.experiment.space.admits(&points[row]));
        Ok(Predictions {
            csv: asked.with_columns(&columns),
            outside: outside.filter_map(|row| asked.line(row)).collect(),
            explained: Validation::new(&model, results.history()).explained(),
            beliefs,
        })
    }
}

/// The prediction and its interval, to about a thousandth of the interval's shorter arm.
fn rounded(belief: &Belief) -> [f64; 3] {
    let numbers = [belief.mean, belief.low, belief.high];
    let arm = (belief.mean - belief.low).min(belief.high - belief.mean);
    if arm.is_normal() { numbers.map(|x| to_place(x, arm.log10().floor() as i32 - 2)) } else { numbers }
}
