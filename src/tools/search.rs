//! `search`: every line that holds a text.

mod globs;
mod report;
mod tally;
mod units;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Page, Tool, ToolOutput, packages};
use crate::search::{self, Coverage, Query, in_any_style};
use crate::sourced::from_no_file;
use tally::MatchTally;

/// Signs that are seldom meant literally.
const REGEX_SIGNS: [&str; 5] = ["|", ".*", ".+", "\\", "^"];

#[derive(Deserialize, JsonSchema)]
pub struct SearchTool {
    pattern: String,
    regex: Option<bool>,
    glob: Option<String>,
    package: Option<String>,
    revision: Option<String>,
}

impl Tool for SearchTool {
    const NAME: &str = "search";
    const DESCRIPTION: &str = "Lines that hold a text, in any case; aB also finds a_b.";

    fn run(self, context: &Context) -> Result<ToolOutput> {
        ensure!(!self.pattern.is_empty(), "The pattern is empty.");
        let context = &context.at(self.revision.as_deref())?;
        let literal = self.regex != Some(true);
        let listing = context.view.listing()?;
        let files = if self.package().is_some() { &[][..] } else { &listing.files };
        let globs = globs::meant(self.glob(), &context.view, files);
        let query = Query {
            pattern: self.pattern.clone(),
            literal,
            ignore_case: true,
            globs,
            ..Query::default()
        };
        let respelled = in_any_style(&self.pattern).filter(|_| literal);
        let respelled = respelled.map(|pattern| Query { pattern, literal: false, ..query.clone() });

        let mut page = context.page();
        let Some(coverage) =
            self.print(respelled.as_ref().unwrap_or(&query), &mut page, context)?
        else {
            return self.with_missed_calls(page, context);
        };

        // A model often forgets to say that its pattern is a regex.
        let mut read_as = "";
        if literal && REGEX_SIGNS.iter().any(|sign| self.pattern.contains(sign)) {
            let mut page = context.page();
            page.say("No line holds that text, so it was read as a regex.");
            match self.print(&Query { literal: false, ..query.clone() }, &mut page, context) {
                Ok(None) => return Ok(page.into()),
                Ok(Some(_)) => read_as = ", as text or as a regex",
                Err(_) => {}
            }
        }

        page.say(from_no_file(format!("No matches for {:?}{read_as}: {coverage}.", self.pattern)));
        if coverage.files == 0 && !query.globs.is_empty() {
            page.say("The glob fits no file.");
        }
        self.with_missed_calls(page, context)
    }
}

impl SearchTool {
    fn glob(&self) -> &str {
        self.glob.as_deref().unwrap_or_default()
    }

    fn package(&self) -> Option<&str> {
        self.package.as_deref().filter(|name| !name.is_empty())
    }

    fn with_missed_calls(&self, mut page: Page, context: &Context) -> Result<ToolOutput> {
        if self.glob().is_empty() && self.package().is_none() {
            super::uses::print_missed_calls(&mut page, &self.pattern, context)?;
        }
        Ok(page.into())
    }

    /// Prints the matches. If there are none, returns what was searched.
    fn print(&self, query: &Query, page: &mut Page, context: &Context) -> Result<Option<Coverage>> {
        let Context { view, cancel, .. } = context;
        let has_escaped_break = !query.literal && query.pattern.replace(r"^\n", "").contains(r"\n");
        let multiline = has_escaped_break || query.pattern.contains('\n');
        let search = search::Search::new(&Query { multiline, ..query.clone() })?;

        let mut tally = MatchTally::new(&search.pattern, globs::named_files(self.glob(), view));
        let coverage = match self.package() {
            Some(name) => {
                let (package, listing) = packages::open(name, context)?;
                page.say(from_no_file(format!("In {} {}:", package.name, package.version)));
                search.in_listing(view, &listing, cancel, |found| tally.add(found))?
            }
            None => context.index.search(view, &search, cancel, |found| tally.add(found))?,
        };

        if tally.lines == 0 {
            return Ok(Some(coverage));
        }
        report::write(page, &tally, context);
        if let Some(caveat) = coverage.skipped.caveat() {
            page.say_once(from_no_file(caveat), &context.in_window);
        }
        Ok(None)
    }
}
