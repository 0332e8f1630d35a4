//! The cache of clones is private and bounded, and processes share it.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use super::*;
use crate::mcp::client::{Client, STATELESS};

#[test]
fn processes_that_start_together_share_one_private_clone() {
    let (origin, user) = (origin(), Project::new(&[]));
    for seconds in [2, 3] {
        set_timeout(&origin, seconds);
        let running: Vec<_> = (0..3).map(|_| start_search(&user, &file_url(&origin))).collect();
        for askbase in running {
            assert_timeout(askbase.wait_with_output().unwrap().into(), seconds);
        }
    }

    let [clone] = &clones(&user)[..] else { panic!("{:?}", clones(&user)) };
    assert_eq!(clone.metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn a_damaged_clone_is_made_again() {
    let (origin, user) = (origin(), Project::new(&[]));
    assert_timeout(search(&user, &file_url(&origin)), 1);
    std::fs::remove_dir_all(clones(&user)[0].join("project.git/objects/pack")).unwrap();
    assert_timeout(search(&user, &file_url(&origin)), 1);
}

#[test]
fn a_server_clones_again_when_the_cache_is_deleted_under_it() {
    let (origin, user) = (origin(), Project::new(&[]));
    let mut command = user.command(&["mcp", "--root", &file_url(&origin)]);
    let mut client = Client::connect(&mut command, STATELESS);
    assert!(client.explore(&["TIMEOUT"]).contains("TIMEOUT = 1"));

    let delete_cache = || std::fs::remove_dir_all(user.home.join("cache")).unwrap();
    delete_cache();
    assert!(client.explore(&["TIMEOUT"]).contains("TIMEOUT = 1"));

    set_timeout(&origin, 2);
    delete_cache();
    assert!(client.explore(&["TIMEOUT"]).contains("TIMEOUT = 2"));
}

#[test]
fn old_and_large_clones_are_evicted_unless_they_are_in_use() {
    let (first, second, user) = (origin(), origin(), Project::new(&[]));
    let mut command = user.command(&["mcp", "--root", &file_url(&first), "--root", "."]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let messages = [
        r#""id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}"#,
        r#""method":"notifications/initialized""#,
        r#""id":2,"method":"tools/call","params":{"name":"explore","arguments":{"queries":["TIMEOUT"]}}"#,
    ];
    for message in messages {
        writeln!(server.stdin.as_ref().unwrap(), r#"{{"jsonrpc":"2.0",{message}}}"#).unwrap();
    }
    let explored = BufReader::new(server.stdout.as_mut().unwrap()).lines().nth(1).unwrap().unwrap();
    let heading = format!("project/ stands for {} as it was ", file_url(&first));
    assert!(explored.contains("project/config.py") && explored.contains(&heading), "{explored}");

    let clone = clones(&user).remove(0);
    set_age(&clone, 31);
    assert_timeout(search(&user, &file_url(&second)), 1);
    assert!(clone.exists());

    server.wait().unwrap();
    assert_timeout(search(&user, &file_url(&second)), 1);
    assert!(!clone.exists());

    // The file is sparse, so it takes no room.
    assert_timeout(search(&user, &file_url(&first)), 1);
    File::create(clone.join("large")).unwrap().set_len(9 << 30).unwrap();
    assert_timeout(search(&user, &file_url(&second)), 1);
    assert_eq!(clones(&user).len(), 1);
}

#[test]
fn a_clone_that_outgrows_the_limit_is_stopped() {
    let user = Project::new(&[]);
    let ssh = script(
        &user,
        "ssh",
        "dd of=sparse bs=1048576 seek=9000 count=0; while read -r _; do :; done",
    );
    let user = user.with_env([("GIT_SSH_COMMAND", ssh)]);
    search(&user, "git@stand-in:large.git").assert_refused("over the limit of 8 GB");
    assert_eq!(clones(&user), [] as [PathBuf; 0]);
}
