//! Passwords that their place in a command marks, or that are piped into one.

use std::ops::Range;

use super::looks::is_chosen;
use crate::workspace::secrets::names::PASSWORD;
use crate::workspace::secrets::values::is_secret;
use crate::workspace::secrets::{lines, literals};

/// Stands for the option of a program that takes the password as a plain argument.
const NO_OPTION: &str = "";

/// What stands before the password, and the starts of the commands in which it does.
#[rustfmt::skip]
const OPTIONS: &[(&str, &[&str])] = &[
    (" -P", &["sqlcmd", "osql ", "isql ", "bcp ", "zip ", "unzip ", "ipmitool ", "mosquitto_", "ssh-keygen "]),
    (" -p", &[
        "login ", "mongo", "mariadb", "cqlsh ", "cypher-shell ", "7z ", "7za ", "rar ", "unrar ", "rabbitmqadmin ",
        "useradd ", "security ", "rdesktop ",
    ]),
    (" -w ", &["ldap", "security "]),
    (" -k ", &["openssl "]),
    (" -K ", &["openssl "]),
    (" pass:", &["openssl "]),
    (" -N ", &["ssh-keygen "]),
    (" -pw ", &["plink", "pscp", "putty"]),
    (" -c ", &["snmpwalk ", "snmpget "]),
    (" -A ", &["snmpwalk ", "snmpget "]),
    (" -X ", &["snmpwalk ", "snmpget "]),
    (" -a ", &["valkey-cli "]),
    (" -t ", &["codecov"]),
    (" /p", &["signtool", "xfreerdp "]),
    (NO_OPTION, &[
        "htpasswd ", "smbclient ", "lftp ", "net use", "rabbitmqctl ", "wpa_passphrase ", "sqlplus ", "mc alias ",
        "mysqladmin ", "snmp-server community ", "mosquitto_passwd ", "vault login ", "AUTH ",
        "root / ", "admin / ", "stats auth ", "rocommunity ", "rwcommunity ", "pw=",
    ]),
];
/// What makes a program read a password from its input.
pub const INPUT_OPTIONS: &[&str] = &[
    "-stdin",
    "sudo -S",
    "--with-token",
    "-passphrase-fd",
    "kinit ",
    "cryptsetup ",
    "secret create ",
    "secret put ",
];

pub fn programs() -> impl Iterator<Item = (&'static str, &'static str)> {
    OPTIONS.iter().flat_map(|&(option, programs)| programs.iter().map(move |&it| (it, option)))
}

/// The password among the arguments of the program whose name starts with the text at `program`.
pub fn argument<'a>(text: &'a str, program: Range<usize>, option: &str) -> Option<&'a str> {
    if text[..program.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_') {
        return None;
    }
    let command = command_from(text, program.end - 1);
    if option == NO_OPTION {
        let words = command.split([' ', '"', '\'', '`', ',', '%', '/', ':']).skip(1);
        let words = words.map(|word| {
            word.rsplit_once('@')
                .filter(|_| text[program.clone()] == *"sqlplus ")
                .map_or(word, |it| it.0)
        });
        return words.filter(|word| is_chosen(word)).last();
    }

    let (_, rest) = command.split_once(option)?;
    let value = &text[lines::offset(text, rest)..];
    let value = value.strip_prefix([' ', ':']).unwrap_or(value);
    // `mongo -p 27017:27017` publishes a port, and `-print` is another option.
    let is_attached = !option.ends_with([' ', ':']) && !rest.starts_with([' ', ':', '"', '\'']);
    literals::argument(value, |value| {
        let is_port = value.len() < 6 || value.contains(':');
        !value.starts_with('-')
            && (value.contains(char::is_alphabetic) || !is_port)
            && if is_attached { is_chosen(value) } else { is_secret(&PASSWORD, value) }
    })
}

/// The password that `echo` or `<<<` gives to the command that has an input option at `at`.
pub fn input(text: &str, at: usize) -> Option<&str> {
    let given = match command_from(text, at).split_once("<<<") {
        Some((_, given)) => given,
        None => {
            let (source, piped) = lines::behind(text, at).rsplit_once('|')?;
            let mut above = source.lines().rev().map(lines::without_margin);
            let line = above
                .find(|line| !line.trim().is_empty())
                .filter(|_| piped.lines().count() <= 3)?;
            line.rsplit_once("echo ").or(line.rsplit_once("printf "))?.1
        }
    };
    let skipped = ["-n ", "-e ", "'%s' ", "\"%s\" ", "%s ", "'%s\\n' "];
    let given =
        skipped.iter().fold(given.trim_start(), |it, word| it.strip_prefix(word).unwrap_or(it));
    literals::argument(given, |value| is_secret(&PASSWORD, value))
}

/// The rest of a command, over the lines that a backslash joins.
fn command_from(text: &str, at: usize) -> &str {
    let ahead = lines::ahead(text, at);
    let is_last_break =
        |&(at, _): &(usize, &str)| !ahead[..at].trim_end().ends_with(['\\', '`', '^']);
    let command =
        ahead.match_indices('\n').find(is_last_break).map_or(ahead, |(end, _)| &ahead[..end]);
    [" && ", " | ", "; "]
        .iter()
        .fold(command, |it, end| it.split(end).next().unwrap_or(it))
        .trim_end()
}
