//! Looks names up in a commit's folders, and remembers the large ones.

use git2::{Oid, Repository};
use rustc_hash::FxHashMap;

/// A smaller folder is read again about as fast as it is remembered.
const MIN_ENTRIES: usize = 64;
const MAX_FOLDERS: usize = 64;

/// An object, and its mode.
type Entry = (Oid, i32);
type EntriesByName = FxHashMap<Box<[u8]>, Entry>;

/// The entries of the large folders that were looked into twice. Without them, each file that is
/// sought in such a folder costs a reading of all of it. A walk looks into most just once.
#[derive(Default)]
pub(super) struct LargeFolders(FxHashMap<Oid, Option<EntriesByName>>);

impl LargeFolders {
    pub fn entry(
        &mut self,
        git: &Repository,
        folder: Oid,
        name: &str,
    ) -> Result<Option<Entry>, git2::Error> {
        if let Some(Some(entries)) = self.0.get(&folder) {
            return Ok(entries.get(name.as_bytes()).copied());
        }

        let tree = git.find_tree(folder)?;
        if tree.len() >= MIN_ENTRIES {
            if self.0.len() >= MAX_FOLDERS {
                self.0.clear();
            }
            let entries =
                || tree.iter().map(|it| (it.name_bytes().into(), (it.id(), it.filemode())));
            self.0.entry(folder).and_modify(|it| *it = Some(entries().collect())).or_default();
        }
        Ok(tree.get_name(name).map(|it| (it.id(), it.filemode())))
    }
}
