//! Threads that earlier releases stored, with no sources, obey today's policy too.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde_json::json;

use super::hidden_later::*;
use crate::support::project::Project;

fn database(project: &Project) -> PathBuf {
    project.home.join("data/askbase/threads.db")
}

fn install(project: &Project, fixture: &[u8]) -> Connection {
    fs::create_dir_all(database(project).parent().unwrap()).unwrap();
    fs::write(database(project), fixture).unwrap();
    Connection::open(database(project)).unwrap()
}

/// The project with the threads of version 2, each as its id and its question.
fn version_2() -> (Project, Vec<(String, String)>) {
    let project = project();
    let db = install(&project, include_bytes!("../../fixtures/threads-v2.db"));
    // As if the folder had been restored from a backup, since this test's root is new.
    let here = json!({"path": project.root, "is_git_dir": false, "device": 0, "inode": 0});
    let sql = "UPDATE folders SET fingerprint = ?, repository = NULL WHERE repository IS NOT NULL";
    db.execute(sql, [here.to_string()]).unwrap();

    let mut query = db.prepare("SELECT id, question FROM threads").unwrap();
    let threads = query.query_map([], |row| Ok((row.get(0)?, row.get(1)?))).unwrap();
    let threads = threads.map(Result::unwrap).collect();
    (project, threads)
}

#[test]
fn threads_of_version_2_go_on_whole_while_nothing_is_hidden() {
    let (project, threads) = version_2();
    for (thread, question) in &threads {
        let text = shown(&project, thread) + &sent_again(&project, thread);
        assert!(!text.contains("[left out"), "{question}: {text}");
        assert!(is_private(&text) || question.contains("harmless"), "{question}: {text}");
    }
}

#[test]
fn a_result_of_version_2_is_withheld_if_it_showed_anything_from_a_hidden_file() {
    let (project, threads) = version_2();
    assert!(threads.len() > 15);
    hide(&project, "src/deal.py");

    for (thread, question) in &threads {
        let (shown, sent) = (shown(&project, thread), sent_again(&project, thread));
        assert!(!is_private(&shown), "{question}: {shown}");
        assert!(!is_private(&sent) && sent.contains(question), "{question}: {sent}");

        let is_harmless = question.contains("harmless");
        assert_eq!(sent.contains("[left out"), !is_harmless, "{question}: {sent}");
        if is_harmless {
            assert!(sent.contains("2\t    rebate = 7") && sent.contains(".env"), "{sent}");
        }
    }
}

#[test]
fn a_result_of_version_1_is_withheld_too() {
    let project = Project::new(&[("src/config.py", "RETRIES = 3\n")]);
    let db = install(&project, include_bytes!("../../fixtures/threads-v1.db"));
    let key = askbase::workspace::Workspace::open(
        std::slice::from_ref(&project.root),
        &Default::default(),
        Default::default(),
    );
    db.execute("UPDATE threads SET workspace = ?", [key.unwrap().key()]).unwrap();
    drop(db);
    hide(&project, "src/config.py");

    for text in [shown(&project, "er59b3t6g"), sent_again(&project, "er59b3t6g")] {
        assert!(
            text.contains("Double the request timeout.") && text.contains("[left out"),
            "{text}"
        );
        for private in ["TIMEOUT", "RETRIES", "os.environ"] {
            assert!(!text.contains(private), "{text}");
        }
    }
}

#[test]
#[ignore = "writes the fixture: set ASKBASE_BIN to a build of 4d7e45c"]
fn live_write_the_threads_of_version_2() {
    let project = project();
    for scene in scenes().into_iter().chain([harmless_scene()]) {
        ask(&project, None, scene);
    }

    let db = Connection::open(database(&project)).unwrap();
    assert_eq!(db.pragma_query_value(None, "user_version", |row| row.get(0)), Ok(2));
    db.execute_batch("VACUUM").unwrap();
    db.close().unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/threads-v2.db");
    fs::copy(database(&project), fixture).unwrap();
}
