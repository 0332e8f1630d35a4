//! A thread as Markdown that a code host will render.

use std::collections::BTreeMap;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::live_answer::LiveAnswer;
use crate::answer::Citation;
use crate::markdown::rewrite::{self, literal};
use crate::markdown::sanitize::{SafePiece, sanitize};
use crate::permalink::{NoLink, Permalink};
use crate::text::{counted, pattern, printable};

/// Hosts draw or act on code blocks in these languages, which can then hold links and images.
const ACTIVE_LANGUAGES: &str =
    "geojson glql graphviz math mermaid plantuml stl suggestion topojson";

pub struct ExportedAnswer {
    pub live: LiveAnswer,
    /// For each citation. An unverified one has None.
    pub links: Vec<Option<Result<Permalink, NoLink>>>,
}

pub fn markdown(thread: Vec<ExportedAnswer>) -> String {
    thread.into_iter().flat_map(blocks).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn blocks(ExportedAnswer { mut live, links }: ExportedAnswer) -> Vec<String> {
    // A label gives the lines that its link shows.
    for (citation, link) in live.answer.citations.iter_mut().zip(&links) {
        if let Some(Ok(link)) = link {
            citation.span.clone_from(&link.span);
        }
    }

    let mut cites = live.short_cites(None);
    let mut unlinked = BTreeMap::<NoLink, usize>::new();
    for ((cite, citation), link) in cites.iter_mut().zip(&live.answer.citations).zip(links) {
        if let Some(Ok(link)) = link {
            cite.link = Some(link.url);
            continue;
        }
        // With no link to follow, the reader needs the whole path and the quote.
        (cite.label, cite.left_out) = (without_home_folder(citation), Vec::new());
        if let Some(Err(why)) = link.filter(|_| citation.is_sound()) {
            cite.stale_word = (why == NoLink::NotPushed).then_some("not pushed");
            *unlinked.entry(why).or_default() += 1;
        }
    }

    let (title, details) = live.answer.title_and_details();
    let title = inert(vec![SafePiece::Event(Event::Text(printable(&title).into()))]);
    let mut blocks = vec![format!("## {title}"), printable(&details.unwrap_or_default())];
    blocks.push(inert(sanitize(&live.prose(), &cites)));
    blocks.extend(live.remarks(true));

    let explain =
        |(why, count)| format!("No link for {}: {}.", counted(count, "citation"), reason(why));
    blocks.extend(unlinked.into_iter().map(explain));
    blocks.push(format!("*askbase · {}*", literal(&live.footer())));
    blocks
}

/// An absolute path, as a dependency has, would tell the reader the user's name and folders.
fn without_home_folder(citation: &Citation) -> String {
    let label = citation.label();
    let end = label.rmatch_indices('/').nth(1).map(|(at, _)| &label[at..]);
    end.filter(|_| Path::new(&citation.span.path).is_absolute())
        .map_or(label.clone(), |it| format!("…{it}"))
}

fn reason(why: NoLink) -> &'static str {
    match why {
        NoLink::NotPushed => "the lines are not pushed",
        NoLink::OutsideGit => "the file is a dependency, or is in no git repository",
        NoLink::Unreadable => "the file could not be read from git",
        NoLink::OtherLineNumbers => "a code host numbers the lines of such a file differently",
        NoLink::UnknownHost => {
            "the remote is on no known code host (see `askbase threads export --help`)"
        }
    }
}

/// Writes pieces so that a host notifies nobody, links no issue and draws nothing because of them.
fn inert(pieces: Vec<SafePiece<'_>>) -> String {
    let (mut inert, mut in_code_block) = (Vec::new(), false);
    for piece in pieces {
        let events = match piece {
            SafePiece::Event(Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language)))) => {
                in_code_block = true;
                let is_active =
                    ACTIVE_LANGUAGES.split(' ').any(|it| it.eq_ignore_ascii_case(&language));
                let language = if is_active { "text".into() } else { language };
                vec![Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language)))]
            }
            SafePiece::Event(end @ Event::End(TagEnd::CodeBlock)) => {
                in_code_block = false;
                vec![end]
            }
            SafePiece::Event(Event::Text(text)) if !in_code_block => with_references_as_code(&text),
            SafePiece::Event(event) => vec![event],
            SafePiece::Cite(cite) if cite.link.is_none() => {
                let mark = cite.stale_word.map(|word| Event::Text(format!(" ({word})").into()));
                let label = printable(&cite.label).replace('\n', " ");
                [Event::Code(label.into())].into_iter().chain(mark).collect()
            }
            linked => {
                inert.push(linked);
                Vec::new()
            }
        };
        inert.extend(events.into_iter().map(SafePiece::Event));
    }
    rewrite::write(&inert)
}

/// `@property` would notify a user, "fixes #12" would close an issue, and on GitLab so would a line
/// that says `/close`.
fn with_references_as_code(text: &str) -> Vec<Event<'static>> {
    pattern!(REFERENCE, r"\S*://\S*|[\w.+-]*@\w+(?:[./-]\w+)*|(?:[\w./-]*[#!]|\bGH-)\d+\b|^/\w+");
    let (mut events, mut copied) = (Vec::new(), 0);
    for found in REFERENCE.find_iter(text) {
        events.push(Event::Text(text[copied..found.start()].to_owned().into()));
        events.push(Event::Code(found.as_str().to_owned().into()));
        copied = found.end();
    }
    events.push(Event::Text(text[copied..].to_owned().into()));
    events
}
