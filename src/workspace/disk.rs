//! Reads one file from the disk, within the limit on its size.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::FileError;

pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// Looks before it opens, since opening a pipe or a device can block for ever.
pub fn read(path: &str, disk: &Path, bytes: &mut Vec<u8>) -> Result<(), FileError> {
    let unreadable = |error| FileError::io(path, error);
    match fs::symlink_metadata(disk).map_err(unreadable)? {
        found if found.is_dir() => return Err(FileError::Folder(path.to_owned())),
        found if !found.is_file() => return Err(FileError::Binary(path.to_owned())),
        found if found.len() > MAX_FILE_BYTES => return Err(FileError::TooLarge(path.to_owned())),
        found => bytes.reserve(found.len() as usize + 1),
    }

    // The file may have grown since.
    let read = File::open(disk).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(bytes));
    let fits = read.map_err(unreadable)? as u64 <= MAX_FILE_BYTES;
    if fits { Ok(()) } else { Err(FileError::TooLarge(path.to_owned())) }
}

/// Whether a file is only what Git LFS leaves in place of one that it has not fetched.
pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs.github.com/spec/") && bytes.len() <= 1024
}
