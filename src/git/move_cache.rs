//! Remembers the outcome of a search through later commits for moves to hidden paths, which every
//! reading of a revision needs, and which can take seconds.
//!
//! Invariant: an outcome is kept with all that the file policy said on the way to it, and is used
//! again only if the policy still says the same.

use std::fs;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use anyhow::Result;
use git2::Oid;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{HistoryError, Repo};
use crate::config::{cache_dir, create_private_dir};

/// Raise this with any change to the stored shape or to the search.
const FORMAT: u32 = 2;
/// A new outcome takes the place of the one in its slot, which bounds the cache.
const SLOTS: u64 = 64;
const FOLDER: &str = "moves";

#[derive(Serialize, Deserialize)]
struct KnownMoves {
    key: u64,
    /// Whether a rule hid each path that was asked about, in a commit or today.
    verdicts: Vec<(Option<String>, String, bool)>,
    moved: Vec<String>,
}

impl Repo<'_> {
    /// What `search` gives. `inputs` must be all that it depends on, but for the policy's verdicts.
    pub(super) fn cached_moves(
        &self,
        inputs: impl Hash,
        search: impl FnOnce() -> Result<Vec<String>, HistoryError>,
    ) -> Result<Vec<String>, HistoryError> {
        let mut hasher = Xxh3::new();
        (FORMAT, &self.top, inputs).hash(&mut hasher);
        let key = hasher.finish();

        let is_same = |(commit, path, hid): &(Option<String>, String, bool)| {
            let id =
                commit.as_ref().and_then(|it| Oid::from_str_ext(it, self.git.object_format()).ok());
            self.rules_hide(id, path) == *hid
        };
        let still_holds =
            |known: &KnownMoves| known.key == key && known.verdicts.iter().all(is_same);
        if let Some(known) = load(key).ok().filter(still_holds) {
            return Ok(known.moved);
        }

        let moved = search()?;
        let verdicts = self.verdicts.take().into_iter();
        let verdicts = verdicts.map(|((id, path), hid)| (id.map(|it| it.to_string()), path, hid));
        let known = KnownMoves { key, verdicts: verdicts.collect(), moved };
        // Without a cache, the next run only has to search again.
        save(&known).ok();
        Ok(known.moved)
    }
}

fn load(key: u64) -> Result<KnownMoves> {
    Ok(serde_json::from_slice(&fs::read(slot(key)?)?)?)
}

/// A file that a kill cuts short is no JSON and so counts as absent.
fn save(known: &KnownMoves) -> Result<()> {
    create_private_dir(&cache_dir()?.join(FOLDER))?;
    Ok(fs::write(slot(known.key)?, serde_json::to_vec(known)?)?)
}

fn slot(key: u64) -> Result<PathBuf> {
    Ok(cache_dir()?.join(FOLDER).join(format!("{}.json", key % SLOTS)))
}
