//! Digests the code, so that a study does not reuse runs that other code made.

fn main() {
    // These modules present runs, or choose settings that are in a run's key already.
    bo_source_digest::export(&[
        "catalog",
        "main",
        "output",
        "slurm",
        "paper/morar/report",
        "paper/morar/series",
        "paper/morar/switch",
        "paper/thesis/contrast",
        "paper/thesis/designs",
        "paper/thesis/diversity",
        "paper/thesis/dpp",
        "paper/thesis/paired",
        "paper/thesis/plots",
        "paper/thesis/published",
        "paper/thesis/report",
        "paper/thesis/setup",
        "paper/thesis/sizes",
        "paper/thesis/tables",
        "paper/thesis/variations",
    ]);
}
