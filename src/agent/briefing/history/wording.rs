//! Tells from a question's wording what it may want to know of history.

use crate::agent::briefing::inquiry::Inquiry;
use crate::git::Angle;
use crate::text::pattern;

const ASK: &str = r"(?:when|why|how long ago|(?:which|what) (?:commit|version|release|pr)),? (?:and [a-z]+,? )?(?:was|were|did|has|have) (?u:.*)\b";
const WHO: &str = r"(?:who|(?:which|what) (?:commit|pr|pull request)) (?:first |last |originally |most recently )?";
const MADE: &str = "(?:introduced?|add(?:ed)?|created|written|write|implement(?:ed)?|appear|land)";
const CHANGED: &str =
    "(?:changed?|modif(?:y|ied)|touch(?:ed)?|edit(?:ed)?|updated?|renamed|rewritten|rewrote)";

pattern!(
    ORIGIN,
    any_of(&format!("(?:{ASK}|{WHO}){MADE}|who (?:first|originally) wrote|how old (?:is|are)"))
);
pattern!(LAST_CHANGE, {
    any_of(&format!(
        "(?:{ASK}|{WHO}){CHANGED}|(?:last|latest|most recent) (?:change|commit|edit)s? (?:to|in|of|on|that)"
    ))
});
pattern!(REASONS, {
    let thus = "(?:this way|that way|like this|like that|the way it is|as it is)";
    let why = format!(
        "why (?:is|are|was|were) (?u:.*){thus}|why (?:does|do) (?u:.*) (?:exist|(?:look|work) {thus})"
    );
    let how = "how (?:did|has|have) (?u:.*) (?:evolved?|changed|change over time|come to be)";
    any_of(&format!("{why}|{how}|history (?:of|for|behind)|blame"))
});
pattern!(AUTHOR, any_of(&format!("{WHO}(?:wrote|authored)|the author of")));

/// Also whether the question starts with it. None if it asks how the code runs: "when is it created?".
pub fn angle(inquiry: &Inquiry) -> Option<(Angle, bool)> {
    let forms = [
        (&ORIGIN, Angle::Origin),
        (&LAST_CHANGE, Angle::LastChange),
        (&REASONS, Angle::Reasons),
        (&AUTHOR, Angle::Author),
    ];
    let found = forms.iter().filter_map(|(form, angle)| Some((inquiry.cue(form)?.start(), *angle)));
    found.min_by_key(|(start, _)| *start).map(|(start, angle)| (angle, start <= "In ".len()))
}

/// Only the names may be other than ASCII, which keeps the pattern quick to compile.
fn any_of(forms: &str) -> String {
    format!(r"(?i-u)\b(?:{forms})\b")
}
