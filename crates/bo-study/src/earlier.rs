//! Keeps what a result folder held for an earlier plan, in `earlier/1`, `earlier/2` and so on.
//!
//! The old plan is copied first and replaced last. So a move that a crash cut short, or that several shards make at
//! once, is recognised by that copy and ends in one subfolder, with no lock.

use crate::drafts::write_bytes;
use crate::{Error, Plan, Result, make_result_folder};
use serde::Serialize;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Records `plan` in a result folder. If the folder had another, that plan moves to a subfolder of `earlier/`,
/// together with the files and folders named in `outputs`, which would pass for the new plan's. The runs stay.
pub fn adopt(root: &Path, plan: &impl Serialize, outputs: &[&str]) -> Result<()> {
    make_result_folder(root)?;
    let new = serde_json::to_vec_pretty(plan).map_err(|error| Error::Invalid(error.to_string()))?;
    // As bytes, even a damaged plan or one of another release is kept as it was.
    let old = read_plan(root)?;
    if old.as_ref() == Some(&new) {
        return Ok(());
    }
    if old.is_some() || outputs.iter().any(|name| root.join(name).exists()) {
        set_aside(root, old.as_deref(), outputs)?;
    }
    write_bytes(&Plan::path(root), &new)
}

fn set_aside(root: &Path, plan: Option<&[u8]>, outputs: &[&str]) -> Result<()> {
    let subfolder = destination(root, plan, outputs)?;
    make_result_folder(&subfolder)?;
    if let Some(plan) = plan {
        write_bytes(&Plan::path(&subfolder), plan)?;
    }
    for name in outputs {
        let path = root.join(name);
        unless_absent(fs::rename(&path, subfolder.join(name))).map_err(Error::io(&path))?;
    }
    Ok(())
}

/// The last subfolder if this very move has begun there, and otherwise a new one.
fn destination(root: &Path, plan: Option<&[u8]>, outputs: &[&str]) -> Result<PathBuf> {
    let earlier = root.join("earlier");
    let mut number = last_number(&earlier).map_err(Error::io(&earlier))?.unwrap_or(1);
    loop {
        let subfolder = earlier.join(number.to_string());
        // Another process copies the plan before it moves a file, so we must look in the opposite order.
        let moved: Vec<_> = outputs.iter().filter(|name| subfolder.join(name).exists()).collect();
        let its_plan = read_plan(&subfolder)?;
        let is_unused = moved.is_empty() && its_plan.is_none();
        let would_overwrite = moved.iter().any(|name| root.join(name).exists());
        if is_unused || (its_plan.as_deref() == plan && !would_overwrite) {
            return Ok(subfolder);
        }
        number += 1;
    }
}

fn last_number(earlier: &Path) -> std::io::Result<Option<u64>> {
    let entries = unless_absent(fs::read_dir(earlier))?.into_iter().flatten();
    let numbers = entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse::<u32>().ok());
    Ok(numbers.max().map(u64::from))
}

fn read_plan(root: &Path) -> Result<Option<Vec<u8>>> {
    let path = Plan::path(root);
    unless_absent(fs::read(&path)).map_err(Error::io(&path))
}

fn unless_absent<T>(result: std::io::Result<T>) -> std::io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
