//! An answer with today's lines, and the forms in which it is shown.

use std::ops::Range;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::sources::short_labels;
use crate::agent::NAME_A_MODEL;
use crate::answer::{Answer, AnswerKind, Citation, Span, State, WebLink};
use crate::citation::{Quoting, appended_quotes};
use crate::markdown::html;
use crate::markdown::rewrite::{self, literal};
use crate::markdown::sanitize::{Cite, sanitize};
use crate::text::{one_line, printable};

/// Makes the URL of a line of a file. `None` where links cannot be shown.
pub type Links = Option<fn(&Path, u32) -> String>;

/// How much of each citation the text spells out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Its whole path and its quote.
    Full,
    /// Its whole path, which an editor can follow where there is no link.
    Path,
    /// Its short label. A preview has the rest.
    Short,
}

/// An answer whose citations are kept at today's lines while the user edits.
#[derive(Clone, Debug)]
pub struct LiveAnswer {
    pub answer: Answer,
    /// Each citation's lines, if it is checked, of today, and under the file policy.
    pub cited: Vec<Option<TrackedLines>>,
    /// The lines that were asked about.
    pub asked: Option<TrackedLines>,
    /// Set if it was made of a note, and so has no thread and no run.
    pub note: Option<LiveNote>,
}

#[derive(Clone, Debug)]
pub struct LiveNote {
    pub summary: NoteSummary,
    pub file: PathBuf,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NoteSummary {
    pub path: String,
    pub title: String,
    /// How its citations stand, such as `12 steps · 2 changed`.
    pub state: String,
    /// How many of them have only moved, and can be mended with no model.
    pub moved: usize,
    /// How many have changed or are gone.
    pub stale: usize,
}

/// Lines of a file, and what finds them again after an edit.
#[derive(Clone, Debug, PartialEq)]
pub struct TrackedLines {
    pub file: PathBuf,
    /// Where they are now, or were last seen.
    pub span: Span,
    pub state: Option<State>,
    /// Where they were when they were cited.
    pub written: Span,
    pub anchor: Option<String>,
}

impl TrackedLines {
    pub fn holds(&self, file: &Path, line: u32) -> bool {
        let lines = self.span.start_line..=self.span.end_line;
        lines.contains(&line) && self.file == file && self.state != Some(State::Gone)
    }
}

/// Text that is still streaming, whose citations are not checked yet, as HTML.
pub fn streamed_html(text: &str) -> String {
    html::write(&sanitize(text, &[]), &[])
}

impl LiveAnswer {
    pub fn tracked_lines(&self) -> impl Iterator<Item = &TrackedLines> {
        self.cited.iter().flatten().chain(&self.asked)
    }

    /// Changes the cited lines, and their citations with them.
    pub fn update_citations(&mut self, mut update: impl FnMut(&mut TrackedLines)) {
        for (citation, lines) in self.answer.citations.iter_mut().zip(&mut self.cited) {
            let Some(lines) = lines else { continue };
            update(lines);
            citation.span.clone_from(&lines.span);
            citation.state = lines.state;
        }
    }

    pub fn markdown(&self, detail: Detail, links: Links) -> String {
        self.with_remarks(self.marked_prose(detail, links).0, links.is_some())
    }

    pub fn with_remarks(&self, prose: String, has_links: bool) -> String {
        let prose = Some(prose).filter(|prose| !prose.is_empty());
        prose.into_iter().chain(self.remarks(has_links)).collect::<Vec<_>>().join("\n\n")
    }

    /// The text without the reason for a stop, which is blanked so that no citation moves.
    pub(super) fn prose(&self) -> String {
        let mut text = self.answer.text.clone();
        if let Some(reason) = self.stop_reason()
            && let Some(start) = text.rfind(reason)
        {
            text.replace_range(start..start + reason.len(), &"\n".repeat(reason.len()));
        }
        text
    }

    /// A panel has its own way to choose a model.
    fn panel_prose(&self) -> String {
        self.prose().trim_end_matches(NAME_A_MODEL).to_owned()
    }

    fn stop_reason(&self) -> Option<&str> {
        self.answer.stop_reason.as_deref().filter(|reason| self.answer.text.contains(reason))
    }

    /// The Markdown of the text, and each citation's position with the bytes that show it.
    pub fn marked_prose(
        &self,
        detail: Detail,
        links: Links,
    ) -> (String, Vec<(usize, Range<usize>)>) {
        let (text, cites) = match detail {
            Detail::Short => (self.panel_prose(), self.panel_cites(links)),
            _ => (self.prose(), self.cites(detail, links)),
        };
        rewrite::write_marked(&sanitize(&text, &cites))
    }

    /// The blocks of Markdown that follow the text: why the run stopped, warnings, and pages from the web.
    pub(super) fn remarks(&self, has_links: bool) -> Vec<String> {
        let warning = |line: &String| format!("Warning: {}", literal(line));
        let reason = self.stop_reason().map(|reason| rewrite::write(&sanitize(reason, &[])));
        let mut blocks = Vec::from_iter(reason);
        blocks.extend(self.answer.warnings.iter().map(warning));

        let item = |(title, url): (String, String)| match has_links {
            true => format!("\n- [{}]({url})", literal(&title.replace(['[', ']'], ""))),
            false => format!("\n- {}: `{url}`", literal(&title)),
        };
        let web: String = self.web_links().map(item).collect();
        blocks.extend((!web.is_empty()).then(|| format!("From the web:\n{web}")));
        blocks
    }

