//! Intervals, tests and ranks for comparing arms. Everything random takes a seed.

mod batches;
mod bootstrap;
mod significance;

pub use batches::Curves;
pub use bootstrap::{Bootstrap, Interval};
pub use significance::{holm, ranks, sign_flip_test};
