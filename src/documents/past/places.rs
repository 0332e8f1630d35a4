//! Finds what a place meant when it was mentioned, and follows that as an anchor would be followed.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::lessons::{Date, Lesson, MAX_MOVES, Removal, removal_of_file};
use crate::answer::{Span, State};
use crate::citation::follow::{
    Anchor, HashedFile, LineRange, RenameCache, Renames, Tracked, Whereabouts, arrival, follow,
    follow_all,
};
use crate::citation::{CodeLines, Placement};
use crate::documents::finding::{Basis, Finding};
use crate::documents::link::Spelling;
use crate::documents::meaning::Meaning;
use crate::documents::resolve::{Place, Resolved};
use crate::documents::stray_quote::is_in_comment;
use crate::documents::unanchored::{has_lines, place};
use crate::documents::wording;
use crate::git::{CommitId, Past, Read};
use crate::search::outline::outline;
use crate::workspace::{View, complete_path};

/// Whether history could tell more of a place than today's files do.
pub(super) fn needs_history(Place { reference, meaning, found, is_history }: &Place) -> bool {
    let is_lost = found.as_ref().is_some_and(Finding::is_stale);
    let is_todays =
        reference.mention.revision.is_none() && !matches!(meaning, Meaning::NotHere(..));
    is_todays && !is_history && (reference.anchor.is_none() || is_lost)
}

/// A place, with the numbers of its document and its date.
struct Dated<'a> {
    document: usize,
    place: &'a Place,
    date: &'a Date,
    /// The files that it may have meant, the likeliest first.
    files: Vec<String>,
}

pub(super) fn learn(
    view: &View,
    past: &Past,
    cache: &RenameCache,
    documents: &mut [&mut Resolved],
    cancel: &CancellationToken,
) {
    let (mut lines, mut lessons, mut unexplained) = (Vec::new(), Vec::new(), Vec::new());
    for (document, resolved) in documents.iter().enumerate() {
        for place in resolved.places.iter().filter(|it| needs_history(it)) {
            let reference = &place.reference;
            let date = resolved.past.date_of(reference.range.start, &reference.mention.path);
            let had = |date: &Date| {
                resolved
                    .readings(view, place)
                    .into_iter()
                    .filter(|it| past.has(date.commit, it))
                    .collect::<Vec<_>>()
            };

            match (date, date.map(had).unwrap_or_default()) {
                (Some(date), files) if reference.has_lines => {
                    lines.extend(date.is_exact.then_some(Dated { document, place, date, files }))
                }
                (Some(date), files) if !files.is_empty() => {
                    let tells_history = date.is_reworded
                        && wording::says_it_was_removed(&resolved.document.text, &reference.range);
                    let lesson = if tells_history && matches!(reference.spelling, Spelling::Path) {
                        Some(Lesson::AlreadyGone)
                    } else {
                        removal(past, date, &files[0]).map(Lesson::Removed)
                    };
                    lessons.extend(lesson.map(|it| (document, reference.range.start, it)));
                }
                _ if matches!(reference.spelling, Spelling::Path) && place.found.is_some() => {
                    unexplained.push((document, place, date))
                }
                _ => {}
            }
        }
    }

    // A path that was not there when it was written is either a slip or a piece of history.
    let missing = unexplained
        .iter()
        .filter_map(|(_, place, _)| place.meaning.path())
        .filter(|it| !it.ends_with('/'));
    let departures = cache.departures(view, missing, usize::MAX, cancel);
    for (document, place, date) in unexplained {
        let removed_in = place.meaning.path().and_then(|path| departures.get(path)?.commit);
        if removed_in
            .is_some_and(|commit| date.is_none_or(|date| past.descends_from(date.commit, commit)))
        {
            lessons.push((document, place.reference.range.start, Lesson::AlreadyGone));
        }
    }

    complete_partial_paths(view, past, cache, &mut lines);
    lessons.extend(origins(past, &lines));
    for (document, start, lesson) in lessons {
        documents[document].past.lessons.insert(start, lesson);
    }
}

fn removal(past: &Past, date: &Date, path: &str) -> Option<Removal> {
    match path.ends_with('/') {
        true => Some(Removal {
            subject: path.to_owned(),
            path: path.to_owned(),
            loss: None,
            commit: None,
            renamed_to: None,
        }),
        false => removal_of_file(past, date.commit, path, path),
    }
}

