//! `askbase check`: the places and names that documents mention, as lines, JSON or GitHub annotations.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use console::style;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::common::{self, Common, say, say_json};
use crate::answer::{Span, State};
use crate::service::Service;
use crate::service::documents::{
    Anchoring, CheckReport, CheckedCitation, CheckedDocument, LostName, STANDARD_INPUT,
};
use crate::text::{counted, printable};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    options: CheckOptions,
    /// With --fix, also turn the citations outside notes into links with anchors
    #[arg(long, requires = "fix")]
    anchor: bool,
    /// Files, folders (for the documents in them), or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

/// What `check` and `notes check` share.
#[derive(clap::Args)]
pub struct CheckOptions {
    /// Mend what is certain: re-point citations that have moved, and anchor those in notes
    #[arg(long)]
    fix: bool,
    /// Report only what has broken since the merge base with REV, uncommitted work included
    #[arg(long, value_name = "REV")]
    pub since: Option<String>,
    /// How to print each finding
    #[arg(long, value_enum, default_value = "text")]
    format: FindingFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum FindingFormat {
    /// `path:line: message`
    Text,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let reads_input = args.paths.iter().any(|path| path.as_os_str() == STANDARD_INPUT);
    ensure!(!(reads_input && args.options.fix), "--fix cannot mend standard input: name a file");

    let service = args.common.service()?;
    let anchoring = if args.anchor { Anchoring::Everywhere } else { Anchoring::InNotes };
    let (since, cancel) = (args.options.since.as_deref(), CancellationToken::new());
    let report = service.check_paths(&args.paths, io::stdin(), anchoring, since, &cancel)?;
    present(&service, &report, "document", &args.options, args.common.json)
}

/// Mends if asked to, prints the findings, and sums them up. `noun` says what was checked.
pub fn present(
    service: &Service,
    report: &CheckReport,
    noun: &str,
    options: &CheckOptions,
    json: bool,
) -> Result<ExitCode> {
    let is_github = options.format == FindingFormat::Github;
    ensure!(!(json && is_github), "--json and --format github exclude each other");

    let (mut mended, mut errors) = (HashSet::new(), report.skipped.clone());
    for (path, outcome) in if options.fix { service.mend(report) } else { Vec::new() } {
        match outcome {
            Ok(()) => _ = mended.insert(path),
            Err(error) => errors.push(format!("{error:#}")),
        }
    }
    errors.iter().chain(&report.caveat()).for_each(|it| common::warn(it));

    let citations = findings(report, &mended);
    let names: Vec<_> = report.names().map(NameFinding::new).collect();
    let mut remarks: Vec<_> = citations.iter().filter_map(CitationFinding::remark).collect();
    remarks.extend(names.iter().map(NameFinding::remark));
    remarks.sort_by_key(|it| (it.document, it.line));

    let exit_code = common::exit_code(errors.is_empty() && !remarks.iter().any(|it| it.fails));
    if json {
        say_json(&FindingsJson { citations, names, errors })?;
        return Ok(exit_code);
    }

    let print = if is_github { Remark::annotation } else { Remark::line };
    let lines: Vec<_> = remarks.iter().map(print).collect();
    // The verdict stands even if the reader of the lines has gone.
    let is_read = lines.is_empty() || say(lines.join("\n")).is_ok();
    if is_read && !report.documents.is_empty() {
        common::warn(&summary(report, noun, options));
    }
    Ok(exit_code)
}

#[derive(Serialize)]
struct FindingsJson<'a> {
    citations: Vec<CitationFinding<'a>>,
    names: Vec<NameFinding<'a>>,
    /// What could not be read or mended.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<String>,
}

#[derive(Serialize)]
struct CitationFinding<'a> {
    /// The document, and the line in it.
    note: &'a str,
    line: u32,
    #[serde(flatten)]
    span: &'a Span,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<&'a str>,
    state: State,
    compared: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    /// This run rewrote it.
    fixed: bool,
}

