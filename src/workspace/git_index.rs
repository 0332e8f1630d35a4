//! The paths in git's index (`man gitformat-index`).
//!
//! libgit2 refuses a sparse index, and takes ten times as long: 120 ms against 11 ms on the Linux
//! sources, which each search would pay.

use anyhow::{Context, Result, ensure};

/// Times, device, inode, mode, owner and size.
const STAT_BYTES: usize = 40;
const HAS_MORE_FLAGS: u16 = 0x4000;
const SKIPS_WORK_TREE: u16 = 0x4000;

/// The tracked paths, sorted. `id_bytes` is the length of the repository's object ids.
pub fn paths(index: &[u8], id_bytes: usize) -> Result<Vec<Vec<u8>>> {
    read(index, id_bytes, |_| {})
}

/// Those that a sparse checkout keeps off the disk.
pub fn left_out(index: &[u8], id_bytes: usize) -> Result<Vec<Vec<u8>>> {
    let mut left_out = Vec::new();
    read(index, id_bytes, |path| left_out.push(path.to_vec()))?;
    Ok(left_out)
}

fn read(index: &[u8], id_bytes: usize, mut on_left_out: impl FnMut(&[u8])) -> Result<Vec<Vec<u8>>> {
    let mut rest = index.strip_prefix(b"DIRC").context("it is not an index")?;
    let (version, count) = (number(&mut rest)?, number(&mut rest)?);
    ensure!((2..=4).contains(&version), "its version is {version}");

    let mut paths: Vec<Vec<u8>> = Vec::new();
    for _ in 0..count {
        let before = rest.len();
        take(&mut rest, STAT_BYTES + id_bytes)?;
        let mut has_flag =
            |flag: u16| anyhow::Ok(u16::from_be_bytes(take(&mut rest, 2)?.try_into()?) & flag != 0);
        let is_left_out = has_flag(HAS_MORE_FLAGS)? && has_flag(SKIPS_WORK_TREE)?;

        // Version 4 spells a path as an edit to the one before.
        let previous = paths.last().map_or(&[][..], Vec::as_slice);
        let kept =
            if version == 4 { previous.len().checked_sub(varint(&mut rest)?) } else { Some(0) };
        let length = memchr::memchr(0, rest).context(DAMAGED)?;
        let path = [&previous[..kept.context(DAMAGED)?], take(&mut rest, length)?].concat();
        ensure!(path.len() <= super::paths::MAX_PATH_BYTES, DAMAGED);

        let padding = if version == 4 { 1 } else { 8 - (before - rest.len()) % 8 };
        take(&mut rest, padding)?;
        if is_left_out {
            on_left_out(&path);
        }
        paths.push(path);
    }

    while rest.len() > id_bytes {
        ensure!(take(&mut rest, 4)? != b"link", "it is split");
        let length = number(&mut rest)?;
        take(&mut rest, length as usize)?;
    }
    ensure!(rest.len() == id_bytes && paths.is_sorted(), DAMAGED);
    Ok(paths)
}

const DAMAGED: &str = "it is damaged";

fn take<'a>(rest: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    rest.split_off(..count).context(DAMAGED)
}

fn number(rest: &mut &[u8]) -> Result<u32> {
    Ok(u32::from_be_bytes(take(rest, 4)?.try_into()?))
}

/// Seven bits a byte, highest first; each further byte also adds one to what came before.
fn varint(rest: &mut &[u8]) -> Result<usize> {
    let mut value = 0_usize;
    loop {
        let byte = take(rest, 1)?[0];
        value = value.saturating_add(usize::from(byte & 0x7f));
        if byte < 0x80 {
            return Ok(value);
        }
        value = value.saturating_add(1).saturating_mul(128);
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::paths;

    #[test]
    fn what_libgit2_writes_is_read_and_damage_never_panics() {
        let mut random = fastrand::Rng::with_seed(9);
        for version in [2, 4] {
            let folder = tempfile::tempdir().unwrap();
            let repository = git2::Repository::init(&folder).unwrap();
            let mut index = repository.index().unwrap();
            index.set_version(version).unwrap();
            for number in 0..40 {
                let name = format!("{}{number}", "é".repeat(random.usize(..100)));
                std::fs::write(folder.path().join(&name), "").unwrap();
                index.add_path(Path::new(&name)).unwrap();
            }
            index.write().unwrap();
            let bytes = std::fs::read(index.path().unwrap()).unwrap();
            assert_eq!(
                paths(&bytes, 20).unwrap(),
                index.iter().map(|it| it.path).collect::<Vec<_>>()
            );
            for _ in 0..500 {
                let (mut damaged, at) = (bytes.clone(), random.usize(..bytes.len()));
                assert!(paths(&bytes[..at], 20).is_err());
                damaged[at] = random.u8(..);
                assert!(paths(&damaged, 20).map_or(true, |read| read.len() == 40));
            }
        }
    }
}
