//! Recognises a folder after it has moved, and tells it from a copy or a successor, without
//! writing anything into it.
//!
//! Invariant: users' databases hold this shape. Add fields with defaults; rename none.

use std::fs;
use std::io;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::clones::is_clone;

/// Files that git writes once: one in a linked work tree's git directory, the other in a
/// repository's.
const WRITTEN_ONCE: [&str; 2] = ["commondir", "description"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub path: String,
    /// A work tree and its git directory are made together, so their times do not tell them apart.
    pub is_git_dir: bool,
    device: u64,
    inode: u64,
    /// A new folder often gets a deleted one's inode, but not its time of birth. Some file systems
    /// do not record it.
    born_ns: Option<u64>,
    /// When git set the folder up. Unlike the rest, this survives a move to another disk.
    git_init_ns: Option<u64>,
}

impl Fingerprint {
    pub fn of(folder: &Path, git_dir: Option<&Path>) -> io::Result<Self> {
        let path = folder.to_string_lossy().into_owned();
        // A clone may be evicted and made again, so only its path counts, which its URL decides.
        if is_clone(folder) {
            return Ok(Self { path, ..Self::default() });
        }

        let metadata = fs::metadata(folder)?;
        let (device, inode) = device_and_inode(folder)?;
        let modified =
            |name: &&str| nanoseconds(fs::metadata(git_dir?.join(name)).ok()?.modified());

        Ok(Self {
            path,
            is_git_dir: git_dir == Some(folder),
            device,
            inode,
            born_ns: nanoseconds(metadata.created()),
            git_init_ns: WRITTEN_ONCE.iter().find_map(modified),
        })
    }

    /// Whether this is the very folder that was seen earlier, under any name. The device is not
    /// compared, since its number can change at each mount.
    pub fn is_same_folder(&self, earlier: &Self) -> bool {
        self.born_ns.is_some() && (self.inode, self.born_ns) == (earlier.inode, earlier.born_ns)
    }

    /// Whether this stands for a folder that its inode cannot identify: one that was moved to
    /// another disk, restored, or mounted anew.
    pub fn takes_place_of(&self, earlier: &Self) -> bool {
        let is_comparable = self.device == earlier.device && self.born_ns.is_some();
        let has_same_path = self.path == earlier.path;
        // NTFS does not reuse a number, and a share may pass off its last change as a time of birth.
        let has_same_number = cfg!(windows) && self.inode == earlier.inode;

        match (self.git_init_ns, earlier.git_init_ns) {
            (Some(now), Some(then)) if now == then => {
                has_same_path || (!is_comparable && !Path::new(&earlier.path).exists())
            }
            (Some(_), Some(_)) => false,
            _ => has_same_path && (!is_comparable || has_same_number),
        }
    }
}

fn nanoseconds(time: io::Result<SystemTime>) -> Option<u64> {
    let since_1970 = time.ok()?.duration_since(UNIX_EPOCH).ok()?;
    // Disk images give zero for a time that they do not know.
    u64::try_from(since_1970.as_nanos()).ok().filter(|&time| time > 0)
}

#[cfg(unix)]
fn device_and_inode(folder: &Path) -> io::Result<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(folder).map(|it| (it.dev(), it.ino()))
}

#[cfg(windows)]
fn device_and_inode(folder: &Path) -> io::Result<(u64, u64)> {
    let handle = winapi_util::Handle::from_path_any(folder)?;
    winapi_util::file::information(handle).map(|it| (it.volume_serial_number(), it.file_index()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(path: &str, device: u64, inode: u64, born: u64, git_init: u64) -> Fingerprint {
        let known = |time| Some(time).filter(|&time| time > 0);
        let (born_ns, git_init_ns) = (known(born), known(git_init));
        Fingerprint { path: path.into(), is_git_dir: false, device, inode, born_ns, git_init_ns }
    }

    #[test]
    fn a_folder_is_told_from_its_copies_and_successors() {
        let here = env!("CARGO_MANIFEST_DIR");
        let cases = [
            ("renamed", seen("/gone", 1, 7, 5, 0), seen("/b", 1, 7, 5, 0), true),
            ("mounted anew", seen("/a", 1, 7, 5, 0), seen("/a", 2, 8, 6, 0), true),
            ("inode reused", seen("/a", 1, 7, 5, 0), seen("/a", 1, 7, 6, 0), cfg!(windows)),
            ("moved off the disk", seen("/gone", 1, 7, 5, 3), seen("/b", 2, 8, 6, 3), true),
            ("copied off the disk", seen(here, 1, 7, 5, 3), seen("/b", 2, 8, 6, 3), false),
            ("copied, then renamed", seen("/gone", 1, 7, 5, 3), seen("/b", 1, 8, 6, 3), false),
            ("restored", seen("/a", 1, 7, 5, 3), seen("/a", 1, 8, 6, 3), true),
            ("no birth, in place", seen("/a", 1, 7, 0, 0), seen("/a", 1, 7, 0, 0), true),
            ("no birth, inode reused", seen("/gone", 1, 7, 0, 0), seen("/b", 1, 7, 0, 0), false),
            ("no birth, renamed", seen("/gone", 1, 7, 0, 3), seen("/b", 1, 7, 0, 3), true),
            ("no birth, cloned again", seen("/a", 1, 7, 0, 3), seen("/a", 1, 7, 0, 4), false),
        ];
        for (case, earlier, now, is_it) in cases {
            let is_recognised = now.is_same_folder(&earlier) || now.takes_place_of(&earlier);
            assert_eq!(is_recognised, is_it, "{case}");
        }
    }
}
