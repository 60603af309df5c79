use super::{Posterior, Surrogate};
use crate::{Error, Points, Prediction, Result, Seed, Space};
use bo_core::Features;
use randomforest::criterion::Mse;
use randomforest::table::{ColumnType, TableBuilder};
use randomforest::{RandomForestRegressor, RandomForestRegressorOptions};
use serde::{Deserialize, Serialize};
use std::num::NonZeroUsize;

/// A random forest in SMAC's manner: the belief at a point is the mean and variance of the trees' predictions.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Forest {
    /// The number of trees. The default is SMAC's 10.
    pub trees: usize,
    /// The share of the parameters that each split chooses among. The default is SMAC's 5/6.
    pub feature_share: f64,
    /// The largest bootstrap sample, since a tree's cost grows with its square. The default is 500.
    pub max_sample: usize,
}

impl Default for Forest {
    fn default() -> Self {
        Self { trees: 10, feature_share: 5.0 / 6.0, max_sample: 500 }
    }
}

impl Surrogate for Forest {
    fn fit(
        &mut self,
        space: &Space,
        points: &Points,
        losses: &[f64],
        seed: Seed,
    ) -> Result<Box<dyn Posterior>> {
        let failed = |error| Error::Setting(format!("the forest cannot take these data: {error}"));
        let columns = Columns(space.features().clone());
        let types = columns.types();
        let mut table = TableBuilder::new();
        table.set_feature_column_types(&types).map_err(failed)?;
        points
            .iter()
            .zip(losses)
            .try_for_each(|(point, &loss)| table.add_row(&columns.of(point), loss))
            .map_err(failed)?;
        let table = table.build().map_err(failed)?;

        let positive = |count: usize, what: &str| {
            NonZeroUsize::new(count).ok_or_else(|| Error::Setting(format!("a forest needs {what} above 0")))
        };
        let trees = RandomForestRegressorOptions::new()
            .seed(seed.value())
            .trees(positive(self.trees, "a number of trees")?)
            .max_features(positive(
                (self.feature_share * types.len() as f64).ceil() as usize,
                "a feature share",
            )?)
            .max_samples(positive(self.max_sample.min(losses.len()), "a sample size")?)
            .fit(Mse, table);
        // Trees that agree are not certain, and a variance of zero would hide every such point from EI.
        let range = losses.iter().fold(0.0, |range: f64, loss| range.max((loss - losses[0]).abs()));
        Ok(Box::new(Trees { trees, columns, least_variance: 1e-6 * range * range }))
    }
}

/// The library never splits off a column's last label. So each choice has a second column, in the reverse order.
struct Columns(Features);

impl Columns {
    fn types(&self) -> Vec<ColumnType> {
        let labels = self.0.labels();
        let kind = |&is_label: &bool| if is_label { ColumnType::Categorical } else { ColumnType::Numerical };
        labels.iter().chain(labels.iter().filter(|&&is_label| is_label)).map(kind).collect()
    }

    fn of(&self, point: &[f64]) -> Vec<f64> {
        let mut row = self.0.of(point);
        for j in (0..self.0.dim()).filter(|&j| self.0.labels()[j]) {
            row.push(-row[j]);
        }
        row
    }
}

struct Trees {
    columns: Columns,
    trees: RandomForestRegressor,
    least_variance: f64,
}

impl Posterior for Trees {
    fn predict(&self, points: &Points) -> Result<Vec<Prediction>> {
        let predict = |point| {
            let votes: Vec<f64> = self.trees.predict_individuals(&self.columns.of(point)).collect();
            let mean = votes.iter().sum::<f64>() / votes.len() as f64;
            let variance = votes.iter().map(|vote| (vote - mean).powi(2)).sum::<f64>() / votes.len() as f64;
            Prediction { mean, variance: variance.max(self.least_variance) }
        };
        Ok(points.iter().map(predict).collect())
    }
}
