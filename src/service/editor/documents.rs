//! The latest check of each note and each open document. A check is made again only when a file
//! behind it has changed, and never waits for history: that is read apart, and handed in.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use crate::answer::{Span, State};
use crate::service::Service;
use crate::service::display::hover::NoteClaim;
use crate::service::documents::{
    CheckedCitation, CheckedDocument, DocumentPast, RenameCache, is_document,
};
use crate::workspace::{View, real_path};

/// Another program may have made a file that the user is about to cite by the end of its path.
const RENAMES_LIFETIME: Duration = Duration::from_secs(60);

/// What history has shown of some documents, by workspace path.
type Pasts = HashMap<String, Arc<DocumentPast>>;

#[derive(Default)]
pub struct DocumentChecks {
    /// By workspace path.
    checks: BTreeMap<String, Check>,
    /// Keeps a missing file from being sought through the tree at every check.
    renames: RenameCache,
    renames_since: Option<Instant>,
    pasts: Pasts,
}

struct Check {
    document: Arc<CheckedDocument>,
    file: PathBuf,
    /// The document's own file and those that it cites, which need not exist.
    inputs: HashSet<PathBuf>,
}

impl DocumentChecks {
    /// Checks those notes and `open` documents that are new here or rest on a `changed` file.
    pub fn update(
        &mut self,
        service: &Service,
        open: &[PathBuf],
        changed: &HashSet<PathBuf>,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let is_edited = |file: &PathBuf| changed.contains(file) && self.of_file(file).is_some();
        let is_old = self.renames_since.is_some_and(|since| since.elapsed() > RENAMES_LIFETIME);
        if is_old && open.iter().any(is_edited) {
            self.seek_missing_files_again();
        }
        self.renames_since.get_or_insert_with(Instant::now);

        let view = service.workspace.view();
        let open = open.iter().filter_map(|file| view.path_of(file));
        let mut wanted = BTreeSet::from_iter(service.note_paths()?);
        wanted.extend(open.filter(|path| is_document(path)));

        self.checks
            .retain(|path, check| wanted.contains(path) && check.inputs.is_disjoint(changed));
        let due: Vec<_> =
            wanted.into_iter().filter(|path| !self.checks.contains_key(path)).collect();
        for (path, document) in
            service.check_documents_again(&due, &self.pasts, &self.renames, cancel)?.documents
        {
            self.checks.extend(Check::new(&view, document).map(|check| (path, check)));
        }
        Ok(())
    }

    /// Reads the history of those files that are documents. It is slow, so it holds no check.
    pub fn read_history(
        service: &Service,
        files: &[PathBuf],
        cancel: &CancellationToken,
    ) -> Result<Pasts> {
        let paths: Vec<_> = files
            .iter()
            .filter_map(|file| service.path_of(file))
            .filter(|it| is_document(it))
            .collect();
        let report = service.check_documents(&paths, &RenameCache::default(), cancel)?;
        Ok(report.documents.into_iter().map(|(path, document)| (path, document.past)).collect())
    }

    /// Takes in what history has shown, and tells whether any check is due again for it.
    pub fn learn(&mut self, pasts: Pasts) -> bool {
        let count = self.checks.len();
        let has_lessons = |path: &String| {
            [&self.pasts, &pasts].iter().any(|it| it.get(path).is_some_and(|it| it.has_lessons()))
        };
        self.checks.retain(|path, _| !has_lessons(path));
        self.pasts = pasts;
        self.checks.len() < count
    }

    /// For when a file has come or gone, and so may have been renamed.
    pub fn seek_missing_files_again(&mut self) {
        (self.renames, self.renames_since) = Default::default();
        self.checks.retain(|_, check| check.document.faults().is_empty());
    }

    /// The files that any check rests on.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.checks.values().flat_map(|check| &check.inputs)
    }

    /// The other files that an open document's check rests on.
    pub fn cited_by(&self, file: &Path) -> impl Iterator<Item = &PathBuf> {
        let check = self.checks.values().find(|check| check.file == file);
        check.into_iter().flat_map(|check| check.inputs.iter().filter(|it| **it != check.file))
    }

    pub fn of_file(&self, file: &Path) -> Option<Arc<CheckedDocument>> {
        self.checks.values().find(|check| check.file == file).map(|check| check.document.clone())
    }

    /// What notes say of the lines of a file.
    pub fn claims_on(&self, service: &Service, file: &Path) -> Vec<NoteClaim> {
        let path = service.path_of(file).unwrap_or_default();
        let is_here = |it: &&CheckedCitation| {
            it.span.path == path && it.state != State::Gone && it.revision.is_none()
        };

        let mut claims = Vec::new();
        for check in self.checks.values().filter(|check| check.inputs.contains(file)) {
            let note = &check.document;
            if !service.is_note(&note.path) {
                continue;
            }
            claims.extend(note.citations.iter().filter(is_here).map(|citation| NoteClaim {
                span: citation.span.clone(),
                written: citation.written.clone(),
                is_stale: citation.state == State::Changed,
                sentence: citation.claim.clone(),
                title: note.title.clone(),
                source: Span::new(&note.path, citation.line, citation.line),
                source_file: check.file.clone(),
            }));
        }
        claims
    }
}

impl Check {
    fn new(view: &View, document: CheckedDocument) -> Option<Self> {
        let file_at = |path: &String| real_path(&view.disk_path(path)?);
        let cited = document.citations.iter().flat_map(|it| [&it.written.path, &it.span.path]);
        let defining = document.names.iter().map(|it| &it.path);
        let paths: HashSet<_> =
            cited.chain(defining).chain(&document.whole_paths).chain([&document.path]).collect();
        let inputs = paths.into_iter().filter_map(file_at).collect();
        Some(Self { file: file_at(&document.path)?, inputs, document: Arc::new(document) })
    }
}
