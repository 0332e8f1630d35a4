//! Reads the places that a stack trace, a compiler's error or plain prose names.

use std::sync::LazyLock;

use regex::Regex;

use crate::citation::parse::mentions;
use crate::text::pattern;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// With `/`. It may be another machine's.
    pub path: String,
    pub first: u32,
    pub last: u32,
    /// The function that the trace says the line is in.
    pub function: Option<String>,
    /// The line's text, where the trace prints it.
    pub source: Option<String>,
    /// The output says that this is where it failed, as pytest does by naming the exception.
    pub has_raised: bool,
}

/// Forms other than `path:line`, and those that also name a function.
static FORMS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    [
        // Python
        r#"File "(?<path>[^"]+)", line (?<line>[0-9]+)(?:, in (?<function>\S+))?"#,
        // Java and Kotlin, whose package gives the folder
        r"at (?:\S*/)?(?<package>(?:[a-z_][a-z0-9_]*\.)*)[^\s(]*?\.(?<function>[^.(\s]+)\((?<path>[^\s():]+\.[a-z]+):(?<line>[0-9]+)\)",
        // Node
        r"at (?:async |new )?(?:[^\s(]*\.)?(?<function>[^\s.(]+) .*?\((?:file://)?(?<path>.+):(?<line>[0-9]+):[0-9]+\)",
        r"at (?:async )?file://(?<path>.+):(?<line>[0-9]+):[0-9]+",
        // TypeScript's and C#'s compilers
        r"^\s*(?<path>[^\s(]+\.[a-z]+)\((?<line>[0-9]+)(?:,[0-9]+)?\)",
        // .NET and PHP
        r" in (?<path>\S+\.[a-z]+)(?::line| on line) (?<line>[0-9]+)",
    ]
    .map(|form| Regex::new(form).expect("the forms are valid"))
});

pattern!(RAISED, r"(?-u):\d+: [A-Z]\w+$");

/// The frames in the order of the text, and its other lines.
pub fn frames(text: &str) -> (Vec<Frame>, String) {
    let (mut frames, mut prose) = (Vec::new(), String::new());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let could_be_frame =
            line.contains(['(', '/', '"']) && line.contains(|c: char| c.is_ascii_digit());
        let Some(found) =
            could_be_frame.then(|| FORMS.iter().find_map(|form| form.captures(line))).flatten()
        else {
            let mut rest = line.to_owned();
            let named: Vec<_> =
                mentions(line).into_iter().filter(|it| it.revision.is_none()).collect();
            named.iter().rev().for_each(|it| rest.replace_range(it.range.clone(), ""));
            frames.extend(named.into_iter().map(|it| Frame {
                path: it.path.replace('\\', "/"),
                first: it.start_line,
                last: it.end_line.max(it.start_line),
                has_raised: RAISED.is_match(line),
                ..Frame::default()
            }));
            prose.extend([&rest, "\n"]);
            continue;
        };

        let group = |name| found.name(name).map(|group| group.as_str());
        let folder = group("package").unwrap_or_default().replace('.', "/");
        let number = found["line"].parse().unwrap_or(u32::MAX);
        let indent = |line: &str| line.len() - line.trim_start().len();
        let source =
            lines.next_if(|next| found[0].starts_with("File") && indent(next) > indent(line));
        frames.push(Frame {
            path: folder
                + &percent_encoding::percent_decode_str(&found["path"])
                    .decode_utf8_lossy()
                    .replace('\\', "/"),
            first: number,
            last: number,
            function: group("function").map(str::to_owned),
            source: source.map(|source| source.trim().to_owned()),
            has_raised: false,
        });
    }
    (frames, prose)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        let describe = |it: Frame| {
            format!("{}:{} {}", it.path, it.first, it.function.unwrap_or_default())
                .trim()
                .to_owned()
        };
        assert_eq!(frames(text).0.into_iter().map(describe).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn each_language_s_frames_are_read() {
        check(
            "  File \"C:\\My App\\a.py\", line 3, in run\n    go(\"b.py:9\")\nt/c.py:7: Error",
            &["C:/My App/a.py:3 run", "t/c.py:7"],
        );
        check(
            "panicked at src/a.rs:4:9:\n  --> src/b.rs:5:1\n   at ./src/c.rs:6:2",
            &["src/a.rs:4", "src/b.rs:5", "./src/c.rs:6"],
        );
        check(
            "  at async Db.open (/w/my db.js:8:3)\n  at file:///w/b%20c.mjs:2:1\n  at /w/d.js:1:1",
            &["/w/my db.js:8 open", "/w/b c.mjs:2", "/w/d.js:1"],
        );
        check("main.run(0x1)\n\t/go/src/app/main.go:12 +0x1d", &["/go/src/app/main.go:12"]);
        check(
            "\tat app//com.shop.Cart$Line.total(Cart.java:31)\n\tat Main.main(Main.java:5)",
            &["com/shop/Cart.java:31 total", "Main.java:5 main"],
        );
        check("src/a.ts(3,7): error TS2322", &["src/a.ts:3"]);
    }
}
