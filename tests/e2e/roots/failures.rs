//! A clone that cannot be made gets one line with the remedy, and leaves nothing half made.

use super::server::{Conduct, GitServer};
use super::*;

#[track_caller]
fn assert_fails(user: &Project, url: &str, cause: &str) {
    search(user, url).assert_refused(cause);
    assert_eq!(clones(user), [] as [PathBuf; 0]);
}

#[test]
fn each_refusal_of_a_server_is_explained() {
    let (origin, user) = (origin(), Project::new(&[]));
    let other = GitServer::start(&origin, Conduct::Serve);
    let moved = format!("302 Found\r\nLocation: {}/info/refs?service=git-upload-pack", other.url);
    for (conduct, cause) in [
        (Conduct::NeedLogin("any"), "needs a login"),
        (Conduct::Reply("404 Not Found".into()), "no such repository"),
        (Conduct::Reply(moved), "a URL that is not taken"),
        (Conduct::Drop, "try again"),
    ] {
        assert_fails(&user, &GitServer::start(&origin, conduct).url, cause);
    }

    assert_fails(&user, &(file_url(&origin) + "-absent"), "no such repository");
    let empty = Project::new(&[]);
    empty.git(&["init"]);
    assert_fails(&user, &file_url(&empty), "no commits yet");

    let stalling = GitServer::start(&origin, Conduct::Stall);
    let hasty =
        user.with_env([("GIT_HTTP_LOW_SPEED_LIMIT", "9999"), ("GIT_HTTP_LOW_SPEED_TIME", "1")]);
    assert_fails(&hasty, &stalling.url, "try again");
}

#[test]
fn a_page_s_address_gets_the_url_to_use() {
    let server = GitServer::start(&origin(), Conduct::Reply("404 Not Found".into()));
    let page = format!("{}/tree/main/lib", server.url);
    assert_fails(&Project::new(&[]), &page, &format!("use --root {} ", server.url));
}

#[test]
fn with_no_git_the_url_is_checked_first() {
    let (origin, user) = (origin(), Project::new(&[]).with_env([("PATH", "")]));
    assert_fails(&user, &file_url(&origin), "git is not installed");
    assert_fails(&user, "git://127.0.0.1/app", "only https, ssh and file");
    assert_fails(&user, "ext::program", "neither a folder nor");
    user.run(&["mcp", "--root", "ext::program"]).assert_refused("neither a folder nor");
}

#[test]
fn git_s_configuration_cannot_lead_to_another_transport() {
    let (origin, user) = (origin(), Project::new(&[]));
    let (server, url) = (GitServer::start(&origin, Conduct::Serve), file_url(&origin));
    user.git(&["config", "--global", &format!("url.{}.insteadOf", server.url), &url]);
    assert_fails(&user, &url, "a URL that is not taken");
}

#[cfg(unix)]
#[test]
fn neither_git_nor_ssh_can_prompt() {
    let (origin, user) = (origin(), Project::new(&[]));
    let asked = user.home.join("asked");
    let askpass = script(&user, "askpass", &format!("touch {asked:?}"));
    user.git(&["config", "--global", "core.askPass", &askpass]);
    let body = format!(
        "(: </dev/tty) 2>/dev/null && touch {asked:?}; $SSH_ASKPASS\n\
         echo 'git@stand-in: Permission denied (publickey).' >&2; exit 255"
    );
    let ssh = script(&user, "ssh", &body);
    let user = user.with_env([
        ("GIT_ASKPASS", &askpass),
        ("SSH_ASKPASS", &askpass),
        ("GIT_SSH_COMMAND", &ssh),
    ]);

    assert_fails(&user, &GitServer::start(&origin, Conduct::NeedLogin("any")).url, "needs a login");
    assert_fails(&user, "git@stand-in:app.git", "ssh-add");

    let (_terminal, other_end) = pty_process::blocking::open().unwrap();
    let command = user.command(&["search", "--root", "git@stand-in:app.git", "x"]);
    let mut on_terminal = pty_process::blocking::Command::from(command).spawn(other_end).unwrap();
    assert_eq!(on_terminal.wait().unwrap().code(), Some(2));
    assert!(!asked.exists());
}

#[cfg(unix)]
#[test]
fn an_interrupted_clone_is_never_taken_for_a_whole_one() {
    let (origin, user) = (origin(), Project::new(&[]));
    let server = GitServer::start(&origin, Conduct::Stall);
    let stopped_by = |signal| {
        let askbase = start_search(&user, &server.url);
        server.wait_for_stall();
        // SAFETY: the call takes no pointer, and the child is not reaped yet.
        unsafe { libc::kill(askbase.id().cast_signed(), signal) };
        Run::from(askbase.wait_with_output().unwrap())
    };

    stopped_by(libc::SIGINT).assert_refused("interrupted: run the command again");
    assert_eq!(clones(&user), [] as [PathBuf; 0]);

    stopped_by(libc::SIGKILL);
    server.change_to(Conduct::Serve);
    assert_timeout(search(&user, &server.url), 1);
    assert_eq!(clones(&user).len(), 1);
}
