//! Brings out the prose that site generators nest in admonitions, tabs and components, which
//! Markdown itself takes for code or HTML.

use super::sheet::Sheet;
use crate::text::pattern;

// MkDocs: `!!! note`, `??? tip` and `=== "Tab"`, each above an indented body.
pattern!(INDENTED_BODY, r#"^(?:!!!|\?\?\?\+?) *[A-Za-z"]|^===[!+]* +["']"#);
// MyST: a fence such as "```{note}".
pattern!(
    FENCED_PROSE,
    r"^[`~]+\{(?:note|tip|hint|important|warning|caution|danger|attention|error|admonition|seealso|dropdown|card|tab|grid)[\w-]*\}"
);
// `<Tabs>`, Hugo's `{{< tab >}}`, Liquid's and Markdoc's `{% tab %}`, and `:::note`.
pattern!(
    OPENS,
    r"^(?:<[A-Z][\w.]*[a-z][\w.]*(?:\s[^>]*)?(?:>|$)|<div\s[^>]*markdown[^>]*>|\{\{[<%] *\w.*[>%]\}\}$|\{%-? *\w.*%\}$|:::+ *[\w{])"
);
pattern!(
    CLOSES,
    r"(?:</[A-Z][\w.]*>|^</div>|\{\{[<%] */.*\}\}|\{%-? *(?:end|/).*%\}|^:::+|/>|/[>%]\}\})$"
);
// Those that hold code.
pattern!(
    OPENS_CODE,
    r"^(?:<Code(?:Block)?[\s>]|\{\{[<%] *(?:highlight|code)\b|\{%-? *(?:highlight|raw)\b)"
);

/// MDX has no indented code at all.
pub fn unnest(sheet: &mut Sheet, is_mdx: bool) {
    // The columns at which the open bodies start.
    let mut bodies = Vec::new();
    let mut components = 0_usize;
    let (mut prose_fences, mut code_fence, mut is_in_code) = (Vec::new(), None::<&str>, false);

    for line in sheet.lines().filter(|line| !line.content.is_empty()) {
        let content = line.content;
        let fence = ["`", "~"]
            .map(|sign| &content[..content.len() - content.trim_start_matches(sign).len()]);
        let fence = fence
            .into_iter()
            .find(|fence| fence.len() >= 3 && !content[fence.len()..].contains('`'));
        let closes = |open: &str| fence == Some(content) && content.starts_with(open);

        while code_fence.is_none() && bodies.pop_if(|column| line.indent < *column).is_some() {}
        let is_flat = is_mdx || components > 0;
        sheet.dedent(line, if is_flat { usize::MAX } else { bodies.last().copied().unwrap_or(0) });

        if let Some(open) = code_fence {
            code_fence = Some(open).filter(|open| !closes(open));
        } else if let Some(fence) = fence {
            if prose_fences.pop_if(|open: &mut &str| closes(open)).is_some() {
                sheet.blank(line.content_range());
            } else if content.contains('{') && FENCED_PROSE.is_match(content) {
                prose_fences.push(fence);
                sheet.blank(line.content_range());
            } else {
                code_fence = Some(fence);
            }
        } else if is_in_code || (content.starts_with(['<', '{']) && OPENS_CODE.is_match(content)) {
            is_in_code = !CLOSES.is_match(content);
            sheet.blank(line.content_range());
        } else if content.starts_with(['!', '?', '=']) && INDENTED_BODY.is_match(content) {
            bodies.push(line.indent + 4);
            sheet.blank(line.content_range());
        } else if components > 0 || content.starts_with(['<', '{', ':']) {
            let is_sample = !is_flat && line.indent >= bodies.last().unwrap_or(&0) + 4;
            let opener = OPENS.find(content).filter(|_| !is_sample);
            let closer = CLOSES
                .find(content)
                .filter(|it| it.as_str() != "/>" || opener.is_some() || it.start() == 0);
            components = (components + usize::from(opener.is_some()))
                .saturating_sub(usize::from(closer.is_some()));

            // A tag on a line of its own would make HTML of the prose below it.
            let start = line.content_range().start;
            let tags = opener.into_iter().chain(closer.filter(|_| is_flat));
            for tag in tags.filter(|tag| tag.len() == content.len()) {
                sheet.blank(start + tag.start()..start + tag.end());
            }
        }
    }
}
