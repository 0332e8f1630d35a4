//! A file that may be written, and the only code that writes to the workspace.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{Edit, apply};
use crate::workspace::{Format, Original, View};

/// A path that the policy lets askbase write, with what is there now.
pub struct Target {
    path: String,
    disk: PathBuf,
    original: Option<Original>,
}

impl Target {
    /// `path` must already have its links resolved, so that one made since cannot redirect the write.
    pub fn open(view: &View, path: &str) -> Result<Self> {
        let place = view.locate(path)?;
        ensure!(
            !place.read_only,
            "{path} is read-only: askbase never writes to a dependency or an ignored file"
        );
        ensure!(place.path == path, "{path} has become a link to {}: ask again", place.path);
        let original = view.original(path)?;
        let is_lossy = original.as_ref().is_some_and(|original| original.lossy);
        ensure!(
            !is_lossy,
            "{path} is not valid UTF-8 or UTF-16, and writing it would damage it: convert it first"
        );
        Ok(Self { path: place.path, disk: place.disk, original })
    }

    /// The buffer's text or else the disk's, unmasked. None if the path is free.
    pub fn text(&self) -> Option<&str> {
        self.original.as_ref().map(|original| original.text.as_str())
    }

    pub fn with(self, edits: Vec<Edit>) -> Prepared {
        let format = self.original.as_ref().map_or(Format::PLAIN, |file| file.format);
        let current = self.original.map(|original| original.text);
        Prepared { path: self.path, disk: self.disk, current, edits, format }
    }
}

/// Edits that fit a file as it is now.
pub struct Prepared {
    pub path: String,
    pub disk: PathBuf,
    /// The buffer's text or else the disk's, without a byte order mark. None if the path is free.
    pub current: Option<String>,
    /// Against `current`, and with its line ends.
    pub edits: Vec<Edit>,
    pub format: Format,
}

impl Prepared {
    /// The file's text once edited.
    pub fn text(&self) -> String {
        apply(self.current.as_deref().unwrap_or(""), &self.edits)
    }

    /// The file's bytes once edited.
    pub fn bytes(&self) -> Vec<u8> {
        self.format.encode(&self.text())
    }

    /// Neovim and Eglot do not make a new file's folder themselves.
    pub fn create_folder(&self) -> Result<()> {
        let created = self.disk.parent().map_or(Ok(()), fs::create_dir_all);
        created.with_context(|| format!("cannot create the folder of {}", self.path))
    }

    /// Replaces the file in one step, so that a kill leaves the old text or the new.
    pub fn write(&self) -> Result<()> {
        self.create_folder()?;
        self.replace().with_context(|| format!("cannot write {}", self.path))
    }

    fn replace(&self) -> Result<()> {
        let folder = self.disk.parent().context("it has no folder")?;
        // The options are ours because a temporary file is private, and a new file should not be.
        let create = |path: &std::path::Path| fs::File::create_new(path);
        let mut draft =
            tempfile::Builder::new().prefix(".askbase-").suffix(".tmp").make_in(folder, create)?;
        if self.current.is_some() {
            let permissions = fs::metadata(&self.disk)?.permissions();
            ensure!(!permissions.readonly(), "it is read-only");
            draft.as_file().set_permissions(permissions)?;
        }
        draft.write_all(&self.bytes())?;
        draft.as_file().sync_all()?;
        let persisted = match &self.current {
            Some(current) => {
                ensure!(
                    fs::read(&self.disk)? == self.format.encode(current),
                    "it has just been changed, or has unsaved edits"
                );
                draft.persist(&self.disk)
            }
            None => draft.persist_noclobber(&self.disk),
        };
        Ok(persisted.map(drop).map_err(io::Error::from)?)
    }
}
