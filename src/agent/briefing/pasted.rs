//! Tells the user's own words from the output, code and quotations that they pasted among them.

use crate::text::pattern;

// Where a program's output starts in a line.
pattern!(OUTPUT, {
    let start = r"^(?:\s{2}|\t|[>$=\[/+|_]|--|\d\d+[-:/]\d\d|Traceback|[!-~]+:\d+:)";
    let label = r"(?i:[\w.]*(?:warn(?:ing)?|error|exception|fatal|panic|notice|info|debug))[:\[\]]";
    format!(r"(?-u){start}|\b(?:{label}|(?:WARN(?:ING)?|ERROR|INFO|DEBUG|FAILED|DEPRECAT\w+)\b)")
});

/// What the user typed. Output runs to the end of its paragraph, but a last line that asks is theirs.
pub fn typed(question: &str) -> String {
    let (mut typed, mut is_fenced, mut is_output) = (String::new(), false, false);
    let mut lines = question.lines().peekable();
    while let Some(line) = lines.next() {
        let is_fence = line.trim_start().starts_with("```") && line.matches("```").count() < 2;
        let asks = lines.peek().is_none() && line.ends_with(['?', '？']);
        is_fenced ^= is_fence;
        is_output &= !line.trim().is_empty() && !asks;
        if is_fenced || is_fence || is_output {
            continue;
        }

        let output = OUTPUT.find(line).map(|it| it.start());
        is_output = output.is_some();
        typed.extend([&line[..output.unwrap_or(line.len())], "\n"]);
    }
    typed.trim().to_owned()
}
