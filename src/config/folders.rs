//! The user's own folders, where askbase keeps everything that is not in the workspace.

use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

pub fn config_file() -> Result<PathBuf> {
    Ok(base()?.config_dir().join("askbase").join("config.toml"))
}

pub fn cache_dir() -> Result<PathBuf> {
    Ok(base()?.cache_dir().join("askbase"))
}

pub fn data_dir() -> Result<PathBuf> {
    Ok(base()?.data_dir().join("askbase"))
}

/// Makes a folder that only this user can enter. On Windows the profile's own rights see to that.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

fn base() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().context("there is no home folder: set HOME")
}
