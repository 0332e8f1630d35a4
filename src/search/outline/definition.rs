//! What an outline holds, and finding a definition in it by line or by name.

use crate::language::Kind;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// In source order, so a parent comes before its members.
    pub definitions: Vec<Definition>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    /// The name after those of its owners, joined by dots in every language: `Query.add_q`.
    pub qualified: String,
    pub kind: Kind,
    /// The first line of its leading comments, decorators and attributes.
    pub start_line: u32,
    pub name_line: u32,
    pub end_line: u32,
    /// The index in the outline of the definition that holds this one.
    pub parent: Option<usize>,
}

impl Outline {
    /// The innermost definition that holds `line`. A one-line field or key gives way to its owner.
    pub fn enclosing(&self, line: u32) -> Option<&Definition> {
        self.definitions.iter().rev().find(|it| {
            (it.start_line..=it.end_line).contains(&line)
                && (!matches!(it.kind, Kind::Field | Kind::Key) || it.name_line < it.end_line)
        })
    }

    /// The definitions of `symbol`, which may be bare (`add_q`) or qualified in any language's way
    /// (`Query.add_q`, `sql::Query::add_q`, `Query#add_q`). An `impl` block defines no name.
    /// A key is found by the end of its path: `port` or `server.port` for `app.server.port`.
    pub fn named(&self, symbol: &str) -> Vec<&Definition> {
        let symbol = without_call(symbol);
        let wanted: Vec<&str> = segments(symbol).collect();
        let is_named = |it: &&Definition| match it.kind {
            Kind::Impl => false,
            Kind::Key => (it.qualified.strip_suffix(symbol))
                .is_some_and(|above| above.is_empty() || above.ends_with('.')),
            _ => it.name == symbol || it.answers_to(&wanted),
        };
        self.definitions.iter().filter(is_named).collect()
    }
}

impl Definition {
    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Function | Kind::Method)
    }

    pub fn line_count(&self) -> u32 {
        self.end_line - self.start_line + 1
    }

    /// The name of its nearest owner: `Query` for `Query.add_q`.
    pub fn owner(&self) -> Option<&str> {
        self.qualified.rsplit('.').nth(1)
    }

    /// Its name after its nearest owner's, unless the name of its file says the same.
    pub fn short_name(&self, path: &str) -> String {
        let stem = path.rsplit('/').next().and_then(|name| name.split('.').next());
        match self.owner().filter(|owner| Some(*owner) != stem) {
            Some(owner) if self.kind != Kind::Heading => format!("{owner}.{}", self.name),
            _ => self.name.clone(),
        }
    }

    fn answers_to(&self, wanted: &[&str]) -> bool {
        let Some((name, owners)) = wanted.split_last() else { return false };
        let mut actual = self.qualified.rsplit('.').skip(1);
        *name == self.name
            && owners.iter().rev().all(|owner| match actual.next() {
                // A Lua module calls itself `M`, and others call it by its file's name.
                Some("M") => true,
                // People name a class by its instance: `query.add_q`.
                Some(actual) => actual.eq_ignore_ascii_case(owner),
                // What is left over can be the file's module, but not a class.
                None => !owner.starts_with(char::is_uppercase),
            })
    }
}

/// A symbol without the `()` of a call, or an Elixir arity such as `/2`.
pub fn without_call(symbol: &str) -> &str {
    let symbol = symbol.trim().trim_end_matches("()");
    let is_arity = |(_, arity): &(_, &str)| arity.parse::<u8>().is_ok();
    symbol.rsplit_once('/').filter(is_arity).map_or(symbol, |(name, _)| name)
}

/// The names in a qualified name.
pub fn segments(symbol: &str) -> impl Iterator<Item = &str> {
    symbol
        .split(['.', ':', '#', '\\'])
        .flat_map(|part| part.split("->"))
        .filter(|part| !matches!(*part, "" | "prototype"))
}
