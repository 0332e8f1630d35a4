//! Turns a Jupyter notebook's JSON into its cells, as they were typed.
//!
//! Invariant: each typed line keeps the number that it has in the file, so that a citation opens
//! at the right place. A marker such as `# %%` comes before each cell, and all other lines are blank.

use std::borrow::Cow;
use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

const CODE_MARKER: &str = "# %%";
const TEXT_MARKER: &str = "# %% [markdown]";
/// Stands between typed lines that share a line of the file, as in a minified notebook.
const LINE_BREAK: &str = " ⏎ ";

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: String,
    /// A string or a list of strings. Being borrowed, it also tells where it is in the file.
    #[serde(borrow)]
    source: &'a RawValue,
}

pub fn is_notebook(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("ipynb"))
}

/// The masked cells. None if `json` is not a notebook, as when it has a merge conflict.
pub(super) fn as_typed(json: &str, mask: fn(&str) -> Cow<'_, str>) -> Option<String> {
    let notebook: Notebook<'_> = serde_json::from_str(json).ok()?;
    let line_ends: Vec<_> = memchr::memchr_iter(b'\n', json.as_bytes()).collect();
    let row_of = |value: &RawValue| {
        let offset = value.get().as_ptr().addr() - json.as_ptr().addr();
        line_ends.partition_point(|&end| end < offset)
    };

    // The typed lines, and the 0-based row of the file that each is on.
    let (mut typed, mut rows) = (String::new(), Vec::new());
    for Cell { cell_type, source } in notebook.cells {
        let strings: Vec<&RawValue> = serde_json::from_str(source.get()).unwrap_or(vec![source]);
        let Some(first) = strings.first() else { continue };
        typed.extend([if cell_type == "code" { CODE_MARKER } else { TEXT_MARKER }, "\n"]);
        rows.push(row_of(first).saturating_sub(1).max(rows.last().copied().unwrap_or(0)));

        for string in strings {
            for line in serde_json::from_str::<String>(string.get()).ok()?.lines() {
                typed.extend([line, "\n"]);
                rows.push(row_of(string));
            }
        }
    }

    // Masking comes first, since it looks at whole lines.
    let typed = mask(&typed);
    let mut lines = vec![Vec::new(); json.lines().count()];
    typed.lines().zip(rows).for_each(|(line, row)| lines[row].push(line));
    Some(lines.iter().map(|parts| parts.join(LINE_BREAK) + "\n").collect())
}

/// Each cell in a notebook's text: the file extension of its language, and its bytes.
pub fn cells(text: &str) -> impl Iterator<Item = (&'static str, Range<usize>)> {
    let mut cells: Vec<(_, Range<usize>)> = Vec::new();
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        match (line.trim_end(), cells.last_mut()) {
            (CODE_MARKER, _) => cells.push(("py", end..end)),
            (TEXT_MARKER, _) => cells.push(("md", end..end)),
            ("", _) | (_, None) => {}
            (_, Some((_, bytes))) => bytes.end = end,
        }
    }
    cells.into_iter()
}
