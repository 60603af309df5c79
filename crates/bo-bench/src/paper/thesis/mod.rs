//! The experiments of Kamrah's thesis on diverse initial designs.

use super::Paper;

/// The thesis's experiments.
pub const PAPERS: &[Paper] = &[];
