//! The layout of a result folder.

use crate::drafts::write_bytes;
use crate::{Error, Result, write_whole};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The version of the folder's layout and of its records.
const FORMAT: u32 = 1;

pub(crate) fn store(root: &Path) -> PathBuf {
    root.join("store")
}

/// Whether a store has been made in this folder.
pub fn is_result_folder(root: &Path) -> bool {
    store(root).join("format").exists()
}

/// Makes a result folder with an empty store, unless it is one already.
pub fn make_result_folder(root: &Path) -> Result<()> {
    let marker = store(root).join("format");
    fs::create_dir_all(store(root)).map_err(Error::io(root))?;
    if !marker.exists() {
        write_bytes(&marker, format!("{FORMAT}\n").as_bytes())?;
    }
    check_format(root)
}

pub(crate) fn check_format(root: &Path) -> Result<()> {
    let marker = store(root).join("format");
    let reason = match fs::read_to_string(&marker) {
        Ok(format) if format.trim() == FORMAT.to_string() => return Ok(()),
        Ok(format) => format!("the results have format {:?}, and this release reads {FORMAT}", format.trim()),
        Err(error) if error.kind() == ErrorKind::NotFound => "this is not a result folder".into(),
        Err(error) => return Err(Error::io(&marker)(error)),
    };
    Err(Error::Format { path: root.to_owned(), reason })
}

/// The logs, oldest first.
pub(crate) fn logs(root: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(store(root)).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut logs: Vec<PathBuf> = entries.map_err(Error::io(root))?;
    logs.retain(|path| path.extension().is_some_and(|extension| extension == "log"));
    logs.sort();
    Ok(logs)
}

/// The result folder that has this one's runs. A subfolder such as `earlier/1` has only a plan, and its runs are in
/// the folder around it.
pub(crate) fn holder_of_runs(root: &Path) -> PathBuf {
    let has_runs =
        |folder: &&Path| is_result_folder(folder) && logs(folder).is_ok_and(|logs| !logs.is_empty());
    if has_runs(&root) {
        return root.to_owned();
    }
    let full = root.canonicalize().unwrap_or_default();
    full.ancestors().find(has_runs).unwrap_or(root).to_owned()
}

pub(crate) fn copy_logs(from: &Path, to: &Path) -> Result<()> {
    let length = |path: &Path| fs::metadata(path).map_or(0, |metadata| metadata.len());
    for log in logs(from)? {
        let copy = store(to).join(log.file_name().unwrap_or_default());
        // Logs only grow, so one that is as long is the same.
        if length(&copy) < length(&log) {
            let mut original = File::open(&log).map_err(Error::io(&log))?;
            write_whole(&copy, |file| {
                std::io::copy(&mut original, file).map(drop).map_err(Error::io(&copy))
            })?;
        }
    }
    Ok(())
}

/// Creates a file whose name no other process has, on this machine or another. Names sort by age.
pub(crate) fn new_file(folder: &Path, extension: &str) -> std::io::Result<(PathBuf, File)> {
    let mut time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    loop {
        let path = folder.join(format!("{time:020}-{}.{extension}", std::process::id()));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => time += 1,
            created => return Ok((path, created?)),
        }
    }
}
