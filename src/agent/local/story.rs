//! Writes the history of some code for a person to read.

use crate::agent::compose::{self, paragraph};
use crate::citation::Checked;
use crate::git::{Commit, FileDiff, Story, StoryPart};
use crate::markdown::{fenced, literal_but_code};
use crate::sourced::{Sourced, from_file, from_no_file, sourced};
use crate::text::{clip, printable};
use crate::tools::git_history::note_on;

const MAX_SUBJECT_BYTES: usize = 200;
const MAX_REASON_BYTES: usize = 400;
/// A longer change is left for `git show`.
const MAX_DIFF_LINES: usize = 6;
const MAX_LINE_BYTES: usize = 200;

pub fn add(answer: &mut Checked, story: &Story) {
    story
        .caveats
        .iter()
        .for_each(|caveat| paragraph(answer, from_no_file(literal_but_code(caveat))));
    for StoryPart { title, commits, is_detailed } in &story.parts {
        paragraph(answer, sourced!("**{}**\n", *title));
        for told in commits {
            let note =
                told.note.as_ref().map(|it| note_on(told.diff.as_slice(), &literal_but_code(it)));
            compose::add(answer, item(&told.commit, note));
            let details =
                [reason(&told.commit).map(from_no_file), told.diff.as_ref().and_then(short_diff)];
            for block in details.into_iter().flatten().filter(|_| *is_detailed) {
                compose::add(answer, sourced!("\n  {}", block));
            }
        }
    }
    story
        .remarks
        .iter()
        .for_each(|remark| paragraph(answer, from_no_file(literal_but_code(remark))));

    for id in &story.commit_ids {
        if answer.text.contains(id) {
            compose::name_commit(answer, id);
        }
    }
}

/// A commit as an item of a list.
pub fn item(commit: &Commit, note: Option<Sourced>) -> Sourced {
    let subject = literal_but_code(&clip(commit.subject(), MAX_SUBJECT_BYTES).to_string());
    let headline =
        format!("`{}` {}, {}: {subject}", commit.id, commit.date, literal_but_code(&commit.author));
    sourced!(
        "\n- {}{}",
        from_no_file(headline),
        note.map(|it| sourced!(" ({})", it)).unwrap_or_default()
    )
}

/// The rest of the message, as one quoted paragraph.
pub fn reason(commit: &Commit) -> Option<String> {
    let (mut text, mut follows_item) = (String::new(), false);
    for line in commit.explanation().filter(|line| line.contains(char::is_alphanumeric)) {
        // A squashed branch lists its commits, and the first often repeats the subject.
        let item = line.strip_prefix("* ").or(line.strip_prefix("- "));
        let is_new_thought = item.is_some() || follows_item && line.starts_with(char::is_uppercase);
        let joint =
            if is_new_thought && text.ends_with(char::is_alphanumeric) { "; " } else { " " };
        if !item.is_some_and(|item| commit.subject().starts_with(item)) {
            text.extend([joint, item.unwrap_or(line).trim()]);
        }
        follows_item = item.is_some();
    }
    let text = clip(text.trim(), MAX_REASON_BYTES).to_string();
    (!text.is_empty()).then(|| format!("> {}", literal_but_code(&text)))
}

/// Its later lines are indented for a list item.
fn short_diff(diff: &FileDiff) -> Option<Sourced> {
    let (old, new) = (diff.old.as_ref()?, diff.new.as_ref()?);
    let rows = diff.hunks.iter().flat_map(|hunk| {
        let removed = hunk.old.clone().map(|number| ('-', old.line(number)));
        removed.chain(hunk.new.clone().map(|number| ('+', new.line(number))))
    });
    let rows: Vec<_> = rows.filter(|(_, line)| !line.trim().is_empty()).collect();

    let indent = rows.iter().map(|(_, line)| line.len() - line.trim_ascii_start().len()).min()?;
    let row =
        |(sign, line): &(char, &str)| format!("{sign} {}", clip(&line[indent..], MAX_LINE_BYTES));
    let text = printable(&rows.iter().map(row).collect::<Vec<_>>().join("\n"));
    let block = from_file(new, fenced("diff", &text).replace('\n', "\n  "));
    (rows.len() <= MAX_DIFF_LINES).then(|| block.also_from(&old.path, old.revision.as_deref()))
}