/// Finds the files that the end of a path fitted then, if they are not those that it fits now.
fn complete_partial_paths(view: &View, past: &Past, cache: &RenameCache, lines: &mut [Dated]) {
    let mut partial: Vec<_> = lines
        .iter_mut()
        .filter(|it| it.files.is_empty() && !it.place.reference.is_link())
        .collect();
    let name_of = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let numbers: HashMap<_, _> =
        partial.iter().map(|it| name_of(&it.date.subject)).zip(0..).collect();
    let asked: Vec<_> =
        partial.iter().map(|it| (it.date.commit, numbers[&name_of(&it.date.subject)])).collect();

    let holders = past.holders(&asked, &|path: &str, _: Read| {
        Vec::from_iter(numbers.get(&name_of(path)).copied())
    });
    for (dated, mut paths) in partial.iter_mut().zip(holders) {
        let unchanged = cache.file_names(view).complete(&dated.date.subject).into_iter();
        paths.extend(unchanged.filter(|it| past.has(dated.date.commit, it)).map(String::from));
        paths.sort_unstable();
        paths.dedup();
        dated.files = complete_path(&dated.date.subject, paths.iter().map(String::as_str))
            .into_iter()
            .map(String::from)
            .collect();
    }
}

/// Anchors each citation in the version of its file that its author had.
fn origins(past: &Past, lines: &[Dated]) -> Vec<(usize, usize, Lesson)> {
    let mut by_version = BTreeMap::<_, Vec<_>>::new();
    for (index, dated) in lines.iter().enumerate() {
        for (rank, path) in dated.files.iter().enumerate() {
            by_version.entry((path.as_str(), dated.date.commit)).or_default().push((index, rank));
        }
    }

    let mut found = vec![BTreeMap::new(); lines.len()];
    for ((path, commit), citations) in by_version {
        let Some(then) = past.file(Some(commit), path) else { continue };
        let renamed = (!past.is_file_now(path))
            .then(|| removal_of_file(past, commit, path, path)?.renamed_to)
            .flatten();
        let now = past.file(None, renamed.as_deref().unwrap_or(path));
        let (old, new) = (HashedFile::new(&then), now.as_deref().map(HashedFile::new));
        let code = std::cell::LazyCell::new(|| CodeLines::of(&then));

        for (index, rank) in citations {
            let reference = &lines[index].place.reference;
            let mention = &reference.mention;
            let cited = LineRange::new(mention.start_line, mention.end_line);
            let was_true = match reference.anchor.as_deref() {
                Some(anchor) => Anchor::parse(anchor)
                    .is_some_and(|it| follow(&old, &it, cited).state == State::Current),
                None => {
                    has_lines(&then, mention)
                        && (mention.quotes.is_empty()
                            || place(mention, &code, || outline(&then)) == Placement::Holds)
                }
            };
            if !was_true {
                continue;
            }

            let anchor = Anchor::new(&old, cited);
            let is_there = new.as_ref().is_some_and(|new| {
                matches!(follow(new, &anchor, cited).state, State::Current | State::Moved)
            });
            let elsewhere = (!is_there)
                .then(|| {
                    moved_away(
                        past,
                        commit,
                        Span::new(path, cited.start, cited.end),
                        &then.excerpt(cited.start, cited.end),
                        &anchor,
                    )
                })
                .flatten();
            let here =
                || (Span::new(renamed.as_deref().unwrap_or(path), cited.start, cited.end), anchor);
            // An anchor has been followed through its own file already.
            found[index].extend(
                elsewhere.or_else(|| reference.anchor.is_none().then(here)).map(|it| (rank, it)),
            );
        }
    }

    let lesson = |(dated, mut found): (&Dated, BTreeMap<_, _>)| {
        let (_, (span, anchor)) = found.pop_first()?;
        // Of the files that the end of a path fits, none is likelier than another.
        let is_certain = found.is_empty();
        (is_certain || matches!(dated.place.meaning, Meaning::Either(_))).then_some((
            dated.document,
            dated.place.reference.range.start,
            Lesson::Lines { span, anchor, is_certain },
        ))
    };
    lines.iter().zip(found).filter_map(lesson).collect()
}

/// Follows a text from file to file, as long as one change took it from one and gave it to one other.
fn moved_away(
    past: &Past,
    mut from: CommitId,
    mut span: Span,
    text: &str,
    anchor: &Anchor,
) -> Option<(Span, Anchor)> {
    let wanted: Vec<_> = text.lines().map(str::trim).filter(|it| !it.is_empty()).collect();
    let longest = wanted.iter().max_by_key(|it| it.len())?;
    let holds = |text: &str| {
        let lines = || text.lines().map(str::trim).filter(|it| !it.is_empty()).collect::<Vec<_>>();
        text.contains(longest) && lines().windows(wanted.len()).any(|it| it == wanted)
    };

    let mut moved = None::<(Span, Anchor)>;
    for _ in 0..MAX_MOVES {
        let mut step = || {
            past.file(None, &span.path).is_none_or(|now| !holds(now.text())).then_some(())?;
            let loss = past.loss_of_text(from, &span.path, &holds)?;
            let [path] = &past.arrivals(loss, &holds)[..] else { return None };

            let (anchor, was) = (
                moved.as_ref().map_or(anchor, |it| &it.1),
                LineRange::new(span.start_line, span.end_line),
            );
            let left = past.file(loss.commit, &span.path);
            let file = past.file(loss.commit, path)?;
            let arrived = HashedFile::new(&file);
            let lines =
                arrival(left.as_deref().map(HashedFile::new).as_ref(), &arrived, anchor, was)?;

            span = Span::new(path, lines.start, lines.end);
            moved = Some((span.clone(), Anchor::new(&arrived, lines)));
            loss.commit
        };
        let Some(commit) = step() else { break };
        from = commit;
    }
    moved
}

