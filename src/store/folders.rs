//! Gives each work tree and each repository a number that it keeps when it moves.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::{Connection, Row, params};

use super::fingerprint::Fingerprint;
use crate::workspace::{git_dirs, normal_path};

pub type FolderId = i64;

/// Every folder that the database knows, oldest first.
pub struct Folders(BTreeMap<FolderId, KnownFolder>);

#[derive(PartialEq)]
struct KnownFolder {
    fingerprint: Fingerprint,
    /// A work tree's shared git directory.
    repository: Option<FolderId>,
}

impl Folders {
    pub fn load(db: &Connection) -> Result<Self> {
        let folder = |row: &Row<'_>| {
            let fingerprint = serde_json::from_str(row.get_ref(1)?.as_str()?)?;
            anyhow::Ok((row.get(0)?, KnownFolder { fingerprint, repository: row.get(2)? }))
        };
        let mut query = db.prepare_cached("SELECT id, fingerprint, repository FROM folders")?;
        Ok(Self(query.query_and_then([], folder)?.collect::<Result<_>>()?))
    }

    /// Identifies the top of a work tree, or of a project without git, and records where it is now.
    pub fn work_tree(&mut self, db: &Connection, top: &Path) -> Result<FolderId> {
        let (own_git_dir, shared_git_dir) = git_dirs(top);
        let repository = normal_path(&shared_git_dir)
            .and_then(|git_dir| Fingerprint::of(&git_dir, Some(&git_dir)))
            .ok()
            .map(|fingerprint| self.identify(db, fingerprint, None))
            .transpose()?;

        let fingerprint = Fingerprint::of(top, Some(&own_git_dir))
            .with_context(|| format!("cannot open the folder {}", top.display()))?;
        self.identify(db, fingerprint, repository)
    }

    /// Where a folder was last seen.
    pub fn path(&self, id: FolderId) -> Option<&Path> {
        self.0.get(&id).map(|folder| Path::new(&folder.fingerprint.path))
    }

    /// All the work trees of this one's repository, itself included.
    pub fn siblings(&self, work_tree: FolderId) -> impl Iterator<Item = FolderId> {
        let repository = self.0.get(&work_tree).and_then(|folder| folder.repository);
        self.0.iter().filter_map(move |(&id, folder)| {
            let shares_repository = repository.is_some() && folder.repository == repository;
            (id == work_tree || shares_repository).then_some(id)
        })
    }

    fn identify(
        &mut self,
        db: &Connection,
        fingerprint: Fingerprint,
        repository: Option<FolderId>,
    ) -> Result<FolderId> {
        // A project may gain or lose git, but a folder with another repository is another project.
        let candidates = self.0.iter().filter(|(_, known)| {
            known.fingerprint.is_git_dir == fingerprint.is_git_dir
                && known.repository.zip(repository).is_none_or(|(then, now)| then == now)
        });
        let newest = |is_it: fn(&Fingerprint, &Fingerprint) -> bool| {
            candidates.clone().rfind(|(_, known)| is_it(&fingerprint, &known.fingerprint))
        };
        let known =
            newest(Fingerprint::is_same_folder).or_else(|| newest(Fingerprint::takes_place_of));

        let repository = repository.or(known.and_then(|(_, known)| known.repository));
        let folder = KnownFolder { fingerprint, repository };
        if let Some((&id, _)) = known.filter(|(_, known)| **known == folder) {
            return Ok(id);
        }

        let id = db.query_row(
            "INSERT INTO folders (id, fingerprint, repository) VALUES (?1, ?2, ?3)
             ON CONFLICT DO UPDATE SET fingerprint = ?2, repository = ?3 RETURNING id",
            params![
                known.map(|(id, _)| id),
                serde_json::to_string(&folder.fingerprint)?,
                repository
            ],
            |row| row.get(0),
        )?;
        self.0.insert(id, folder);
        Ok(id)
    }
}
