use crate::{Error, Result};
use std::fs::File;
use std::io::Write;
use std::path::Path;

/// Writes a file whole or not at all, and makes its folder if need be.
pub(crate) fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(Error::io(path))?;
    bo_study::write_whole(path, fill)
}

pub(crate) fn write(path: &Path, contents: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(contents).map_err(Error::io(path)))
}
