//! The figures that the thesis prints, and summaries of the runs that its authors stored in the repository
//! IDEALLab/JMD-Diversity-in-Bayesian-Optimization.

use super::case::Case;
use super::method::Method;
use super::paired::mean;

/// One figure per wildcat family: a row for each smoothness, and a column for each amplitude.
type Grid = [[f64; 4]; 4];

/// Figure 4.1.
pub(super) const NCOG_FITTED: Grid =
    [[71.4, 59.0, 13.4, 55.3], [28.2, 39.4, 24.0, 18.4], [-16.9, 3.3, -1.9, 9.6], [-16.8, 17.8, -1.0, 20.3]];
/// Figure 4.7.
pub(super) const NCOG_FIXED: Grid =
    [[49.0, 29.3, 17.6, 30.0], [32.7, 64.0, 89.9, 94.9], [37.1, 78.0, 83.4, 120.4], [58.3, 67.5, 55.7, 75.4]];
/// Stored runs from the 5th percentile, with fitted hyper-parameters.
pub(super) const COG_5: Grid = [
    [317.5, 378.4, 384.3, 454.7],
    [182.1, 197.1, 189.2, 207.5],
    [112.9, 138.0, 131.3, 136.7],
    [109.8, 130.9, 112.0, 97.2],
];
/// The same from the 95th percentile.
pub(super) const COG_95: Grid = [
    [245.4, 320.6, 370.4, 397.2],
    [153.6, 157.3, 165.7, 189.5],
    [130.2, 135.0, 134.0, 127.2],
    [126.3, 112.8, 112.7, 76.49],
];
/// The share of stored fits to 5th-percentile designs that stayed at the start.
pub(super) const STUCK_5: Grid = [
    [0.294, 0.305, 0.33, 0.333],
    [0.287, 0.292, 0.29, 0.275],
    [0.277, 0.273, 0.268, 0.277],
    [0.27, 0.276, 0.2716, 0.297],
];
/// The same for the 95th percentile.
pub(super) const STUCK_95: Grid = [
    [0.886, 0.887, 0.889, 0.893],
    [0.868, 0.862, 0.865, 0.861],
    [0.866, 0.867, 0.867, 0.867],
    [0.871, 0.875, 0.8697, 0.873],
];
/// The stored optimal lengthscales.
pub(super) const LENGTHSCALE: Grid = [
    [9.698, 9.062, 8.49, 8.214],
    [19.03, 11.4, 11.05, 12.74],
    [19.6, 18.3, 30.25, 29.35],
    [22.34, 21.52, 19.37, 18.6],
];

/// Figure 3.3: NCOG for each ν.
pub(super) const NCOG_BY_NU: [(f64, f64); 4] = [(0.5, 38.7), (1.5, 13.0), (2.5, 19.5), (f64::INFINITY, 16.4)];

/// Table 5.1: the sizes of the designs in 2 to 5 dimensions.
pub(super) const SIZES: [(&str, [usize; 4]); 3] =
    [("sphere", [8, 12, 38, 75]), ("rosenbrock", [4, 5, 8, 20]), ("rastrigin", [5, 7, 30, 60])];

/// Figures 4.2, 4.6, 5.1 and 5.3: PCOG from two dimensions upward, fitted and then fixed.
const PCOG: [(&str, &[f64], &[f64]); 6] = [
    ("wildcat-s0.8-a0.2", &[1.6, -1.6], &[7.6, 1.2]),
    ("wildcat-s0.4-a0.4", &[8.0, -5.6], &[5.8, 3.5]),
    ("wildcat-s0.2-a0.8", &[14.3, 7.1], &[6.6, 3.3]),
    ("sphere", &[-78.8, -40.1, -42.7, -39.4], &[170.5, -0.3, -2.2, 1.9]),
    ("rosenbrock", &[-26.9, -17.9, -36.8, -28.5], &[6.6, -27.3, -26.3, -29.0]),
    ("rastrigin", &[-15.5, -4.7, 3.7, 1.2], &[-1.4, 3.5, 0.6, -0.5]),
];

/// The thesis's PCOG, if it ran this method on this case.
pub(super) fn pcog(case: &Case, method: Method) -> Option<f64> {
    let (_, fitted, fixed) = PCOG.iter().find(|row| case.problem == format!("{}-{}d", row.0, case.dim))?;
    let (_, row) =
        [(Method::FITTED, fitted), (Method::FIXED, fixed)].into_iter().find(|row| row.0 == method)?;
    row.get(case.dim - 2).copied()
}

/// The families' figures in the order of [`Case::wildcat_grid`], and then their mean.
pub(super) fn with_mean(grid: &Grid) -> Vec<f64> {
    let figures = grid.as_flattened().iter().copied();
    figures.clone().chain([grid_mean(grid)]).collect()
}

pub(super) fn grid_mean(grid: &Grid) -> f64 {
    mean(grid.as_flattened().iter().copied())
}
