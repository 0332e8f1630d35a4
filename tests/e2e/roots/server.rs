//! A git server on the loopback address, which can be told to misbehave.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use parking_lot::Mutex;

use crate::support::project::Project;

#[derive(Clone)]
pub enum Conduct {
    Serve,
    /// Serves only those who send this, in Base64.
    NeedLogin(&'static str),
    /// Replies with this status and these headers.
    Reply(String),
    /// Sends half of the pack, and hangs up.
    Drop,
    /// Sends half of the pack, and waits for the client to hang up.
    Stall,
}

pub struct GitServer {
    pub url: String,
    conduct: Arc<Mutex<Conduct>>,
    stalls: Receiver<()>,
}

impl GitServer {
    pub fn start(origin: &Project, conduct: Conduct) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/team/app.git", listener.local_addr().unwrap());
        let (conduct, (stalled, stalls)) = (Arc::new(Mutex::new(conduct)), channel());

        let (shared, repository) = (conduct.clone(), origin.root.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (conduct, stalled) = (shared.lock().clone(), stalled.clone());
                let repository = repository.clone();
                std::thread::spawn(move || reply(stream, conduct, repository, stalled));
            }
        });
        Self { url, conduct, stalls }
    }

    pub fn change_to(&self, conduct: Conduct) {
        *self.conduct.lock() = conduct;
    }

    #[cfg_attr(not(unix), expect(dead_code))]
    pub fn wait_for_stall(&self) {
        self.stalls.recv_timeout(Duration::from_secs(120)).expect("no pack was asked for");
    }
}

fn reply(
    mut stream: TcpStream,
    conduct: Conduct,
    repository: PathBuf,
    stalled: Sender<()>,
) -> io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name));
    let mut request = vec![0; header("Content-Length: ").map_or(0, |it| it.parse().unwrap())];
    reader.read_exact(&mut request)?;

    let refusal = match &conduct {
        Conduct::NeedLogin(login) if header("Authorization: Basic ") != Some(login) => {
            Some("401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"git\"")
        }
        Conduct::Reply(status) => Some(status.as_str()),
        _ => None,
    };
    if let Some(status) = refusal {
        return write!(
            stream,
            "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
        );
    }

    let is_listing = header("GET ").is_some();
    let mut git = std::process::Command::new("git");
    git.env_clear()
        .envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "SYSTEMROOT"));
    git.args(["upload-pack", "--stateless-rpc"]).args(is_listing.then_some("--advertise-refs"));
    let mut git = git.arg(repository).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    git.stdin.take().unwrap().write_all(&request)?;
    let output = git.wait_with_output()?.stdout;

    let (kind, body) = match is_listing {
        true => ("advertisement", [b"001e# service=git-upload-pack\n0000", &output[..]].concat()),
        false => ("result", output),
    };
    let head = format!("Content-Type: application/x-git-upload-pack-{kind}\r\nConnection: close");
    write!(stream, "HTTP/1.1 200 OK\r\n{head}\r\nContent-Length: {}\r\n\r\n", body.len())?;

    let pack = body.windows(4).position(|it| it == b"PACK");
    let pack = pack.filter(|_| matches!(conduct, Conduct::Drop | Conduct::Stall));
    stream.write_all(&body[..pack.map_or(body.len(), |start| start + 40)])?;
    if pack.is_some() && matches!(conduct, Conduct::Stall) {
        _ = stalled.send(());
        io::copy(&mut reader, &mut io::sink())?;
    }
    Ok(())
}
