//! Finds a symbol by its text, in files whose definitions askbase cannot tell.

use crate::search::{FileMatches, declared_name};
use crate::sourced::from_no_file;
use crate::tools::{Context, Page};

const MAX_LINES_A_FILE: usize = 6;
/// A line that looks like the definition comes with this many after it.
const FOLLOWING_LINES: u32 = 30;

pub fn print(name: &str, files: &[FileMatches], context: &Context) -> Page {
    let mut page = context.page();
    page.say(from_no_file(format!(
        "askbase has no outline of these files, so these are text matches for {name}:"
    )));

    for FileMatches { document, lines } in files {
        let defining = lines.iter().find(|line| declared_name(line.text(document)) == Some(name));
        if let Some(line) = defining {
            let last = (line.number + FOLLOWING_LINES).min(document.line_count());
            page.passage(document, line.number, last, "");
            continue;
        }

        let count = lines.len().min(MAX_LINES_A_FILE);
        page.about(document, format!("## {} ({count} of {})", document.label(), lines.len()));
        let shown = page.lines_shown(document);
        for line in lines[..count].iter().filter(|line| !shown.contains(&line.number)) {
            page.brief(document, line.number, "");
        }
    }
    page
}
