//! Digests the code, so that a study does not reuse runs that other code made.

fn main() {
    bo_source_digest::export(&[]);
}
