//! Digests the code, so that a study does not reuse runs that other code made.

fn main() {
    // Studies read neither kind of table.
    bo_source_digest::export(&["result_table", "settings_table"]);
}
