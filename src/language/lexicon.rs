//! How a language spells comments and strings, and the spellings that several share.

pub struct Lexicon {
    /// Longest first.
    pub line_comments: &'static [&'static str],
    pub block_comments: bool,
    /// A comment starts only after a space, as `$#` and `#{name}` are code.
    pub comments_stand_apart: bool,
    /// Longest opener first.
    pub strings: &'static [Quotes],
    /// Outside brackets, the start of a line and its depth carry meaning.
    pub indented: bool,
    pub regex_literals: bool,
    /// A line that starts with `#` is the preprocessor's, to which spaces matter.
    pub directives: bool,
    /// A `'` may begin a lifetime, and so need not be closed.
    pub lifetimes: bool,
}

pub struct Quotes {
    pub open: &'static str,
    pub close: &'static str,
    pub escapes: bool,
    pub multiline: bool,
    /// Equal for quotes that formatters swap for one another.
    pub kind: &'static str,
}

pub const fn short(quote: &'static str) -> Quotes {
    Quotes { open: quote, close: quote, escapes: true, multiline: false, kind: quote }
}

pub const fn long(quote: &'static str) -> Quotes {
    Quotes { multiline: true, ..short(quote) }
}

pub const fn raw(open: &'static str, close: &'static str) -> Quotes {
    Quotes { close, escapes: false, ..long(open) }
}

pub const C_STYLE: Lexicon = Lexicon {
    line_comments: &["///", "//!", "//"],
    block_comments: true,
    comments_stand_apart: false,
    strings: &[long("\"\"\""), long("'''"), short("\""), short("'")],
    indented: false,
    regex_literals: false,
    directives: false,
    lifetimes: false,
};
pub const HASH_STYLE: Lexicon = Lexicon { line_comments: &["#"], block_comments: false, ..C_STYLE };

// These are rough: they know no string of several lines.
pub const SCRIPT: Lexicon = Lexicon {
    strings: &[short("\""), Quotes { kind: "\"", ..short("'") }],
    comments_stand_apart: true,
    ..HASH_STYLE
};
pub const DASHED: Lexicon = Lexicon { line_comments: &["--"], ..SCRIPT };
pub const SLASHED: Lexicon = Lexicon { line_comments: &["//"], block_comments: true, ..SCRIPT };
