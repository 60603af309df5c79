#![doc = include_str!("../README.md")]

mod tokens;

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs, io};
use twox_hash::XxHash3_64;

/// Sets `SOURCE_DIGEST` for the crate whose build script calls it, from its code and its dependencies' digests.
///
/// `ignored` lists the modules that decide no result, as paths below `src` without `.rs`. All others count, so
/// that a new or renamed module can cause needless work, but never a stale result.
///
/// # Panics
///
/// If the sources cannot be read, which fails the build.
pub fn export(ignored: &[&str]) {
    let mut code = code_in(Path::new("src"), ignored).expect("the crate's sources can be read");
    code.extend(dependency_digests().into_values());
    let digest = XxHash3_64::oneshot(code.as_bytes());
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=SOURCE_DIGEST={digest:016x}");
    println!("cargo::metadata=SOURCE_DIGEST={digest:016x}");
}

/// Cargo sets `DEP_<LINKS>_<KEY>` for the metadata of each direct dependency that has a `links` key.
fn dependency_digests() -> BTreeMap<String, String> {
    env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .filter(|(name, _)| name.starts_with("DEP_") && name.ends_with("_SOURCE_DIGEST"))
        .collect()
}

/// The code of all the modules in a folder, in the order of their paths.
fn code_in(root: &Path, ignored: &[&str]) -> io::Result<String> {
    let mut code = String::new();
    let mut to_visit = vec![root.to_owned()];
    while let Some(path) = to_visit.pop() {
        let module = path.with_extension("");
        if module.ends_with("tests") || ignored.iter().any(|name| module == root.join(name)) {
            continue;
        }
        if path.is_dir() {
            for entry in fs::read_dir(&path)? {
                to_visit.push(entry?.path());
            }
            // File systems list a folder in any order.
            to_visit.sort();
        } else if path.is_file() && path.extension().is_some_and(|extension| extension == "rs") {
            code += &tokens::significant(&fs::read_to_string(&path)?);
        }
    }
    Ok(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_counts_unless_it_is_ignored_or_holds_tests() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("src");
        let counted = ["a.rs", "b/report.rs", "c.rs"];
        let left_out = ["report.rs", "report/page.rs", "b/tests.rs", "a.rs.orig"];
        for name in counted.into_iter().chain(left_out) {
            let path = root.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{name:?}")).unwrap();
        }
        assert_eq!(code_in(&root, &["report"]).unwrap(), r#""c.rs" "b/report.rs" "a.rs" "#);
    }
}
