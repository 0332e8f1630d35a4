//! Judges a mention against what the model was shown: verified, repaired or unverified.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use tokio_util::sync::CancellationToken;

use super::ledger::Ledger;
use super::mention::Mention;
use super::namesakes;
use super::shown_file::ShownFile;
use crate::answer::{Citation, Span};
use crate::git::Repo;
use crate::workspace::{Document, View};

/// Checks one mention. `claim`, `mentions` and `anchor` are left empty.
pub fn verify(mention: &Mention, ledger: &Ledger, view: &View) -> Citation {
    Verifier::new(ledger, view).verify(mention, "")
}

/// A citation of lines that askbase itself has just read.
pub fn cite(document: &Document, first: u32, last: u32) -> Citation {
    checked(Span::new(&document.path, first, last), document.revision.clone(), None)
}

pub(super) fn unverified(mention: &Mention, reason: String) -> Citation {
    Citation::unverified(mention.span(), mention.revision.clone(), reason)
}

#[expect(clippy::disallowed_methods, reason = "this is the checker")]
fn checked(span: Span, revision: Option<String>, repair: Option<String>) -> Citation {
    Citation::checked(span, revision, repair)
}

/// A path, and a revision as it was written.
type PathAtRevision = (String, Option<String>);

/// Checks many mentions, and prepares each file once for all of them.
pub(super) struct Verifier<'a> {
    ledger: &'a Ledger,
    view: &'a View,
    files: HashMap<PathAtRevision, Result<Rc<ShownFile<'a>>, String>>,
}

impl<'a> Verifier<'a> {
    pub fn new(ledger: &'a Ledger, view: &'a View) -> Self {
        Self { ledger, view, files: HashMap::new() }
    }

    /// `before` is the text that leads up to the mention.
    pub fn verify(&mut self, mention: &Mention, before: &str) -> Citation {
        self.place(mention, before).unwrap_or_else(|reason| unverified(mention, reason))
    }

    /// A checked citation's lines, as the model was shown them.
    pub fn lines_of(&mut self, citation: &Citation) -> Option<String> {
        let Span { path, start_line, end_line } = &citation.span;
        let file =
            citation.is_checked().then(|| self.version(path, citation.revision.as_deref()))?;
        Some(file.ok()?.lines(*start_line, *end_line))
    }

    /// The quotes that a mention fails for, if it would pass with none.
    pub fn false_quotes<'m>(&mut self, mention: &'m Mention) -> Vec<&'m str> {
        let mut passes = |quotes: Vec<String>| {
            self.place(&Mention { quotes, is_movable: false, ..mention.clone() }, "").is_ok()
        };
        if mention.quotes.is_empty() || !passes(Vec::new()) {
            return Vec::new();
        }
        mention.quotes.iter().filter(|&it| !passes(vec![it.clone()])).map(String::as_str).collect()
    }

    fn place(&mut self, mention: &Mention, before: &str) -> Result<Citation, String> {
        let path = self.meant_path(mention, before)?;
        let file = self.file(&path, mention)?;
        let (first, last) = file.place(mention)?;

        let is_repaired = (first, last) != mention.lines();
        let repair = is_repaired.then(|| format!("the model wrote {}", mention.span()));
        Ok(checked(Span::new(path, first, last), file.revision.clone(), repair))
    }

    /// The shown file that a mention means.
    fn meant_path(&self, mention: &Mention, before: &str) -> Result<String, String> {
        let ledger = self.ledger;
        let written = mention.path.trim_start_matches("./");
        let place = self.view.locate(written).ok();
        let spellings = [Some(written), place.as_ref().map(|place| place.path.as_str())];
        if let Some(path) =
            spellings.into_iter().flatten().find(|path| !ledger.seen(path).is_empty())
        {
            return Ok(path.to_owned());
        }

        match &namesakes::candidates(mention, before, ledger)[..] {
            [path] => Ok((*path).to_owned()),
            [] if self.view.has_file(written) => Err("that file was not read".into()),
            [] => Err("no such file was read".into()),
            several => Err(format!("the path fits {}", several.join(" and "))),
        }
    }

    /// The version of a file that a mention means. One that names none means the version that the
    /// run reads, unless its lines fit another that was shown, and do not fit that one.
    fn file(&mut self, path: &str, mention: &Mention) -> Result<Rc<ShownFile<'a>>, String> {
        if let Some(revision) = &mention.revision {
            return self.version(path, Some(revision));
        }

        let tree = self.view.locate(path).ok().and_then(|place| self.view.tree_of(&place));
        let own_commit = tree.map(|tree| tree.revision.commit.as_str());
        let own = self.version(path, own_commit);
        let fits = |file: &Rc<ShownFile>| {
            file.place(mention) == Ok(mention.lines())
                || mention.quotes.is_empty() && file.was_shown(mention.start_line)
        };
        if own.as_ref().is_ok_and(fits) {
            return own;
        }

        let shown = self.ledger.seen(path).iter().map(|seen| seen.revision.as_deref());
        let others: BTreeSet<_> = shown.filter(|commit| *commit != own_commit).collect();
        let others: Vec<_> = others.into_iter().flat_map(|it| self.version(path, it)).collect();
        match (&others.iter().filter(|file| fits(file)).collect::<Vec<_>>()[..], &others[..]) {
            ([only], _) => Ok(Rc::clone(only)),
            ([], [only]) if own.is_err() => Ok(only.clone()),
            ([], _) => own,
            _ => Err("those lines were read in several versions: write path@revision:line".into()),
        }
    }

    fn version(&mut self, path: &str, revision: Option<&str>) -> Result<Rc<ShownFile<'a>>, String> {
        let (ledger, view) = (self.ledger, self.view);
        let prepare = || {
            let commit = revision.map(|it| commit_id(it, path, ledger, view));
            ShownFile::new(path, commit.transpose()?.as_deref(), ledger, view).map(Rc::new)
        };
        let key = (path.to_owned(), revision.map(str::to_owned));
        self.files.entry(key).or_insert_with(prepare).clone()
    }
}

/// The ledger knows commits by their ids, so git is asked about any other name.
fn commit_id(revision: &str, path: &str, ledger: &Ledger, view: &View) -> Result<String, String> {
    const MIN_ID_DIGITS: usize = 7;
    if revision.len() >= MIN_ID_DIGITS
        && ledger.has_commit(revision)
        && revision.chars().all(|c| c.is_ascii_hexdigit())
    {
        return Ok(revision.to_owned());
    }

    let tree = view.locate(path).ok().and_then(|place| view.tree_of(&place));
    if let Some(tree) = tree.filter(|it| it.revision.name == revision) {
        return Ok(tree.revision.commit.clone());
    }

    let repo = Repo::open(view, Some(path), CancellationToken::new()).ok();
    let commit = repo.and_then(|repo| repo.resolve(revision).ok());
    commit.map(|commit| commit.id).ok_or_else(|| format!("there is no revision {revision}"))
}
