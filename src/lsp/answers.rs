//! Brings a stored answer up to date, and before the user.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Serialize;
use tower_lsp_server::ls_types::{self, Location, MessageType, Position, Uri};

use super::activity::{ActivityStep, stored_steps};
use super::editor::FILE_LINKS;
use super::schema::standard;
use super::server::Server;
use super::state::EditingState;
use super::state::documents::Documents;
use super::state::pages::{AnswerId, Topic};
use super::uri;
use crate::answer::{Answer, Citation, Pending, ProposalStatus, State, Status, Stop};
use crate::markdown::sanitize::Cite;
use crate::service::display::{Detail, LiveAnswer, Source, TrackedLines, literal, place};
use crate::service::{NoteSummary, Service};
use crate::text::one_line;

const MAX_HEADING_CHARS: usize = 200;

#[derive(Serialize, JsonSchema)]
pub struct Thread {
    pub thread: String,
    pub answers: Vec<AnswerReply>,
}

/// An answer as `askbase ask --json` has it, with the forms in which an editor shows it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Answer")]
pub struct AnswerReply {
    #[serde(flatten)]
    answer: Answer,
    /// It replaces the answer's own list, since every message is made a JSON value before it is sent.
    citations: Vec<CitationReply>,
    index: usize,
    markdown: String,
    plain: String,
    brief: Brief,
    summary: String,
    footer: String,
    sources: Vec<Source>,
    sources_need_attention: bool,
    steps: Vec<ActivityStep>,
    #[serde(skip_serializing_if = "Option::is_none")]
    html: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    preamble: Option<Preamble>,
    /// Where the selection is today.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<standard::Location>")]
    asked: Option<Location>,
    /// Set if this is a note, which has no thread.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<NoteReply>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Note")]
struct NoteReply {
    #[serde(flatten)]
    summary: NoteSummary,
    #[schemars(with = "String")]
    uri: Uri,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Citation")]
struct CitationReply {
    #[serde(flatten)]
    citation: Citation,
    label: String,
    short: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    quote: Option<String>,
    standing: Standing,
    opens: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    uri: Option<Uri>,
}

/// How a client marks a citation, and what it says of it.
#[derive(Serialize, JsonSchema)]
struct Standing {
    kind: StandingKind,
    words: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum StandingKind {
    Verified,
    Repaired,
    Stale,
    Unverified,
}

#[derive(Serialize, JsonSchema)]
struct Preamble {
    plain: String,
    brief: Brief,
    html: String,
}

/// What `html` shows, as Markdown for a text buffer.
#[derive(Serialize, JsonSchema)]
struct Brief {
    text: String,
    marks: Vec<CitationMark>,
    /// The byte from which the words are askbase's own: why the run stopped, and warnings.
    remarks_start: usize,
}

/// The bytes of a text that show a citation.
#[derive(Serialize, JsonSchema)]
struct CitationMark {
    citation: usize,
    start: usize,
    end: usize,
}

/// Follows an answer's citations into today's text, and keeps it at hand for hover.
pub fn remember(
    server: &Server,
    service: &Service,
    answer: Answer,
    asked: Option<TrackedLines>,
) -> LiveAnswer {
    let clock = server.state.lock().documents.sync_buffers();
    let mut live = service.live_answer(answer, &server.ended);
    live.asked = asked.or(live.asked);

    let EditingState { documents, answers, .. } = &mut *server.state.lock();
    answers.add(live.clone());
    follow_later(server, documents, &live, clock);
    live
}

/// Has the server catch up with an answer whose citations were followed at `clock`.
pub fn follow_later(server: &Server, documents: &mut Documents, live: &LiveAnswer, clock: u64) {
    // The user may have typed since then, or since the question was asked.
    let cited = live.cited.iter().flatten().filter(|it| documents.edited_since(&it.file, clock));
    let outdated: Vec<_> = cited.chain(&live.asked).map(|lines| lines.file.clone()).collect();
    documents.changes.files.extend(outdated);
    // Even with none, the cited files must be watched from now on.
    server.changed.notify_one();
}

/// One answer of a thread, by default its last.
pub fn load(
    server: &Server,
    service: &Service,
    thread: &str,
    index: Option<usize>,
) -> Result<LiveAnswer> {
    let stored = service.thread(thread).and_then(|answers| {
        let index = index.unwrap_or(answers.len().saturating_sub(1));
        let answer = answers.into_iter().nth(index);
        answer.with_context(|| format!("thread {thread} has no answer {index}"))
    });
    match stored {
        Ok(answer) => Ok(remember(server, service, answer, None)),
        // On a full disk an answer is in memory alone.
        Err(error) => server.state.lock().answers.find(thread, index).cloned().ok_or(error),
    }
}

/// Reads the answers that are at hand again, since a change of folders has renamed their paths.
pub async fn reload_all(server: Arc<Server>) -> Result<()> {
    let reloaded = server.with_service(|server, service| {
        let id = |live: &LiveAnswer| (live.answer.thread.clone(), live.answer.index);
        let newest_first: Vec<_> = server.state.lock().answers.iter().map(id).collect();

        for (thread, index) in newest_first.into_iter().rev() {
            match service.thread(&thread).ok().and_then(|answers| answers.into_iter().nth(index)) {
                Some(answer) => drop(remember(server, service, answer, None)),
                // Its folder has left the workspace.
                None => server.state.lock().answers.forget(&thread),
            }
            server.tell_changed(&thread);
        }
        Ok(())
    });
    reloaded.await
}

pub fn reply(server: &Server, service: &Service, live: &LiveAnswer) -> AnswerReply {
    let citation = |(cite, citation): (Cite, &Citation)| CitationReply {
        citation: citation.clone(),
        label: citation.label(),
        short: cite.label,
        quote: cite.quote,
        standing: standing(live, cite.index),
        opens: cite.opens,
        uri: live.file(cite.index).and_then(|file| server.state.lock().documents.uri_of(file)),
    };
    let preamble = |text: &str| {
        let mut start = live.clone();
        start.answer.text = text.to_owned();
        Preamble {
            plain: start.markdown(Detail::Full, None),
            brief: brief(&start),
            html: start.html(),
        }
    };

    let cites = live.short_cites(None).into_iter();
    AnswerReply {
        answer: live.answer.clone(),
        citations: cites.zip(&live.answer.citations).map(citation).collect(),
        index: live.answer.index,
        markdown: live.markdown(Detail::Full, FILE_LINKS),
        plain: live.markdown(Detail::Full, None),
        brief: brief(live),
        summary: live.summary(),
        footer: live.footer(),
        sources: service.sources(live),
        sources_need_attention: live.answer.sources_need_attention(),
        steps: stored_steps(&live.answer.trace),
        html: server.editor().has_panel.then(|| live.html()),
        preamble: live.answer.text_before_pause().map(preamble),
        asked: live.asked.as_ref().and_then(|lines| location(server, lines)),
        note: live.note.as_ref().map(|note| NoteReply {
            summary: note.summary.clone(),
            uri: server
                .state
                .lock()
                .documents
                .uri_of(&note.file)
                .unwrap_or(uri::from_path(&note.file)),
        }),
    }
}

fn location(server: &Server, lines: &TrackedLines) -> Option<Location> {
    let uri = server.state.lock().documents.uri_of(&lines.file);
    let (start, end) = (lines.span.start_line - 1, lines.span.end_line);
    let range = ls_types::Range::new(Position::new(start, 0), Position::new(end, 0));
    Some(Location::new(uri.filter(|_| lines.state != Some(State::Gone))?, range))
}

fn brief(live: &LiveAnswer) -> Brief {
    let (prose, marks) = live.marked_prose(Detail::Short, None);
    let mark = |(citation, Range { start, end })| CitationMark { citation, start, end };
    let marks = marks.into_iter().map(mark).collect();
    Brief { remarks_start: prose.len(), text: live.with_remarks(prose, false), marks }
}

fn standing(live: &LiveAnswer, position: usize) -> Standing {
    let citation = &live.answer.citations[position];
    let (kind, word, detail) = match (citation.status(), live.stale_word(position)) {
        (Status::Unverified, _) => (StandingKind::Unverified, "unverified", citation.reason()),
        (_, Some(why)) if citation.is_sound() => (StandingKind::Stale, why, None),
        (_, Some(why)) => (StandingKind::Stale, "stale", Some(why)),
        // No model has just been shown a note's lines.
        _ if live.note.is_some() => (StandingKind::Verified, "found", None),
        (Status::Repaired, _) => (StandingKind::Repaired, "repaired", citation.reason()),
        (Status::Verified, _) => (StandingKind::Verified, "verified", citation.reason()),
    };
    Standing { kind, words: detail.map_or(word.into(), |detail| format!("{word}: {detail}")) }
}

/// Opens an answer as a file, in an editor that has no panel. Failing that, a message gives its start.
pub async fn show_page(server: &Server, live: &LiveAnswer) {
    let Answer { thread, index, text, stop, .. } = &live.answer;
    let id = AnswerId { thread: thread.clone(), index: Some(*index) };
    let page = match live.note {
        Some(_) => server.pages.write("note.md", &page(live), None),
        None => {
            server.pages.write(&format!("answer-{thread}.md"), &page(live), Some(Topic::Answer(id)))
        }
    };
    if let Ok(page) = page
        && server.show_document(uri::from_path(&page), None).await.is_ok()
    {
        return;
    }
    server.tell(if *stop == Stop::Error { MessageType::ERROR } else { MessageType::INFO }, text);
}

fn page(live: &LiveAnswer) -> String {
    let Answer { question, pending, proposals, is_followed_up, .. } = &live.answer;
    let heading = format!("# {}", literal(&one_line(question, MAX_HEADING_CHARS)));
    let mut blocks = vec![heading, live.markdown(Detail::Path, None)];

    blocks.extend(pending.as_ref().filter(|_| !is_followed_up).map(|pending| match pending {
        Pending::Question { .. } => {
            "Pick a reply among the code actions, or write one after `ask:` and pick that.".into()
        }
        Pending::Web { .. } => "Allow or refuse the search among the code actions.".into(),
    }));
    blocks.extend(proposals.iter().filter(|it| it.status == ProposalStatus::Pending).map(|it| {
        let path = place(&it.path, None);
        format!("A change to {path} waits: review, apply or reject it among the code actions.")
    }));

    blocks.push(format!("*{}*\n", literal(&live.summary())));
    blocks.join("\n\n")
}
