//! What a change leaves behind: untouched uses, tests, and outdated documents.

use std::collections::BTreeSet;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::definitions::what;
use super::rows::Row;
use crate::documents::{self, NotesFolder};
use crate::git::{ChangeReport, EditKind, Reach, Reached};
use crate::search::outline::{Kind, Syntax};
use crate::search::{Role, Use, is_distinctive};
use crate::sourced::{Sourced, from_file, from_no_file, sourced};
use crate::text::counted;
use crate::tools::Context;
use crate::workspace::Document;

/// For each definition, as far as there is room.
const MAX_USES: usize = 25;
const MAX_CALLERS: usize = 4;
const MAX_TESTS: usize = 2;
/// More lines than this that match only by name are just counted.
const MAX_BY_NAME: usize = 4;
const MAX_NAMES: usize = 25;
/// To date a mention may take a walk through all of history, and the rest should not wait for that.
const CHECK_TIME_LIMIT: Duration = Duration::from_secs(4);

/// What follows a definition's name in a list.
type Remark<'a> = &'a dyn Fn(&Reached) -> String;

/// A line of a document, and what is wrong with it.
type Finding = (Arc<Document>, u32, Sourced);

/// `context` is that of the range's end.
pub fn rows(report: &ChangeReport, room: usize, context: &Context) -> Result<Vec<Row>> {
    let reach = report.reach(&context.view, &context.index, &context.cancel)?;
    let (breaking, others): (Vec<_>, Vec<_>) =
        reach.definitions.iter().partition(|it| it.edit.may_break_users());

    let mut rows = untouched_uses(&breaking, room / 2);
    let left = |rows: &[Row]| room.saturating_sub(rows.iter().map(Row::bytes).sum());
    let tests = tests(&reach, left(&rows) / 2);
    let mut closing = documents(report, &breaking, left(&rows) / 4, context);
    closing.extend(limits(&reach));
    let for_callers =
        left(&rows).saturating_sub(tests.iter().chain(&closing).map(Row::bytes).sum());
    rows.extend(callers(&others, for_callers));
    rows.extend(tests.into_iter().chain(closing));
    Ok(rows)
}

fn untouched_uses(breaking: &[&Reached], room: usize) -> Vec<Row> {
    fn at_stake<'a>(it: &'a Reached) -> Vec<&'a Use> {
        it.untouched.lines.iter().filter(|found| it.is_at_stake(found)).collect()
    }
    fn by_name<'a>(it: &'a Reached) -> Vec<&'a Use> {
        // In a template or a script, a plain word is seldom this name.
        let is_likely = |found: &&Use| {
            !found.fits
                && found.is_code()
                && (found.mention.syntax != Syntax::Unparsed || is_distinctive(&it.name))
        };
        let all: Vec<_> = it.untouched.lines.iter().filter(is_likely).collect();
        if all.len() <= MAX_BY_NAME && !it.edit.has_only_moved() { all } else { Vec::new() }
    }
    let count_of_lines = |it: &Reached| it.untouched.lines.len() + it.untouched.unread;

    let (mut used, mut others): (Vec<&Reached>, Vec<_>) =
        breaking.iter().partition(|it| !at_stake(it).is_empty() || !by_name(it).is_empty());
    used.sort_by_key(|it| at_stake(it).is_empty());
    others.retain(|it| !it.edit.has_only_moved());
    let (mentioned, mut unused): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|it| count_of_lines(it) > 0);
    unused.retain(|it| it.is_source);

    let entry = |it: &Reached, limit| {
        let listed: Vec<_> = at_stake(it).into_iter().chain(by_name(it)).take(limit).collect();
        let count = from_no_file(counted(at_stake(it).len(), "untouched use"));
        let mut line = sourced!("{} ({}): {}", name(it), what(it.edit), count);
        if let touched @ 1.. = it.touched.iter().filter(|found| found.fits).count() {
            line.push(sourced!(", beside {} that the change wrote", touched));
        }
        let rest = it.untouched.account(|found| listed.iter().any(|it| std::ptr::eq(*it, found)));
        line.push(from_no_file(rest.map_or(".".into(), |rest| format!(". Not listed: {rest}."))));
        entry(line, listed)
    };
    let lines = |it: &Reached| counted(count_of_lines(it), "line");
    let mut rows = fitting(&used, room, MAX_USES, entry, ("Untouched lines also name", &lines));

    let account = |it: &Reached| it.untouched.account(|_| false).unwrap_or_default();
    rows.extend(names("No untouched use is tied to", &mentioned, &account));
    rows.extend(names("No untouched line holds the name of", &unused, &|_| String::new()));
    titled("Uses that the change did not touch", rows)
}

