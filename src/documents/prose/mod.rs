//! Reads documents as they are really written, by turning each into plain Markdown.
//!
//! Invariant: every byte of prose keeps its offset, so what is found here can be mended there.

mod nested;
mod rst;
mod sheet;

use std::borrow::Cow;

use sheet::Sheet;

use super::folder::{Format, format_of};
use crate::text::pattern;

pub fn as_markdown<'a>(path: &str, text: &'a str) -> Cow<'a, str> {
    let mut sheet = Sheet { text, bytes: Cow::Borrowed(text.as_bytes()) };
    match format_of(path) {
        Some(format @ (Format::Markdown | Format::Mdx)) => {
            nested::unnest(&mut sheet, format == Format::Mdx)
        }
        Some(Format::Rst) => rst::convert(&mut sheet),
        Some(Format::Rdoc) => convert_rdoc(&mut sheet),
        None => {}
    }
    match sheet.bytes {
        Cow::Borrowed(_) => text.into(),
        Cow::Owned(bytes) => String::from_utf8(bytes).map_or(text.into(), Cow::Owned),
    }
}

/// RDoc has `+code+` and `<tt>code</tt>`, and takes a bare `Outer::Inner` for code too.
fn convert_rdoc(sheet: &mut Sheet) {
    pattern!(
        CODE,
        r"\B\+([\w.:/-]+)\+\B|<(?:tt|code)>([^<\n]+)</(?:tt|code)>| ([A-Z]\w*(?:::\w+)+)[ ,.]"
    );
    for found in CODE.captures_iter(sheet.text) {
        let Some(code) = found.iter().skip(1).flatten().next() else { continue };
        let whole = found.get_match();
        sheet.blank(whole.start()..code.start());
        sheet.blank(code.end()..whole.end());
        // A list's marker needs the space after it, so it gives way too.
        if sheet.text[..whole.start()].ends_with(['*', '-']) {
            sheet.blank(whole.start() - 1..whole.start());
        }
        sheet.put(code.start() - 1, "`");
        sheet.put(code.end(), "`");
    }
}
