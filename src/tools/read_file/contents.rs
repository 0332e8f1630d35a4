//! An outline as the model reads it.

use crate::search::outline::Definition;
use crate::tools::Page;
use crate::workspace::Document;

/// Names and lines, with members after their container. If all do not fit, members go first.
pub fn print<'a>(
    page: &mut Page,
    document: &Document,
    definitions: impl Iterator<Item = &'a Definition> + Clone,
) {
    let outermost = definitions.clone().next().map(|first| first.parent);
    let list = |members: bool| {
        let mut text = String::new();
        for definition in definitions.clone() {
            let Definition { name, name_line, end_line, kind, .. } = definition;
            if Some(definition.parent) == outermost {
                text += &format!("\n{kind} {name} {name_line}-{end_line}");
            } else if members {
                text += &format!(", .{name} {name_line}");
            }
        }
        text
    };

    let text =
        Some(list(true)).filter(|text| text.len() < page.room()).unwrap_or_else(|| list(false));
    if !text.is_empty() {
        page.about(document, format!("Outline (read one with `symbol`):{text}"));
    }
}