/// The source that relies on what keeps its signature, but now does something else.
fn callers(others: &[&Reached], room: usize) -> Vec<Row> {
    fn of<'a>(it: &'a Reached) -> impl Iterator<Item = &'a Use> {
        let is_caller =
            |it: &&Use| it.fits && it.role == Role::Source && it.mention.syntax != Syntax::Import;
        it.untouched.lines.iter().filter(is_caller)
    }

    // A type's users are many, and a field that it has lost is sought by its own name.
    let is_wanted = |it: &&Reached| {
        let mut definition = it.edit.definition.iter();
        it.edit.kind == EditKind::Changed
            && definition.any(|it| it.is_function() || it.kind == Kind::Constant)
            && of(it).next().is_some()
    };
    let called: Vec<_> = others.iter().copied().filter(is_wanted).collect();
    let count = |it: &Reached| counted(of(it).count(), "use");
    let entry = |it: &Reached, limit| {
        entry(sourced!("{}: {}", name(it), from_no_file(count(it))), of(it).take(limit).collect())
    };
    let rows = fitting(&called, room, MAX_CALLERS, entry, ("Untouched source also uses", &count));
    titled("Untouched source that uses the other changed definitions", rows)
}

fn tests(reach: &Reach, room: usize) -> Vec<Row> {
    let is_wanted = |Reached { edit, is_source, .. }: &&Reached| match edit.kind {
        EditKind::Added => {
            *is_source && edit.definition.as_ref().is_some_and(|it| it.is_function())
        }
        kind => *is_source && matches!(kind, EditKind::Changed | EditKind::Signature),
    };
    let (named, others): (Vec<_>, Vec<_>) = reach
        .definitions
        .iter()
        .filter(is_wanted)
        .partition(|it| it.in_tests().any(|found| found.fits));
    let (unsure, unnamed): (Vec<_>, Vec<_>) = others
        .into_iter()
        .partition(|it| it.in_tests().next().is_some() || it.untouched.unread > 0);

    let lists = [
        names("No test names", &unnamed, &|_| String::new()),
        names("Tests may hold the name, but nothing ties them to", &unsure, &|_| String::new()),
    ];
    let count = |it: &Reached| counted(it.in_tests().filter(|found| found.fits).count(), "line");
    let entry = |it: &Reached, limit: usize| {
        let mut tests: Vec<_> = it.in_tests().filter(|found| found.fits).collect();
        let files = BTreeSet::from_iter(tests.iter().map(|it| &it.document.path)).len();
        let count = format!("{} in {}", count(it), counted(files, "test file"));

        tests.sort_by_key(|it| it.mention.syntax);
        tests.dedup_by(|a, b| a.document.path == b.document.path && a.title() == b.title());
        let more_than_imports = tests.partition_point(|it| it.mention.syntax < Syntax::Import);
        tests.truncate(limit.min(more_than_imports.max(1)));
        entry(sourced!("{}: {}", name(it), from_no_file(count)), tests)
    };

    let room = room.saturating_sub(lists.iter().flatten().map(Row::bytes).sum());
    let mut rows = fitting(&named, room, MAX_TESTS, entry, ("Tests also name", &count));
    rows.extend(lists.into_iter().flatten());
    titled("Tests that name the changed definitions", rows)
}

/// What `check --since` reports of the change, then other mentions of what it broke.
fn documents(
    report: &ChangeReport,
    breaking: &[&Reached],
    mut room: usize,
    context: &Context,
) -> Vec<Row> {
    let (mut findings, mut rows) = match checked(report, context) {
        Ok(findings) => (findings, Vec::new()),
        Err(why) => {
            let remark = format!("They were not all checked: {why:#}.");
            (Vec::new(), vec![Row::Say(from_no_file(remark))])
        }
    };
    let mut known =
        BTreeSet::from_iter(findings.iter().map(|(it, line, _)| (it.path.clone(), *line)));
    let mentions = breaking.iter().flat_map(|it| in_documents(it));
    findings.extend(mentions.filter(|(it, line, _)| known.insert((it.path.clone(), *line))));

    let mut left_out = 0_usize;
    for (document, line, why) in findings {
        let row = Row::Finding(document, line, why);
        if rows.is_empty() || row.bytes() <= room {
            room = room.saturating_sub(row.bytes());
            rows.push(row);
        } else {
            left_out += 1;
        }
    }
    rows.extend((left_out > 0).then(|| Row::Say(sourced!("And {} more.", left_out))));
    titled("Documents and notes that it outdates", rows)
}

