//! The runner, the store and the statistics, through the public interface.

mod jobs;
mod stats;
