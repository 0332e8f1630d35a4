//! Lists jars, and unpacks them into the cache.
//!
//! Invariant: an entry becomes a plain file inside the jar's folder, whatever it claims to be.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipFileHeaderRecord};

use crate::config::{cache, create_private_dir};
use crate::workspace::listing::Stamp;

const ANDROID_CLASSES: &str = "classes.jar";
const MAX_JAR_FILES: usize = 100_000;
const MAX_JAR_BYTES: u64 = 256 << 20;
/// For all unpacked jars together.
const MAX_CACHE_BYTES: u64 = 1 << 30;
const MAX_CACHED_JARS: usize = 200;

/// The folder in `cache` for a source jar. A snapshot that is built again gets a new one.
pub fn folder_for(jar: &Path, cache: &Path) -> Option<PathBuf> {
    let Stamp { size, modified_ns, .. } = Stamp::of(&fs::metadata(jar).ok()?);
    let hash = xxhash_rust::xxh3::xxh3_64(format!("{jar:?} {size} {modified_ns}").as_bytes());
    let release = jar.file_name()?.to_str()?.trim_end_matches("-sources.jar");
    Some(cache.join(format!("{release}-{:08x}", hash as u32)))
}

pub fn file_names(jar: &Path) -> Result<Vec<String>> {
    // An Android archive holds its classes in a jar of its own.
    if jar.extension().is_some_and(|ending| ending == "aar") {
        let unpacked = tempfile::tempdir()?;
        write_files(jar, unpacked.path(), |name| name == ANDROID_CLASSES)?;
        return file_names(&unpacked.path().join(ANDROID_CLASSES));
    }

    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(File::open(jar)?, &mut buffer)?;

    let (mut entries, mut names) = (archive.entries(&mut buffer), Vec::new());
    while let Some(entry) = entries.next_entry()? {
        names.extend(file_name(&entry));
        ensure!(names.len() <= MAX_JAR_FILES, "it is over the limit of 100,000 files");
    }
    Ok(names)
}

/// Makes `folder` hold the jar's files, unless it does already. It appears whole or not at all.
pub fn unpack(jar: &Path, folder: &Path) -> Result<()> {
    if cache::mark_used(folder).is_ok() {
        return Ok(());
    }
    let all_jars = folder.parent().context("there is no cache folder")?;
    create_private_dir(all_jars)?;
    for unused in cache::surplus(cache::entries(all_jars), MAX_CACHE_BYTES, MAX_CACHED_JARS) {
        cache::remove(&unused).ok();
    }

    let draft = cache::draft_of(folder)?;
    file_names(jar)?;
    write_files(jar, draft.path(), |_| true)?;
    // Another process may have been first.
    fs::rename(draft.path(), folder).or_else(|_| cache::mark_used(folder))?;
    Ok(())
}

fn write_files(jar: &Path, folder: &Path, is_wanted: fn(&str) -> bool) -> Result<()> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(File::open(jar)?, &mut buffer)?;

    let (mut entries, mut room) = (archive.entries(&mut buffer), MAX_JAR_BYTES);
    while let Some(entry) = entries.next_entry()? {
        let Some(name) = file_name(&entry).filter(|name| is_wanted(name)) else { continue };
        let file = folder.join(name);
        fs::create_dir_all(file.parent().unwrap_or(folder))?;

        let stored = archive.get_entry(entry.wayfinder())?;
        let content: Box<dyn Read> = match entry.compression_method() {
            CompressionMethod::STORE => Box::new(stored.reader()),
            _ => Box::new(DeflateDecoder::new(stored.reader())),
        };
        let too_large = "it is over the limit of 256 MB unpacked";
        ensure!(entry.uncompressed_size_hint() <= room, too_large);
        let mut content = stored.verifying_reader(content).take(room + 1);
        let written = io::copy(&mut content, &mut File::create(file)?)?;
        room = room.checked_sub(written).context(too_large)?;
    }
    Ok(())
}

/// None for a folder, a link, and a name that could lead anywhere else.
fn file_name(entry: &ZipFileHeaderRecord<'_>) -> Option<String> {
    let name = String::from_utf8(entry.file_path().as_bytes().to_vec()).ok()?;
    let is_safe =
        |part: &str| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':', '\0']);
    (name.split('/').all(is_safe) && !entry.mode().is_symlink()).then_some(name)
}
