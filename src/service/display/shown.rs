//! An answer with today's lines, and the forms in which it is shown.

use std::path::{Path, PathBuf};

use super::sanitize::{Cite, sanitize};
use super::{Mark, html, literal, markdown, one_line};
use crate::answer::{Answer, Citation, Kind, State, Status, Stop, WebLink};

/// Makes the URL of a line of a file. `None` where links cannot be shown.
pub type Links = Option<fn(&Path, u32) -> String>;

#[derive(Clone, Debug)]
pub struct Shown {
    /// Its citations hold today's lines and states.
    pub answer: Answer,
    /// Its position in its thread.
    pub index: usize,
    /// Each citation's file, if it is checked, of today, and under the file policy.
    pub files: Vec<Option<PathBuf>>,
    /// The lines that were asked about.
    pub asked: Option<Mark>,
    pub proposals: Vec<ShownProposal>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct ShownProposal {
    pub id: String,
    pub path: String,
    /// `pending`, `accepted`, `declined` or `replaced`.
    pub status: &'static str,
}

/// Text that is still streaming, whose citations are not checked yet, as HTML.
pub fn streamed_html(text: &str) -> String {
    html::write(&sanitize(text, &[]))
}

impl Shown {
    pub fn markdown(&self, links: Links) -> String {
        let cites = self.cites(links);
        let mut blocks = vec![markdown::write(&sanitize(&self.answer.text, &cites))];
        blocks
            .extend(self.answer.warnings.iter().map(|line| format!("Warning: {}", literal(line))));
        let item = |(title, url): (String, String)| match links {
            Some(_) => format!("\n- [{}]({url})", literal(&title.replace(['[', ']'], ""))),
            None => format!("\n- {}: `{url}`", literal(&title)),
        };
        let web: String = self.web_links().map(item).collect();
        blocks.extend((!web.is_empty()).then(|| format!("From the web:\n{web}")));
        blocks.join("\n\n")
    }

    pub fn html(&self) -> String {
        let mut page = html::write(&sanitize(&self.answer.text, &self.cites(None)));
        for warning in &self.answer.warnings {
            page += &format!("<p class=\"warning\">{}</p>\n", html::escape(warning));
        }
        let item = |(title, url): (String, String)| {
            let (title, url) = (html::escape(&title), html::escape(&url));
            format!("<li><a class=\"web\" href=\"{url}\">{title}</a></li>")
        };
        let web: String = self.web_links().map(item).collect();
        page.extend((!web.is_empty()).then(|| format!("<ul class=\"links\">{web}</ul>\n")));
        page
    }

    /// One plain line: who answered, how the citations stand, and the cost.
    pub fn summary(&self) -> String {
        let Answer { citations, usage, .. } = &self.answer;
        let mut parts = vec![match (self.answer.kind, &self.answer.model) {
            (Kind::Model, model) => one_line(model.as_deref().unwrap_or("model"), 80),
            (Kind::Local, _) => "local answer".into(),
        }];
        parts.extend(match self.answer.stop {
            Stop::Complete => None,
            Stop::NeedsInput => Some("waits for your reply".into()),
            Stop::Cancelled => Some("cancelled".into()),
            Stop::Error => Some("failed".into()),
            _ => Some("stopped short".into()),
        });
        let standing = |citation: &Citation| mark(citation).unwrap_or(status_name(citation.status));
        let counts = ["verified", "repaired", "unverified", "changed", "gone"].map(|name| {
            let count = citations.iter().filter(|citation| standing(citation) == name).count();
            (count > 0).then(|| format!("{count} {name}"))
        });
        parts.push(match citations.is_empty() {
            true => "no citations".into(),
            false => counts.into_iter().flatten().collect::<Vec<_>>().join(", "),
        });
        if usage.requests > 0 {
            let plural = if usage.requests == 1 { "" } else { "s" };
            let tokens = usage.input_tokens.saturating_add(usage.output_tokens);
            parts.push(format!("{} request{plural}, {tokens} tokens", usage.requests));
        }
        parts.push(format!("{:.1} s", self.answer.ms as f64 / 1000.0));
        parts.join(" · ")
    }

    /// The file in which a citation can be opened today.
    pub fn file(&self, citation: usize) -> Option<&Path> {
        let is_gone = self.answer.citations.get(citation)?.state == Some(State::Gone);
        self.files[citation].as_deref().filter(|_| !is_gone)
    }

    /// Whether a citation can be opened, in its file or in history.
    pub fn opens(&self, citation: usize) -> bool {
        let cited = &self.answer.citations[citation];
        self.file(citation).is_some() || (cited.is_checked() && cited.revision.is_some())
    }

    fn cites(&self, links: Links) -> Vec<Cite> {
        let cite = |(index, citation): (usize, &Citation)| {
            let classes = [Some(status_name(citation.status)), citation.state.map(state_name)];
            let classes = classes.into_iter().flatten().collect::<Vec<_>>().join(" ");
            let line = citation.span.start_line;
            Cite {
                index,
                label: citation.label(),
                mentions: citation.mentions.clone(),
                opens: self.opens(index),
                link: links.zip(self.file(index)).map(|(link, file)| link(file, line)),
                // The text marks an unverified citation already.
                mark: mark(citation).filter(|_| citation.is_checked()),
                title: citation.reason.clone().unwrap_or_else(|| classes.replace(' ', ", ")),
                classes,
            }
        };
        self.answer.citations.iter().enumerate().map(cite).collect()
    }

    /// Titles and addresses. Only the web's own schemes pass, spelled so that they end no link.
    fn web_links(&self) -> impl Iterator<Item = (String, String)> {
        self.answer.links.iter().filter_map(|WebLink { title, url }| {
            let url =
                url::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
            let escape = |c: char| match "()<>`\\ ".contains(c) {
                true => format!("%{:02X}", c as u32),
                false => c.to_string(),
            };
            let title = format!("{} ({})", one_line(title, 120), url.host_str()?);
            Some((title, url.as_str().chars().map(escape).collect()))
        })
    }
}

/// The word for a citation that can no longer be trusted.
pub(super) fn mark(citation: &Citation) -> Option<&'static str> {
    citation.state.filter(|state| matches!(state, State::Changed | State::Gone)).map(state_name)
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Verified => "verified",
        Status::Repaired => "repaired",
        Status::Unverified => "unverified",
    }
}

fn state_name(state: State) -> &'static str {
    match state {
        State::Current => "current",
        State::Moved => "moved",
        State::Changed => "changed",
        State::Gone => "gone",
    }
}