fn findings<'a>(report: &'a CheckReport, mended: &HashSet<&str>) -> Vec<CitationFinding<'a>> {
    let findings = report.citations().map(|(document, citation)| CitationFinding {
        note: &document.path,
        line: citation.line,
        span: &citation.span,
        revision: citation.revision.as_deref(),
        state: citation.state,
        compared: citation.compared,
        message: citation.message.as_deref(),
        fixed: citation.mend.is_some() && mended.contains(document.path.as_str()),
    });
    findings.collect()
}

#[derive(Serialize)]
struct NameFinding<'a> {
    note: &'a str,
    line: u32,
    name: &'a str,
    path: &'a str,
    commit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    renamed_to: Option<&'a str>,
    message: &'a str,
}

impl<'a> NameFinding<'a> {
    fn new((document, lost): (&'a CheckedDocument, &'a LostName)) -> Self {
        let LostName { line, name, path, commit, renamed_to, message, .. } = lost;
        let (commit, renamed_to) = (commit.as_deref(), renamed_to.as_deref());
        Self { note: &document.path, line: *line, name, path, commit, renamed_to, message }
    }

    fn remark(&self) -> Remark<'a> {
        Remark { document: self.note, line: self.line, text: self.message.to_owned(), fails: true }
    }
}

impl<'a> CitationFinding<'a> {
    /// None if there is nothing to say.
    fn remark(&self) -> Option<Remark<'a>> {
        let text = match (self.message, self.fixed) {
            (None, false) => return None,
            (None, true) => format!("{} is now anchored", self.span),
            (Some(message), true) => format!("{message}; this is now mended"),
            (Some(message), false) => message.to_owned(),
        };
        let fails = matches!(self.state, State::Changed | State::Gone) && !self.fixed;
        Some(Remark { document: self.note, line: self.line, text, fails })
    }
}

/// What is printed of one finding.
struct Remark<'a> {
    document: &'a str,
    line: u32,
    text: String,
    fails: bool,
}

impl Remark<'_> {
    /// `path:line: message`, which CI logs and editors' error lists can follow.
    fn line(&self) -> String {
        let [path, text] = [self.document, &self.text].map(|it| printable(it).replace('\n', " "));
        let text = if self.fails { style(text).red() } else { style(text) };
        format!("{}:{}: {text}", style(path).bold(), self.line)
    }

    /// A workflow command. Its escapes keep a path or a message from starting another one.
    fn annotation(&self) -> String {
        let escape = |text: &str| printable(text).replace('%', "%25").replace('\n', "%0A");
        let (level, text) = (if self.fails { "error" } else { "warning" }, escape(&self.text));
        if self.document == STANDARD_INPUT {
            return format!("::{level} title=askbase::line {}: {text}", self.line);
        }

        let file = escape(self.document).replace(':', "%3A").replace(',', "%2C");
        format!("::{level} file={file},line={},title=askbase::{text}", self.line)
    }
}

fn summary(report: &CheckReport, noun: &str, options: &CheckOptions) -> String {
    let count = |is_counted: &dyn Fn(&CheckedCitation) -> bool| {
        report.citations().filter(|(_, it)| is_counted(it)).count()
    };
    let [moved, changed, gone] =
        [State::Moved, State::Changed, State::Gone].map(|state| count(&|it| it.state == state));
    let [current, uncompared] = [true, false]
        .map(|compared| count(&|it| it.state == State::Current && it.compared == compared));

    let documents = counted(report.documents.len(), noun);
    let mut text = match &options.since {
        Some(revision) => format!("{documents}, since {revision}: "),
        None => format!("{documents}: {current} current, "),
    };
    text += &format!("{moved} moved, {changed} changed, {gone} gone");
    if uncompared > 0 {
        text += &format!(", {uncompared} not compared");
    }
    if let names @ 1.. = report.names().count() {
        text += &format!(", {} no longer in the code", counted(names, "name"));
    }
    if let mendable @ 1.. = count(&|it| !options.fix && it.mend.is_some()) {
        text += &format!("; --fix would re-point or anchor {mendable}");
    }
    text
}
