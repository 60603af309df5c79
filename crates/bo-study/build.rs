//! Digests the code, so that a study does not reuse runs that other code made.

fn main() {
    // These modules keep runs or judge them, but make none.
    bo_source_digest::export(&["analysis", "stats", "drafts", "earlier", "folder", "results", "store"]);
}
