//! Opens the dependency that a call names, or says which version the project pins.

use std::ops::ControlFlow;

use anyhow::{Result, anyhow};
use regex::Regex;

use super::tool::Context;
use crate::search::{FileMatches, LOCK_FILE_ENDINGS, Query, Search};
use crate::sourced::{Sourced, from_file, from_no_file, sourced};
use crate::text::one_line;
use crate::workspace::Listing;
use crate::workspace::dependencies::Package;

const MANIFESTS: &str =
    "{package.json,pyproject.toml,setup.cfg,setup.py,*requirements*.txt,*.csproj,*.props}";
const MAX_FILES: usize = 3;
const MAX_DECLARATION_CHARS: usize = 120;

pub fn open(name: &str, context: &Context) -> Result<(Package, Listing)> {
    context.view.package_files(name).map_err(|error| {
        // Lock files come first, since a manifest may give only a range.
        let locks = format!("{{*{},npm-shrinkwrap.json}}", LOCK_FILE_ENDINGS.join(",*"));
        let mut found = [locks.as_str(), MANIFESTS]
            .into_iter()
            .flat_map(|glob| declared(name.trim(), glob, context));
        match found.find(|it| !it.is_empty()) {
            Some(pins) => {
                anyhow!(sourced!(
                    "{}. The project asks for: {}",
                    from_no_file(format!("{error:#}")),
                    pins
                ))
            }
            None => error,
        }
    })
}

/// Where some files give a package's name and then its version, on one line or two.
fn declared(name: &str, glob: &str, context: &Context) -> Result<Sourced> {
    let escaped = regex::escape(name);
    let start = r#"(?im)(?:^\s*/?|["']|node_modules/)"#;
    let on_next_line = r#"[^\n]*\n\s*"?version"?\s*[:=]?\s*"=*"#;
    let on_same_line = r#"@|(?:\[[\w,]+\])?\s*[=~>]=\s*|"\s+Version="|": "[~^]?"#;
    let version = format!(r#"(?:["@]{on_next_line}|{on_same_line})\d[\w.+-]*"#);
    let declaration = Regex::new(&format!("{start}(?<pin>{escaped}{version})"))?;

    let globs = vec![glob.to_owned()];
    let query =
        Query { pattern: name.into(), literal: true, ignore_case: true, globs, ..Query::default() };
    let mut pins = Vec::new();
    context.index.search(&context.view, &Search::new(&query)?, &context.cancel, |found| {
        let FileMatches { document, .. } = &found;
        // An exact version says more than the ranges that other packages ask for.
        let all = declaration.captures_iter(document.text()).filter_map(|it| it.name("pin"));
        if let Some(pin) =
            all.min_by_key(|it| it.as_str().contains("\": \"") && !it.as_str().contains('\n'))
        {
            let text = one_line(&pin.as_str().replace('"', ""), MAX_DECLARATION_CHARS);
            pins.push(from_file(document, format!("{text} (in {})", document.path)));
        }
        if pins.len() < MAX_FILES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(Sourced::join(pins, "; "))
}
