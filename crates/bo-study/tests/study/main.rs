//! The runner, the store and the statistics, through the public interface.

mod analysis;
mod fixtures;
mod jobs;
mod runs;
mod stats;
mod store;
