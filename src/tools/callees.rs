//! The definitions that a function calls.
//!
//! Names are all there is to go by, so a call resolves only if one definition is tied to it.

use std::sync::Arc;

use rayon::prelude::*;

use super::tool::Context;
use crate::search::outline::{Definition, Kind, calls};
use crate::search::{OWN_RECEIVERS, Role, is_distinctive, receiver, role};
use crate::text::{pattern, word_starts};
use crate::workspace::Document;

const MAX_CALLS: usize = 20;

pub struct Callee {
    pub document: Arc<Document>,
    pub definition: Definition,
    /// More than its name ties it to the call.
    pub is_sure: bool,
    /// The call is not a statement of its own.
    pub is_result_used: bool,
}

/// Those in the function's own file come first.
pub fn of(document: &Arc<Document>, caller: &Definition, context: &Context) -> Vec<Callee> {
    let mut names = calls(document, caller);
    names.truncate(MAX_CALLS);

    let resolve = |name: &String| resolve(name, document, caller, context);
    let mut callees: Vec<_> = names.par_iter().filter_map(resolve).collect();
    callees.sort_by_key(|it| it.document.path != document.path);
    callees
}

fn resolve(
    name: &str,
    document: &Arc<Document>,
    caller: &Definition,
    context: &Context,
) -> Option<Callee> {
    let body = &document.text()[document.byte_range(caller.name_line, caller.end_line)];
    let is_call = |at: &usize| body[at + name.len()..].starts_with('(');
    let at = word_starts(body, name).find(is_call).or_else(|| word_starts(body, name).next())?;
    let receiver = receiver(&body[..at]);
    pattern!(STATEMENT, r"(?:^|[\n{;])\s*(?:await )?(?:[\w$@]+(?:\??\.|::|->))*$");
    let is_result_used = !STATEMENT.is_match(&body[..at]);

    if receiver.is_none_or(|it| OWN_RECEIVERS.contains(&it)) {
        let outline = context.index.outline(document);
        let here = outline.named(name);
        let owned_by = |owner| here.iter().find(|it| it.owner() == owner);
        if let Some(&own) = owned_by(caller.owner()).or_else(|| owned_by(None)) {
            return Some(Callee {
                document: document.clone(),
                definition: own.clone(),
                is_sure: true,
                is_result_used,
            });
        }
    }

    // A dependency cannot be calling the workspace's definitions.
    if context.view.locate(&document.path).ok()?.read_only {
        return None;
    }
    let mut found = context.index.definitions(&context.view, name, &context.cancel).ok()?;
    found.retain(|(other, it)| {
        role(&other.path) == Role::Source && !matches!(it.kind, Kind::Field | Kind::Key)
    });

    if !is_distinctive(name) || found.len() > 1 {
        found.retain(|(other, it)| is_tied(receiver, document, other, it));
    }
    let (other, definition) = found.pop().filter(|_| found.is_empty())?;
    let is_own = receiver.is_some_and(|it| OWN_RECEIVERS.contains(&it));
    let is_sure = is_own || is_tied(receiver, document, &other, &definition);
    Some(Callee { document: other, definition, is_sure, is_result_used })
}

/// Whether the receiver is named after the definition's owner or module. For a bare call, whether
/// the definition is a free one that the caller's file can reach.
fn is_tied(receiver: Option<&str>, caller: &Document, file: &Document, it: &Definition) -> bool {
    let (folder, name) = file.path.rsplit_once('/').unwrap_or(("", &file.path));
    let module = name.split('.').next().unwrap_or(name);
    let plain = |name: &str| name.replace('_', "").to_lowercase();

    match receiver {
        Some(receiver) => plain(receiver) == plain(it.owner().unwrap_or(module)),
        None => {
            let is_beside = caller.path.rsplit_once('/').map_or("", |it| it.0) == folder
                && caller.path.rsplit('.').next() == name.rsplit('.').next();
            let is_imported = word_starts(caller.text(), module).next().is_some();
            it.owner().is_none() && (is_beside || is_imported)
        }
    }
}