/// Judges again each place that has a lesson.
pub fn apply(view: &View, documents: &mut [Resolved], cancel: &CancellationToken) -> Result<()> {
    let (mut places, mut tracked) = (Vec::new(), Vec::new());
    for Resolved { places: own, past, .. } in documents {
        for place in own.iter_mut().filter(|it| needs_history(it)) {
            match past.lessons.get(&place.reference.range.start) {
                Some(Lesson::Lines { span, anchor, is_certain }) => {
                    tracked.push(Tracked {
                        anchor: Some(anchor.clone()),
                        ..Tracked::new(span.clone(), None)
                    });
                    places.push((place, *is_certain));
                }
                Some(Lesson::Removed(removal)) => {
                    place.found = Some(removed(removal, place.found.take()))
                }
                Some(Lesson::AlreadyGone) => place.found = None,
                None => {}
            }
        }
    }

    for ((place, is_certain), followed) in
        places.into_iter().zip(follow_all(view, &tracked, Renames::Skip, cancel)?)
    {
        let found = compared(view, place, followed);
        place.found = Some(Finding { is_certain: is_certain && found.is_certain, ..found });
    }
    Ok(())
}

fn removed(removal: &Removal, today: Option<Finding>) -> Finding {
    let Removal { path, renamed_to, .. } = removal;
    let when = removal.when().unwrap_or_default();
    let reason = match (
        renamed_to,
        today.and_then(|it| it.at.reason).filter(|it| it.contains("; did you mean")),
    ) {
        (Some(new), _) => format!("{path} was renamed to {new} {when}"),
        (None, Some(hinted)) if when.is_empty() => hinted,
        (None, _) if when.is_empty() => format!("{path} does not exist"),
        (None, _) => format!("{path} does not exist: it was removed {when}"),
    };
    Finding::new(
        Whereabouts::gone(&Span::new(renamed_to.as_ref().unwrap_or(path), 1, 1), reason),
        Basis::Text,
    )
}

/// Weighs what became of the cited text against what today's files alone have shown.
fn compared(view: &View, cited: &Place, followed: Whereabouts) -> Finding {
    let Place { reference, meaning, found: today, .. } = cited;
    let mention = &reference.mention;
    let in_state =
        |state| Finding::new(Whereabouts { state, anchor: None, ..followed.clone() }, Basis::Text);
    let today_if = |state| today.clone().filter(|it| it.at.state == state);

    if matches!(followed.state, State::Current | State::Moved) {
        let is_in_place = meaning.may_be(&followed.span.path)
            && followed.span
                == Span::new(&followed.span.path, mention.start_line, mention.end_line);
        return in_state(if is_in_place { State::Current } else { State::Moved });
    }
    // Today's reason says more of a file that is missing.
    let lost = || match today_if(State::Gone).filter(|_| followed.state == State::Gone) {
        Some(today) => Finding { basis: Basis::Text, ..today },
        None => in_state(followed.state),
    };
    if mention.quotes.is_empty() {
        return lost();
    }

    // A quote is all that the text claims, so the rest of its lines may change.
    let keeps_its_quote = |span: &Span| {
        let mut there = mention.clone();
        (there.start_line, there.end_line) = (span.start_line, span.end_line);
        view.read_unstaged(&span.path).is_ok_and(|file| {
            let is_a_remark = span.start_line == span.end_line
                && is_in_comment(mention, file.line(span.start_line));
            !is_a_remark
                && place(&there, &CodeLines::of(&file), || outline(&file)) == Placement::Holds
        })
    };
    let [was, is] = [&mention.span(), &followed.span].map(|it| it.end_line - it.start_line);
    let is_like_it = followed.state == State::Changed && followed.reason.is_none() && was == is;

    match today {
        Some(today) if today.at.state == State::Current && keeps_its_quote(&today.at.span) => {
            today.clone()
        }
        Some(today) if today.at.state == State::Changed => today.clone(),
        _ if is_like_it && keeps_its_quote(&followed.span) => {
            Finding { is_certain: was == 0, ..in_state(State::Moved) }
        }
        _ => lost(),
    }
}
