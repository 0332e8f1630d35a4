//! Opens and migrates the database, and keeps away from one that is damaged or from a newer version.

use std::fs::{self, OpenOptions};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use crate::config;

/// Each raises the database's version by one. A released migration never changes.
const MIGRATIONS: [&str; 3] = [
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
];
const BUSY_WAIT: Duration = Duration::from_secs(10);
/// A database up to this size is checked whole before a process first writes to it. In a larger
/// one that would delay each question, so damage is found when it is reached.
const MAX_CHECKED_BYTES: u64 = 4 << 20;

pub struct Database {
    connection: Connection,
    path: PathBuf,
    checked: bool,
}

/// The database's file. Deleting a thread changes it at once, unlike most writes.
pub fn threads_file() -> Result<PathBuf> {
    Ok(config::data_dir()?.join("threads.db"))
}

impl Database {
    pub fn open() -> Result<Self> {
        let path = threads_file()?;
        create_private_file(&path)
            .with_context(|| format!("cannot keep threads in {}", path.display()))?;

        let start = Instant::now();
        loop {
            match connect(&path) {
                Ok(connection) => return Ok(Self { connection, path, checked: false }),
                // SQLite does not wait when two processes switch a new database to WAL at once.
                Err(error)
                    if code(&error) == Some(ErrorCode::DatabaseBusy)
                        && start.elapsed() < BUSY_WAIT =>
                {
                    std::thread::sleep(Duration::from_millis(fastrand::u64(1..20)));
                }
                Err(error) => return Err(explain(&path, error)),
            }
        }
    }

    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        work(&self.connection).map_err(|error| explain(&self.path, error))
    }

    /// Does `work` in one transaction, which no other writer can enter.
    pub fn write<T>(&mut self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        if !self.checked {
            self.read(|db| check_for_damage(db, &self.path))?;
        }
        self.checked = true;
        self.connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;

        self.read(|db| in_transaction(db, work))
    }
}

fn create_private_file(path: &Path) -> std::io::Result<()> {
    config::create_private_dir(path.parent().unwrap_or(path))?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Closing any handle on an existing database would drop this process's locks on it.
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    // Closing normally writes a checkpoint. Forbid that until the file is known to be sound.
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.busy_timeout(BUSY_WAIT)?;
    connection.execute_batch(
        "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
    )?;

    let version = version(&connection, path)?;
    if version == 0 {
        connection.execute_batch("PRAGMA journal_mode = WAL")?;
    }
    if version < MIGRATIONS.len() {
        check_for_damage(&connection, path)?;
        in_transaction(&connection, |db| migrate(db, path))?;
    }
    Ok(connection)
}

fn in_transaction<T>(db: &Connection, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    let done = work(&transaction)?;
    transaction.commit()?;
    Ok(done)
}

fn migrate(db: &Connection, path: &Path) -> Result<()> {
    // Another process may have migrated it while this one waited.
    for migration in &MIGRATIONS[version(db, path)?..] {
        db.execute_batch(migration)?;
    }
    Ok(db.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?)
}

/// How many migrations the database has had.
fn version(connection: &Connection, path: &Path) -> Result<usize> {
    let sql = "SELECT user_version, EXISTS (SELECT 1 FROM sqlite_schema) FROM pragma_user_version";
    let (version, has_tables): (i32, bool) =
        connection.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?;

    match usize::try_from(version) {
        Ok(version) if version > MIGRATIONS.len() => bail!(
            "{} is from a newer askbase, and was left untouched: upgrade to use its threads",
            path.display()
        ),
        Ok(version) if version > 0 || !has_tables => Ok(version),
        _ => Err(damaged(path)),
    }
}

fn check_for_damage(connection: &Connection, path: &Path) -> Result<()> {
    if fs::metadata(path)?.len() > MAX_CHECKED_BYTES {
        return Ok(());
    }
    let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(damaged(path)) }
}

fn code(error: &anyhow::Error) -> Option<ErrorCode> {
    error.downcast_ref::<rusqlite::Error>()?.sqlite_error_code()
}

fn explain(path: &Path, error: anyhow::Error) -> anyhow::Error {
    match code(&error) {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => damaged(path),
        Some(_) => anyhow!("cannot use {}: {error}", path.display()),
        None => error,
    }
}

fn damaged(path: &Path) -> anyhow::Error {
    anyhow!(
        "{} is damaged, and was left untouched: move it away to keep threads again",
        path.display()
    )
}
