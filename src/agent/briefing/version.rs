//! The tags, branches and commits that a question's words name. Only git can tell which do.

use anyhow::Result;
use regex::Regex;

use crate::git::{RefKind, Repo};
use crate::sourced::{Sourced, from_no_file};
use crate::text::pattern;
use crate::tools::{Context, TODAY, Version};

/// Each takes a share of the briefing, and may need an index built.
const MAX_VERSIONS: usize = 2;
const MAX_WORDS_TRIED: usize = 200;
const LABEL: &str = "(?i:branch|tag|commit|version|release)";

pattern!(WORD, r"(?-u)@?\w(?:[\w./+@-]*\w)?");
pattern!(COMMIT_ID, "^[0-9a-f]{7,64}$");
// Unlike `2.5` or `oauth2`, such a name is no word to search the code for.
pattern!(MERE_NAME, r"^(?:v[0-9]+|[0-9a-f]{7,})$|^v[0-9]+\.|[0-9][.-][0-9]+[.-]|[0-9]\.x$|/[0-9]");
// The user must hear if git lacks one of these.
pattern!(
    SURELY_A_VERSION,
    r"^(?:v[0-9]+(?:\.[0-9]+)+|[0-9]+\.[0-9]+\.[0-9]+|(?:feat|feature|fix|origin|release)/.+)$"
);

#[derive(Clone, Default)]
pub struct NamedVersions {
    /// In the question's order, each with its word.
    pub found: Vec<(String, Version)>,
    /// A sentence on each that cannot be read.
    pub gaps: Vec<Sourced>,
}

impl NamedVersions {
    pub fn of(typed: &str, context: &Context) -> Self {
        let Context { versions, cancel, .. } = context;
        let today = &versions.today.view;
        let repos = today.roots().iter().flat_map(|root| Repo::of_root(today, root, cancel));
        let repos: Vec<_> = repos.collect();
        let words: Vec<_> =
            WORD.find_iter(typed).take(MAX_WORDS_TRIED).map(|it| it.as_str()).collect();

        let mut named = Self::default();
        for (at, &word) in words.iter().enumerate() {
            if named.found.iter().any(|(known, _)| known == word) {
                continue;
            }
            let before = words[..at].last().map_or(String::new(), |it| it.to_lowercase());
            let is_branch = before == "branch" || words.get(at + 1) == Some(&"branch");
            let is_unusual =
                !word.chars().all(char::is_alphabetic) && today.kind_of(word).is_none();
            let is_expected = (is_branch || before == "in" || before == "since")
                && SURELY_A_VERSION.is_match(word);

            let name = repos.iter().find_map(|repo| name_in(repo, word, is_branch || is_unusual));
            let Some(name) = name.or(is_expected.then(|| word.to_owned())) else { continue };
            match readable(&name, context) {
                Ok(version) => named.found.push((word.to_owned(), version)),
                Err(why) => named
                    .gaps
                    .push(from_no_file(format!("This is not the code of {word}: {why:#}."))),
            }
            if named.found.len().max(named.gaps.len()) == MAX_VERSIONS {
                break;
            }
        }
        named
    }

    pub fn other_than(&self, context: &Context) -> Vec<&Version> {
        let own = context.view.revision().map(|it| it.commit.as_str());
        let mut others: Vec<_> = self.found.iter().map(|(_, version)| version).collect();
        others.retain(|it| commit(it) != own);
        others.dedup_by(|a, b| commit(a) == commit(b));
        others
    }

    /// A text without the words that name these. Unless `all` must go, those stay that code may hold.
    pub fn unnamed_in(&self, text: &str, all: bool) -> String {
        let words =
            self.found.iter().map(|(word, _)| word).filter(|it| all || MERE_NAME.is_match(it));
        words.fold(text.to_owned(), |text, word| {
            let word = regex::escape(word);
            let phrase = format!(r"(?-u)(?:\b{LABEL} )?`?\b{word}\b`?(?: {LABEL}\b)?");
            Regex::new(&phrase).map_or(text.clone(), |it| it.replace_all(&text, "").into_owned())
        })
    }
}

pub fn version_title(context: &Context) -> String {
    context.view.revision().map_or("today's files".into(), ToString::to_string)
}

/// None for today's files.
pub fn commit(version: &Version) -> Option<&str> {
    version.view.revision().map(|it| it.commit.as_str())
}

fn readable(name: &str, context: &Context) -> Result<Version> {
    let version = context.versions.named(name, &context.cancel)?;
    version.view.listing()?;
    Ok(version)
}

/// What a repository calls the version that a word names.
fn name_in(repo: &Repo, word: &str, may_be_branch: bool) -> Option<String> {
    if COMMIT_ID.is_match(word) && word.contains(char::is_numeric) {
        return repo.resolve(word).ok().map(|commit| commit.id);
    }

    let first_of_series = || repo.reference(&format!("{word}.0")).filter(|_| word.starts_with('v'));
    match repo.reference(word).or_else(first_of_series)? {
        // "3" is a count far more often than it is `v3`.
        (name, _) if name != word && word.parse::<u32>().is_ok() => None,
        (name, RefKind::Tag) => Some(name),
        (name, RefKind::Branch) => may_be_branch.then_some(name),
        (_, RefKind::CurrentBranch) => may_be_branch.then(|| TODAY.to_owned()),
    }
}
