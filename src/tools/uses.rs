//! The lines that use a symbol, chosen and grouped for reading.

use anyhow::Result;

use super::page::Page;
use super::pieces::Piece;
use super::tool::Context;
use crate::search::outline::{Kind, Syntax};
use crate::search::{DefinitionInFile, Role, Sought, Use, Uses};
use crate::sourced::sourced;
use crate::text::pattern;
use crate::workspace::Skipped;

const MAX_LINES: usize = 50;
const MAX_MISSED_CALLS: usize = 12;
/// More lines of documents than this are only counted.
const MAX_LINES_OF_DOCUMENTS: usize = 5;

pub struct UsesOfSymbol {
    pub name: String,
    /// It was sought in any spelling.
    is_setting: bool,
    pub uses: Uses,
    pub skipped: Skipped,
}

/// Some lines, under a title that says how many of their kind there are.
pub type Group = (String, Vec<Piece>);

impl UsesOfSymbol {
    pub fn find(symbol: &str, defined: &[DefinitionInFile], context: &Context) -> Result<Self> {
        let name = symbol.rsplit(['.', ':', '#']).next().unwrap_or(symbol);
        let is_data = |(_, it): &DefinitionInFile| {
            it.kind == Kind::Key
                || name == symbol && matches!(it.kind, Kind::Constant | Kind::Field)
        };
        let sought = Sought::new(name, defined.to_vec());
        let sought = if defined.iter().all(is_data) { sought.in_any_spelling() } else { sought };
        let is_setting = sought.is_in_any_spelling();

        let (mut uses, skipped) = context.index.uses(&context.view, &[sought], &context.cancel)?;
        Ok(Self { name: name.to_owned(), is_setting, uses: uses.remove(0), skipped })
    }

    /// Calls first, then other uses, then what only has the name. Also an account of the other lines.
    pub fn groups(&self) -> (Vec<Group>, Option<String>) {
        let name = &self.name;
        let titles = [
            format!("Calls of {name}"),
            format!(
                "{} of {name}",
                if self.is_setting { "Uses, in any spelling," } else { "Other uses" }
            ),
            format!("Matched only by the name {name}, which may be another's"),
            "In documents".to_owned(),
        ];
        let documents = self.uses.lines.iter().filter(|it| it.mention.syntax == Syntax::Unparsed);
        let lists_documents = documents.count() <= MAX_LINES_OF_DOCUMENTS;
        self.choose(&titles, |it| match it.mention.syntax {
            Syntax::Call if it.fits => Some(0),
            _ if it.fits || self.is_setting && it.is_code() => Some(1),
            _ if it.is_code() => Some(2),
            Syntax::Unparsed if lists_documents => Some(3),
            _ => None,
        })
    }

    /// The lines of tests that name it.
    pub fn tests(&self) -> Vec<Group> {
        let name = &self.name;
        let titles = [
            format!("Tests that name {name}"),
            format!("Tests that hold {name} as text, or as another's name"),
        ];
        let group = |it: &Use| {
            (it.role == Role::Test && it.mention.syntax != Syntax::Comment)
                .then_some(usize::from(!it.fits))
        };
        self.choose(&titles, group).0
    }

    /// If not even the first kind of file fits, each definition gets one line of a group, so that none can fill the list.
    fn choose(
        &self,
        titles: &[String],
        group: impl Fn(&Use) -> Option<usize>,
    ) -> (Vec<Group>, Option<String>) {
        let all: Vec<_> = self.uses.lines.iter().filter_map(|it| Some((group(it)?, it))).collect();
        let mut chosen = all.clone();
        if all.get(MAX_LINES).is_some_and(|(_, it)| it.role == all[0].1.role) {
            chosen.dedup_by_key(|(group, it)| (*group, it.document.path.clone(), it.title()));
        }
        chosen.truncate(MAX_LINES);

        let is_whole = self.uses.unread == 0 && self.skipped.caveat().is_none();
        let of_group = |(at, title): (usize, &String)| {
            let total = all.iter().filter(|it| it.0 == at).count();
            let lines = chosen.iter().filter(|it| it.0 == at);
            let lines = lines.map(|(_, it)| {
                Piece::new(&it.document, it.mention.line, it.mention.line, it.title())
            });
            let lines: Vec<_> = lines.collect();
            let count = match lines.len() < total {
                true => format!("{} of {total} lines, source first", lines.len()),
                false if is_whole => format!("all {total}"),
                false => format!("{total} in the files that were read"),
            };
            (!lines.is_empty()).then(|| (format!("{title} ({count})"), lines))
        };
        let account =
            self.uses.account(|it| chosen.iter().any(|(_, listed)| std::ptr::eq(*listed, it)));
        (titles.iter().enumerate().filter_map(of_group).collect(), account)
    }
}

/// After a search for a function's name, prints the calls in source that its result has not shown.
/// Strings and namesakes may have crowded them out, and no call spells `Owner.name`.
pub fn print_missed_calls(page: &mut Page, pattern: &str, context: &Context) -> Result<()> {
    pattern!(SYMBOL, r"(?-u)^\.?(\w+(?:(?:\.|::|#)\w+)*)\(?$");
    let Some(symbol) = SYMBOL.captures(pattern).and_then(|it| it.get(1)) else { return Ok(()) };
    let defined = context.index.definitions(&context.view, symbol.as_str(), &context.cancel)?;
    if !defined.iter().any(|(_, it)| it.is_function()) {
        return Ok(());
    }

    let UsesOfSymbol { mut uses, .. } = UsesOfSymbol::find(symbol.as_str(), &defined, context)?;
    uses.lines.retain(|it| {
        let is_call = it.fits && it.role == Role::Source && it.mention.syntax == Syntax::Call;
        is_call && !page.lines_shown(&it.document).contains(&it.mention.line)
    });
    let shown = &uses.lines[..uses.lines.len().min(MAX_MISSED_CALLS)];
    if !shown.is_empty() {
        page.say(sourced!(
            "More calls of it in source, by the syntax tree ({} of {}):",
            shown.len(),
            uses.lines.len()
        ));
    }
    shown.iter().all(|it| print(page, it, ""));
    Ok(())
}

/// Prints a use with its place, after a remark. False if it does not fit.
pub fn print(page: &mut Page, it: &Use, remark: &str) -> bool {
    let title = Some(it.title()).filter(|it| !it.is_empty()).map(|it| format!("in {it}: "));
    let prefix = format!("  {remark}{}{}:", title.unwrap_or_default(), it.document.label());
    page.brief(&it.document, it.mention.line, &prefix)
}
