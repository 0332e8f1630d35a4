//! The host that a name stands for in the user's SSH configuration.

use std::process::{Command, Stdio};

/// None if ssh cannot tell. Nothing is contacted.
pub fn real_host(name: &str) -> Option<String> {
    let config = etcetera::home_dir().ok()?.join(".ssh").join("config");
    if !config.exists() {
        return Some(name.to_owned());
    }

    // A repository gives the name, and the configuration may put it into a command.
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    if !is_plain || name.starts_with('-') {
        return None;
    }

    let mut ssh = Command::new("ssh");
    ssh.args(["-G", "-o", "CanonicalizeHostname=no", "-F"]).arg(config).arg(name);
    let settings = String::from_utf8(ssh.stdin(Stdio::null()).output().ok()?.stdout).ok()?;
    settings.lines().find_map(|line| line.strip_prefix("hostname ")).map(str::to_owned)
}
