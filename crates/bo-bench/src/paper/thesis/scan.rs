//! How designs on the thesis's grid rank under each γ (section 3.4).

use super::lab::Lab;
use crate::{Error, Result};
use ranked_dpp::{GammaScan, Grid, Ranker};

/// The thesis's 100 × 100 grid.
pub(super) fn grid() -> ranked_dpp::Result<Grid> {
    Grid::new(vec![(0..100).map(f64::from).collect(); 2])
}

impl Lab<'_> {
    /// Ranks sets of 10 points with γ at each of these powers of ten.
    pub(super) fn scan_gamma(&self, powers: &[i32]) -> Result<GammaScan> {
        let mut scans = self.map("gamma scan", &[powers], |powers| {
            let gammas: Vec<f64> = powers.iter().map(|&power| 10f64.powi(power)).collect();
            let grid = grid().map_err(Error::experiment)?;
            GammaScan::over(&grid, 10, &gammas, Ranker::DEFAULT_SETS, 0).map_err(Error::experiment)
        })?;
        Ok(scans.remove(0))
    }
}
