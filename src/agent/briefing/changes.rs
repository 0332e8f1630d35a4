//! A change: that of `--diff`, one that the question names, or the user's own branch or edits.

use anyhow::Result;

use super::evidence::{Body, Certainty, Evidence, Reader};
use super::inquiry::Inquiry;
use super::version::commit;
use crate::git::Repo;
use crate::sourced::from_no_file;
use crate::text::pattern;
use crate::tools::Context;
use crate::tools::git_history::change;

const BYTES_FOR_USER: usize = 18_000;
const HEADLINE: &str = "the changes, from git";
const REVIEW_WORDS: &str = "after between break breaking breaks bugs change changed changes commit \
    compare could differ difference differences different far list made now review since today users wrong";

/// A range as `--diff` takes it, how sure that is, and whether the question asks for nothing else.
type Wanted = (String, Certainty, bool);

pub fn offer(inquiry: &Inquiry) -> Result<Evidence> {
    let Some((range, certainty, is_all)) = wanted(inquiry) else { return Ok(Evidence::default()) };
    let room =
        if inquiry.reader == Reader::User { BYTES_FOR_USER } else { inquiry.context.max_bytes };
    // Alone, it also has the room that is kept for leads.
    let max_bytes = certainty.share(if is_all { room * 6 / 5 } else { room * 3 / 4 });

    // Only "this branch" and "the last commit" go by the version that is being read.
    let is_relative = inquiry.question.diff.is_none() && (range.is_empty() || range == "HEAD");
    let Context { versions, .. } = &inquiry.context;
    let context =
        if is_relative { inquiry.context.clone() } else { inquiry.context.with(&versions.today) };

    let mut evidence = Evidence::new(certainty, HEADLINE);
    match change::explain(&range, &Context { max_bytes, ..context }) {
        Ok(rows) => evidence.add("Changes", Body::Change(rows)),
        // Outside git, "this branch" beside other words is likelier to be one of the business.
        Err(_) if !is_all && is_relative => return Ok(Evidence::default()),
        Err(error) => evidence.gaps.push(from_no_file(format!("No changes to show: {error:#}."))),
    }
    Ok(evidence)
}

/// Whether the diff is all the evidence that the question needs.
pub fn answers_alone(inquiry: &Inquiry) -> bool {
    wanted(inquiry).is_some_and(|(_, certainty, is_all)| certainty == Certainty::Sure && is_all)
}

fn wanted(inquiry: &Inquiry) -> Option<Wanted> {
    let flagged = inquiry.question.diff.clone();
    (flagged.map(|range| (range, Certainty::Sure, inquiry.asks_only(&[REVIEW_WORDS]))))
        .or_else(|| written_range(inquiry))
        .or_else(|| between_versions(inquiry))
        .or_else(|| one_commit(inquiry))
        .or_else(|| own_work(inquiry))
}

/// Code has ranges too, so git must know one of the ends.
fn written_range(inquiry: &Inquiry) -> Option<Wanted> {
    pattern!(RANGE, r"(?-u)([\w@][\w./@~^+-]*?)\.\.\.?([\w@](?:[\w./@~^+-]*[\w^])?)");
    let found = RANGE.captures(inquiry.cue(&RANGE)?.as_str())?;
    let Context { view, cancel, .. } = &inquiry.context;
    let mut repos = view.roots().iter().flat_map(|root| Repo::of_root(view, root, cancel));
    let is_known = repos.any(|repo| [1, 2].iter().any(|end| repo.resolve(&found[*end]).is_ok()));
    is_known.then(|| {
        (found[0].to_owned(), Certainty::Sure, inquiry.asks_only(&[&found[0], REVIEW_WORDS]))
    })
}

fn between_versions(inquiry: &Inquiry) -> Option<Wanted> {
    pattern!(CUE, r"(?i-u)\b(?:chang|differ|new\b|compare)");
    pattern!(FROM_ONE, r"(?i-u)\b(?:since|after|from|differ|compare)");
    inquiry
        .cue(&CUE)
        .filter(|_| inquiry.pointed.is_none() && inquiry.asks_only(&[REVIEW_WORDS]))?;

    let subject = inquiry.context.view.revision().map(|it| it.commit.as_str());
    let (from, to) = match &inquiry.versions.found[..] {
        [(_, from)] => inquiry.cue(&FROM_ONE).map(|_| (commit(from), subject))?,
        [(_, from), (_, to)] => (commit(from), commit(to)),
        _ => return None,
    };
    // Unlike a lone id, `ID^0` is compared with today's files.
    let range =
        from.zip(to).map_or(format!("{}^0", from.or(to)?), |(from, to)| format!("{from}..{to}"));
    Some((range, Certainty::Sure, true))
}

fn one_commit(inquiry: &Inquiry) -> Option<Wanted> {
    pattern!(LATEST, r"(?i-u)\b(?:last|latest|most recent) commit\b( (?:to|in|of|on|that)\b)?");
    pattern!(
        ID,
        r"(?-u)(?:\b(?i:(at|as of|since|before|after)) )?(?i:(commit) )?`?\b([0-9a-f]{7,64})\b"
    );

    if let Some(found) = inquiry.cue(&LATEST).filter(|it| it.as_str().ends_with("commit")) {
        let tip = inquiry.context.view.revision().map_or("HEAD", |it| &it.commit);
        let is_all = inquiry.asks_only(&[found.as_str(), REVIEW_WORDS]);
        return Some((format!("{tip}^!"), Certainty::sure_if(is_all), is_all));
    }

    let found = ID.captures(inquiry.cue(&ID)?.as_str())?;
    let is_known = inquiry.versions.found.iter().any(|(word, _)| *word == found[3]);
    let is_all = inquiry.asks_only(&[&found[0], REVIEW_WORDS]);
    // "At commit 1a2b3c4" is about the code then, more than about that commit.
    let certainty = Certainty::sure_if(found.get(1).is_none());
    (is_known || is_all && found.get(2).is_some()).then(|| (found[3].to_owned(), certainty, is_all))
}

fn own_work(inquiry: &Inquiry) -> Option<Wanted> {
    pattern!(CUE, {
        let forms = [
            "(?:this|my|our) (?:current )?(?:branch|pr|pull request|merge request|diff)",
            "(?:my|our) (?:(?:local|recent|latest|current|unpushed) )?(?:changes|edits)",
            "(?:my|our|the) (?:uncommitted|(?:un)?staged|pending|working(?: tree| copy)?) (?:changes|edits|diff|files|work)",
            "what (?:did |have )?(?:i|we)(?:'ve| have)? (?:just )?(?:changed?|staged?)",
            "(?:on|review|summari[sz]e) the current branch",
        ];
        format!(r"(?i-u)\b(?:{})\b", forms.join("|"))
    });
    // Beside a selection, "this branch" is one of that code.
    let cue =
        inquiry.cue(&CUE).filter(|_| inquiry.question.selection.is_none())?.as_str().to_lowercase();
    let holds = |words: &[&str]| words.iter().any(|it| cue.contains(it));

    let is_all = inquiry.asks_only(&[&cue, REVIEW_WORDS]);
    let is_of_git = holds(&["branch", " pr", "request", "diff", "commit", "stage", "push"]);
    let is_sure = is_of_git || is_all && !inquiry.typed.to_lowercase().starts_with("where");
    let range = if holds(&["uncommitted", "stage", "pending", "working"]) { "HEAD" } else { "" };
    Some((range.into(), Certainty::sure_if(is_sure), is_all))
}
