//! Turns each link that cites lines into plain text, so that no target of the model's survives.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Parser, Tag};

use super::mention::Mention;
use crate::workspace::{path_of_url, with_slashes};

/// `mentions` finds the places in a link's label or target.
pub fn unwrap_links(text: &str, mentions: impl Fn(&str) -> Vec<Mention>) -> String {
    let mut plain = String::new();
    let mut copied = 0;
    for (event, range) in Parser::new(text).into_offset_iter() {
        let Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }) = event else {
            continue;
        };
        let label =
            text[range.clone()].strip_prefix('[').and_then(|link| Some(link.rsplit_once("](")?.0));
        let Some(label) = label.filter(|_| range.start >= copied) else { continue };

        let written =
            percent_decode_str(dest_url.trim_start_matches("file://")).decode_utf8_lossy();
        let target = path_of_url(&dest_url).map_or(written, |file| with_slashes(&file).into());
        let unwrapped = match mentions(&target).first() {
            _ if !mentions(label).is_empty() => label.to_owned(),
            Some(cited) if cited.path.ends_with(label.trim_matches('`')) => target.into_owned(),
            Some(_) => format!("{label} at {target}"),
            None => continue,
        };
        plain.extend([&text[copied..range.start], &unwrapped]);
        copied = range.end;
    }
    plain + &text[copied..]
}