    pub fn html(&self) -> String {
        let commits: Vec<_> = self.answer.checked_commits().collect();
        let mut page =
            html::write(&sanitize(&self.panel_prose(), &self.panel_cites(None)), &commits);
        if let Some(reason) = self.stop_reason() {
            page += &format!("<div class=\"remark\">{}</div>\n", streamed_html(reason));
        }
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

    pub fn summary(&self) -> String {
        self.note_footer().unwrap_or_else(|| one_line(&self.answer.summary(), usize::MAX))
    }

    pub fn footer(&self) -> String {
        self.note_footer().unwrap_or_else(|| one_line(&self.answer.footer(), usize::MAX))
    }

    fn note_footer(&self) -> Option<String> {
        let NoteSummary { state, path, .. } = &self.note.as_ref()?.summary;
        Some(one_line(&format!("{state} · {path}"), usize::MAX))
    }

    /// Why a checked citation cannot be relied on. The text itself marks an unverified one.
    pub fn stale_word(&self, position: usize) -> Option<&'static str> {
        let citation = &self.answer.citations[position];
        // A path is absolute if it lies under no open folder.
        let is_in_closed_folder = citation.anchor.is_some()
            && citation.state.is_none()
            && Path::new(&citation.span.path).is_absolute();
        citation.standing().stale_word().or(is_in_closed_folder.then_some("its folder is not open"))
    }

    /// The file in which a citation can be opened today.
    pub fn file(&self, citation: usize) -> Option<&Path> {
        let lines = self.cited.get(citation)?.as_ref()?;
        (lines.state != Some(State::Gone)).then_some(&lines.file)
    }

    /// Whether a citation can be opened, in its file or in history.
    pub fn opens(&self, citation: usize) -> bool {
        let cited = &self.answer.citations[citation];
        self.file(citation).is_some() || (cited.is_checked() && cited.revision.is_some())
    }

    /// One for each citation, with its short label.
    pub fn short_cites(&self, links: Links) -> Vec<Cite> {
        self.cites(Detail::Short, links)
    }

    /// What a panel or a terminal should [`sanitize`] the text with: [`Self::short_cites`], and after
    /// them one for each mention that stays as light as the model wrote it, `:20`.
    pub fn panel_cites(&self, links: Links) -> Vec<Cite> {
        let citations = &self.answer.citations;
        let mut mentions = Vec::new();
        for (index, citation) in citations.iter().enumerate() {
            let numbered = citation.mentions.iter().enumerate();
            mentions
                .extend(numbered.map(|(at, range)| (range, index, citation.light.contains(&at))));
        }
        mentions.sort_by_key(|(range, ..)| range.start);

        let mut cites = self.short_cites(links);
        let file = |index: usize| (&citations[index].span.path, &citations[index].revision);
        for (&(_, previous, _), &(range, index, is_light)) in
            mentions.iter().zip(mentions.iter().skip(1))
        {
            // The lines may have moved to another file since.
            if is_light && citations[index].is_sound() && file(index) == file(previous) {
                cites[index].mentions.retain(|it| it != range);
                let label = format!(":{}", citations[index].span.lines());
                let (mentions, left_out) = (vec![range.clone()], Vec::new());
                cites.push(Cite { label, mentions, left_out, ..cites[index].clone() });
            }
        }
        cites
    }

    fn cites(&self, detail: Detail, links: Links) -> Vec<Cite> {
        let Answer { text, citations, kind, model, .. } = &self.answer;
        let labels = match detail {
            Detail::Short => short_labels(&self.answer),
            _ => citations.iter().map(Citation::label).collect(),
        };
        let cite = |(index, label)| self.cite(index, label, links);
        let mut cites: Vec<_> = labels.into_iter().enumerate().map(cite).collect();

        // In a local answer the quoted lines are all that is said.
        if detail == Detail::Full || *kind == AnswerKind::Local {
            return cites;
        }
        for appended in appended_quotes(text, citations, Quoting::of(model.as_deref())) {
            cites[appended.quotes[0].0].left_out.push(appended.range);
            for (position, code) in appended.quotes {
                add_quote(&mut cites[position], &printable(&code));
            }
        }
        cites
    }

    fn cite(&self, index: usize, label: String, links: Links) -> Cite {
        let citation = &self.answer.citations[index];
        let (status, state) = (json!(citation.status()), json!(citation.state));
        let names: Vec<_> = status.as_str().into_iter().chain(state.as_str()).collect();
        let reason = citation.reason().map(|reason| format!(": {reason}")).unwrap_or_default();
        let line = citation.span.start_line;

        Cite {
            index,
            label,
            mentions: citation.mentions.clone(),
            opens: self.opens(index),
            link: links.zip(self.file(index)).map(|(link, file)| link(file, line)),
            stale_word: self.stale_word(index),
            title: format!("{} ({}{reason})", citation.label(), citation.standing().word()),
            classes: names.join(" "),
            ..Cite::default()
        }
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

fn add_quote(cite: &mut Cite, code: &str) {
    match &mut cite.quote {
        Some(quote) if quote.lines().any(|known| known == code) => return,
        Some(quote) => *quote += &format!("\n{code}"),
        None => cite.quote = Some(code.to_owned()),
    }
    cite.title += &format!("\n{code}");
}
