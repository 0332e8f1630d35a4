//! Reads one file from the disk, within the limit on its size.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::{FileError, MAX_FILE_BYTES};

/// Looks before it opens, since opening a pipe or a device can block for ever.
pub fn read(path: &str, disk: &Path, bytes: &mut Vec<u8>) -> Result<(), FileError> {
    match fs::symlink_metadata(disk).map_err(|error| FileError::io(path, error))? {
        found if found.is_dir() => Err(FileError::Folder(path.to_owned())),
        found if !found.is_file() => Err(FileError::Binary(path.to_owned())),
        found if found.len() > MAX_FILE_BYTES => Err(FileError::TooLarge(path.to_owned())),
        found => read_file(path, disk, found.len(), bytes),
    }
}

fn read_file(path: &str, disk: &Path, size: u64, bytes: &mut Vec<u8>) -> Result<(), FileError> {
    bytes.reserve(size as usize + 1);
    let read = File::open(disk).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(bytes));
    match read.map_err(|error| FileError::io(path, error))? as u64 > MAX_FILE_BYTES {
        true => Err(FileError::TooLarge(path.to_owned())),
        false => Ok(()),
    }
}