fn checked(report: &ChangeReport, context: &Context) -> Result<Vec<Finding>> {
    let Context { view, settings, cancel, .. } = context;
    let Some(base) = &report.comparison.base else { return Ok(Vec::new()) };
    let notes = NotesFolder::new(view.roots(), &settings.notes_dir);

    let (_running, ended) = mpsc::channel::<()>();
    let limit = cancel.child_token();
    let timer = limit.clone();
    thread::spawn(move || ended.recv_timeout(CHECK_TIME_LIMIT).map_err(|_| timer.cancel()));
    let outdated = documents::outdated(view, &base.whole_id(), &notes, &limit);
    ensure!(
        outdated.is_ok() || !limit.is_cancelled(),
        "it takes too long here, so run `askbase check --since {} .`",
        base.id
    );

    let mut findings = Vec::new();
    for checked in outdated? {
        let document = view.read(&checked.path)?;
        let finding = |(line, why)| (document.clone(), line, from_file(&document, why));
        findings.extend(checked.findings().map(finding));
    }
    Ok(findings)
}

/// A check passes a name that any code still holds, be it only a caller that was left behind.
fn in_documents<'a>(it: &'a Reached) -> impl Iterator<Item = Finding> + 'a {
    let has_namesake = it
        .untouched
        .lines
        .iter()
        .chain(&it.touched)
        .any(|found| found.mention.syntax == Syntax::Definition);
    let is_certain = it.is_source
        && matches!(it.edit.kind, EditKind::Removed | EditKind::Renamed)
        && !has_namesake
        && it.untouched.unread == 0;
    let as_code = [format!("`{}`", it.name), format!("{}(", it.name)];

    let is_mention = move |Use { document, mention, .. }: &&Use| {
        is_certain
            && documents::is_document(&document.path)
            && !documents::tells_of_other_times(&document.path)
            && as_code.iter().any(|code| document.line(mention.line).contains(code))
    };
    it.untouched.lines.iter().filter(is_mention).map(|found| {
        let why = sourced!("may be outdated by {} ({})", name(it), what(it.edit));
        (found.document.clone(), found.mention.line, why)
    })
}

fn limits(reach: &Reach) -> Vec<Row> {
    if reach.definitions.is_empty() {
        return Vec::new();
    }
    let mut text = String::from(
        "Uses and tests are matched by name, receiver and imports, with no types. \
         A test may also reach a definition through other code.",
    );
    if reach.unsought > 0 {
        text += &format!(" Not searched for: {}.", counted(reach.unsought, "more definition"));
    }
    text.extend(reach.skipped.caveat().map(|caveat| format!(" {caveat}")));
    vec![Row::Say(from_no_file(text))]
}

/// The entries of as many definitions as fit, each with as many of its lines as all can have.
/// The others are only named and counted.
fn fitting(
    all: &[&Reached],
    room: usize,
    max_lines: usize,
    entry: impl Fn(&Reached, usize) -> Vec<Row>,
    (lead, count): (&'static str, Remark),
) -> Vec<Row> {
    let bytes = |rows: &[Row]| rows.iter().map(Row::bytes).sum::<usize>();
    let with = |limit| all.iter().map(|it| entry(it, limit)).collect::<Vec<_>>();
    let fit = |limit: &usize| with(*limit).iter().map(|it| bytes(it)).sum::<usize>() <= room;
    let limit = Vec::from_iter(1..=max_lines).partition_point(fit).max(1);

    let mut rows = Vec::new();
    for (at, entry) in with(limit).into_iter().enumerate() {
        if at > 0 && bytes(&rows) + bytes(&entry) > room {
            rows.extend(names(lead, &all[at..], count));
            break;
        }
        rows.extend(entry);
    }
    rows
}

fn entry(line: Sourced, uses: Vec<&Use>) -> Vec<Row> {
    [Row::Say(line)].into_iter().chain(uses.into_iter().cloned().map(Row::Use)).collect()
}

fn names(lead: &'static str, all: &[&Reached], remark: Remark) -> Option<Row> {
    let with_remark = |it: &&Reached| match remark(it) {
        remark if remark.is_empty() => name_sought(it),
        remark => sourced!("{} ({})", name_sought(it), from_no_file(remark)),
    };
    let mut names: Vec<_> = all.iter().take(MAX_NAMES).map(with_remark).collect();
    names.dedup();
    names.extend((all.len() > MAX_NAMES).then(|| sourced!("and {} more", all.len() - MAX_NAMES)));
    (!all.is_empty()).then(|| Row::Say(sourced!("{} {}.", lead, Sourced::join(names, ", "))))
}

fn name(Reached { edit, .. }: &Reached) -> Sourced {
    let name = edit.definition.as_ref().map(|it| it.short_name(&edit.document().path));
    from_file(edit.document(), format!("`{}`", name.unwrap_or_default()))
}

/// Code that was left behind holds the old name of what was renamed.
fn name_sought(it: &Reached) -> Sourced {
    match it.edit.before.as_ref().filter(|_| it.edit.kind == EditKind::Renamed) {
        Some((file, was)) => from_file(file, format!("`{}`", was.short_name(&file.path))),
        None => name(it),
    }
}

fn titled(title: &'static str, mut rows: Vec<Row>) -> Vec<Row> {
    rows.splice(..0, (!rows.is_empty()).then_some(Row::Title(title)));
    rows
}
