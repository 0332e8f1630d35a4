//! Writes a change for a person to read.

use super::story;
use crate::agent::compose::{self, paragraph};
use crate::citation::Checked;
use crate::markdown::{fenced, literal_but_code};
use crate::sourced::{Sourced, from_file, from_no_file, sourced};
use crate::text::{clip, printable};
use crate::tools::git_history::change::{Patch, PatchLine, Row};

const MAX_LINE_BYTES: usize = 200;

pub fn add(answer: &mut Checked, rows: &[Row]) {
    let mut is_in_list = false;
    for row in rows {
        match row {
            Row::Title(title) => paragraph(answer, sourced!("**{}**", *title)),
            Row::Say(text) | Row::Naming(text, _) | Row::LeftOut(text) => {
                paragraph(answer, escaped(text))
            }
            Row::Item(text) => compose::add(answer, sourced!("\n- {}", escaped(text))),
            Row::Commit { commit, note, .. } => {
                compose::add(
                    answer,
                    story::item(commit, note.as_deref().map(literal_but_code).map(from_no_file)),
                );
                story::reason(commit)
                    .into_iter()
                    .for_each(|it| compose::add(answer, from_no_file(format!("\n  {it}"))));
            }
            Row::File(_) => continue,
            Row::Edit { document, place, what, patch } => {
                let hunks = patch.iter().flat_map(|(it, _)| &it.diff.hunks);
                let first = hunks
                    .map(|it| it.new.start.clamp(1, document.line_count().max(1)))
                    .next()
                    .unwrap_or(1);
                let (name, lines) = place.clone().unwrap_or((String::new(), first..first + 1));

                compose::add(answer, if is_in_list { "" } else { "\n" });
                compose::lead(answer, document, lines.start, lines.end - 1, &name);
                compose::add(answer, sourced!(": {}", escaped(what)));
                patch
                    .iter()
                    .for_each(|(patch, max_bytes)| paragraph(answer, block(patch, *max_bytes)));
            }
            Row::Finding(document, line, why) => {
                compose::lead(answer, document, *line, *line, "");
                compose::add(answer, sourced!(": {}", escaped(why)));
            }
            Row::Use(it) => {
                compose::item(answer, &it.document, it.mention.line, it.mention.line, &it.title());
                compose::add(answer, if it.fits { "" } else { ", by name only" });
            }
        }
        is_in_list = matches!(row, Row::Edit { patch: None, .. });

        let ids = match row {
            Row::Naming(_, ids) => ids.as_slice(),
            Row::Commit { commit, .. } => std::slice::from_ref(&commit.id),
            _ => &[],
        };
        ids.iter().for_each(|id| compose::name_commit(answer, id));
    }
}

/// Escaping moves the bytes, so all of the line then counts as from each of its files.
fn escaped(text: &Sourced) -> Sourced {
    text.blocks().iter().fold(from_no_file(literal_but_code(text)), |all, it| {
        all.also_from(&it.path, it.revision.as_deref())
    })
}

fn block(patch: &Patch, max_bytes: usize) -> Sourced {
    let (lines, cut) = patch.fitting(max_bytes);
    let code = |line: &PatchLine<'_>| match *line {
        PatchLine::Code(document, number, _) => document.line(number).to_owned(),
        _ => String::new(),
    };
    let texts: Vec<_> = lines.iter().map(code).collect();
    let margins = texts.iter().filter(|it| !it.trim().is_empty());
    let margin = margins.map(|it| it.len() - it.trim_ascii_start().len()).min().unwrap_or(0);

    let row = |(line, text): (&PatchLine<'_>, &String)| match line {
        PatchLine::Gap(number) => format!("@@ line {number}"),
        PatchLine::RemovedThrough(_) => "- …".to_owned(),
        PatchLine::Code(_, _, sign) => {
            format!("{sign:1} {}", clip(text.get(margin..).unwrap_or_default(), MAX_LINE_BYTES))
        }
    };
    let rows = lines.iter().zip(&texts).skip(1).map(row);
    let rows: Vec<_> = rows.chain(cut.map(|line| format!("@@ cut at line {line}"))).collect();

    let text = fenced("diff", &printable(&rows.join("\n")));
    let mut sides = patch.diff.new.iter().chain(&patch.diff.old);
    let first = sides.next().map(|it| from_file(it, &text)).unwrap_or_default();
    sides.fold(first, |all, it| all.also_from(&it.path, it.revision.as_deref()))
}
