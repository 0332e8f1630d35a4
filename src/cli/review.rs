//! Shows proposals on the terminal, and takes the user's decision after an answer.

use std::io::{self, Write};

use anyhow::Result;
use console::style;
use serde_json::json;

use super::common::{self, say, say_json};
use crate::answer::{Answer, Question};
use crate::proposal::Proposal;
use crate::service::Service;
use crate::service::review::Review;
use crate::text::{is_unprintable, printable};

/// Shows an answer's proposals and takes the user's decision on each. The result is the next
/// question, if one was declined with a comment.
pub fn offer(
    service: &Service,
    answer: &Answer,
    yes: bool,
    json: bool,
) -> Result<Option<Question>> {
    let thread = &answer.thread;
    let ids: Vec<_> = answer.proposals.iter().map(|proposal| proposal.id.clone()).collect();
    if ids.is_empty() {
        return Ok(None);
    }
    if json {
        return if yes { service.apply(thread, &ids).map(|_| None) } else { Ok(None) };
    }
    let can_ask = !yes && common::is_interactive() && console::Term::stdout().is_term();
    if !can_ask {
        let reviews =
            ids.iter().map(|id| service.review(thread, id)).collect::<Result<Vec<_>>>()?;
        // Applying comes first, so that a closed pipe cannot pass for a successful write.
        let applied = if yes { service.apply(thread, &ids)? } else { Vec::new() };
        reviews.iter().try_for_each(show)?;
        return if yes { list(&applied, false) } else { say_later(thread) }.map(|()| None);
    }
    let (mut next, mut takes_all) = (None, false);
    for (index, id) in ids.iter().enumerate() {
        let review = service.review(thread, id)?;
        show(&review)?;
        let choice = match takes_all {
            _ if review.conflict.is_some() => continue,
            true => Choice::Yes,
            false => choose(&review, index + 1 < ids.len())?,
        };
        takes_all |= choice == Choice::All;
        match choice {
            Choice::Yes | Choice::All => match service.apply(thread, std::slice::from_ref(id)) {
                Ok(applied) => list(&applied, false)?,
                Err(refusal) => common::warn(&format!("{refusal:#}")),
            },
            Choice::No(comment) => next = service.reject(thread, id, comment.as_deref())?.or(next),
            Choice::Later => say_later(thread)?,
        }
    }
    Ok(next)
}

#[derive(PartialEq)]
enum Choice {
    Yes,
    All,
    No(Option<String>),
    Later,
}

/// Enter alone, which may have been typed while the answer streamed, decides nothing.
fn choose(review: &Review, has_more: bool) -> Result<Choice> {
    let all = if has_more { "[a]ll, " } else { "" };
    let label =
        format!("Write {}? [y]es, {all}[n]o, [c]omment, [l]ater: ", printable(&review.path));
    loop {
        return Ok(match common::prompt(&label)?.map(|typed| typed.to_lowercase()).as_deref() {
            Some("y" | "yes") => Choice::Yes,
            Some("a" | "all") => Choice::All,
            Some("n" | "no") => Choice::No(None),
            Some("c" | "comment") => Choice::No(common::prompt("What should change? ")?),
            Some("l" | "later") | None => Choice::Later,
            Some(_) => continue,
        });
    }
}

pub fn show(review: &Review) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    writeln!(out)?;
    for (index, line) in review.diff.split_terminator('\n').enumerate() {
        let shown = style(visible(line));
        let shown = match line.as_bytes().first() {
            _ if index < 2 => shown.bold(),
            Some(b'+') => shown.green(),
            Some(b'-') => shown.red(),
            Some(b'@') => shown.cyan(),
            _ => shown,
        };
        writeln!(out, "{shown}")?;
    }
    out.flush()?;
    review.conflict.iter().for_each(|conflict| common::warn(conflict));
    Ok(())
}

/// A review must show all that would be written, so what a terminal would hide or obey is spelled out.
fn visible(line: &str) -> String {
    let spell = |c: char| match is_unprintable(c) {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    line.chars().map(spell).collect()
}

pub fn list(proposals: &[Proposal], json: bool) -> Result<()> {
    if json {
        let row =
            |it: &Proposal| json!({ "id": it.id, "path": it.path, "status": it.decision.name() });
        return say_json(&json!({ "proposals": proposals.iter().map(row).collect::<Vec<_>>() }));
    }
    proposals.iter().try_for_each(|it| {
        say(format!("{}  {:8}  {}", style(&it.id).cyan(), it.decision.name(), printable(&it.path)))
    })
}

fn say_later(thread: &str) -> Result<()> {
    say(format!("Not written yet. To write it: askbase proposals apply {thread}"))
}
