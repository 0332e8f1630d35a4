//! Finds the secrets in a table's column, or in its row, when that is named for a credential.

use std::ops::Range;

use super::looks::{is_secret_near, is_secret_of};
use super::names;
use crate::workspace::secrets::lines::{self, without_margin};
use crate::workspace::secrets::names::{Name, Threshold};

/// With more columns of credentials than this, the text is no table. It keeps the time linear.
const MAX_COLUMNS: usize = 4;
const MAX_ROW_BYTES: usize = 2048;
const MAX_HEADING_WORDS: usize = 3;

/// Reads each table of a text at most [`MAX_COLUMNS`] times.
#[derive(Default)]
pub struct Tables {
    read_to: usize,
    columns: usize,
}

impl Tables {
    /// The secrets under or beside the cell, if any, that holds the name at `place`.
    pub fn secrets<'a>(&mut self, text: &'a str, place: Range<usize>) -> Vec<&'a str> {
        let next = text[place.end..].trim_start_matches(['"', '`', '*', ']', ' ']);
        let is_in_cell = next.starts_with(['|', ',', ';', '\t', ')', '\r', '\n'])
            || next.starts_with("</t")
            || text[place.end..].starts_with("  ");
        self.columns *= usize::from(place.start < self.read_to);
        if !is_in_cell || self.columns >= MAX_COLUMNS {
            return Vec::new();
        }

        let (lead, rest) = (lines::before(text, place.start), lines::after(text, place.end));
        let is_code =
            memchr::memchr3(b'=', b'(', b'*', lead.as_bytes()).is_some() || rest.ends_with(';');
        let line = &text[lines::offset(text, lead)..lines::range(text, rest).end];
        let rows = inserted(text, place.start);
        let is_row =
            (!is_code || next.starts_with(['|', '<'])) && rest.len() < lines::MAX_LOOK_BYTES - 4;
        let separator = (is_row && rows.is_none()).then(|| separator(line)).flatten();
        let is_table = rows.is_some() || separator.is_some();
        let Some(name) = is_table.then(|| names::read(&text[place])).flatten() else {
            return Vec::new();
        };

        let (cells, mut found) = match (rows, separator) {
            (Some((index, rows)), _) => (inserted_values(rows, index), Vec::new()),
            (_, Some(separator)) => (column(text, line, lead, separator), beside(rest, separator)),
            _ => return Vec::new(),
        };
        if let Some(last) = cells.last() {
            self.read_to = self.read_to.max(lines::offset(text, last));
            self.columns += 1;
        }

        // A row that is named for a credential also holds its type and its meaning.
        found.retain(|cell| is_secret_near(&name, cell));
        let is_heading =
            name.threshold == Threshold::Any && cells.iter().all(|cell| !cell.contains(' '));
        let name = Name {
            threshold: if is_heading {
                name.threshold
            } else {
                name.threshold.max(Threshold::Mixed)
            },
            ..name
        };
        found.extend(cells.into_iter().filter(|cell| is_secret_of(&name, cell)));
        found
    }
}

/// What stands between the cells, if a line is a row. Without bars, only a row of headings is told
/// from code.
fn separator(line: &str) -> Option<&'static str> {
    if line.trim_start().starts_with('|') && !line.contains("||") {
        return Some("|");
    }
    if line.contains("</t") {
        return Some("</t");
    }
    let is_in_heading = |c: char| c.is_alphanumeric() || "_- \"".contains(c);
    let separator = ["|", ",", ";", "\t", "  "].into_iter().find(|it| line.trim().contains(it))?;
    let is_heading = |cell: &str| {
        !cell.is_empty()
            && cell.chars().all(is_in_heading)
            && cell.split(' ').count() <= MAX_HEADING_WORDS
    };
    (!line.starts_with('\t') && cells(line, separator).all(is_heading)).then_some(separator)
}

/// The cells below a heading. `lead` is what precedes it on its line.
fn column<'a>(text: &'a str, line: &'a str, lead: &str, separator: &'static str) -> Vec<&'a str> {
    let heading = lines::range(text, lead).end;
    let index = cells(line, separator)
        .take_while(|cell| lines::offset(text, cell) <= heading)
        .count()
        .saturating_sub(1);
    let width = cells(line, separator).count();

    let is_rule = |row: &str| row.contains(['-', '=']) && !row.contains(char::is_alphanumeric);
    let rows = text[lines::range(text, line).end..].lines().skip(1).map(without_margin);
    // Only the first row has headings, but a comma may be in any line above it.
    let above = lines::behind(text, heading).rsplit('\n').nth(1).map_or("", without_margin).trim();
    let is_first = !line.contains('`')
        && (!above.contains(separator)
            || !above.contains(char::is_alphanumeric) && rows.clone().next().is_some_and(is_rule)
            || !matches!(separator, "|" | "</t" | "  "));
    let rows =
        rows.take_while(|row| is_first && (is_rule(row) || cells(row, separator).count() == width));
    rows.filter(|row| !is_rule(row)).filter_map(|row| cells(row, separator).nth(index)).collect()
}

fn beside<'a>(rest: &'a str, separator: &'static str) -> Vec<&'a str> {
    cells(rest, separator).skip(1).filter(|_| matches!(separator, "|" | "</t")).collect()
}

/// If the name at `at` is a column of an `INSERT`, its index, and the text from the first row on.
fn inserted(text: &str, at: usize) -> Option<(usize, &str)> {
    let behind = lines::behind(text, at);
    let (head, columns) = behind.split_at(memchr::memrchr(b'(', behind.as_bytes())?);
    head.split_ascii_whitespace().nth_back(1).filter(|word| word.eq_ignore_ascii_case("into"))?;
    let index = columns.matches(',').count();
    let (_, after) = lines::ahead(text, at).split_once(')')?;
    let rows = text[lines::offset(text, after)..]
        .trim_start_matches(|c: char| c.is_whitespace() || c.is_ascii_alphanumeric() || c == '+');
    Some((index, rows))
}

fn inserted_values(mut rest: &str, index: usize) -> Vec<&str> {
    let mut values = Vec::new();
    while let Some(row) = rest.strip_prefix('(')
        && let Some(end) =
            outside_quotes(&row[..row.floor_char_boundary(MAX_ROW_BYTES)], ")").next()
    {
        let value =
            fields(&row[..end], ",").nth(index).filter(|it| it.trim().starts_with(['\'', '"']));
        values.extend(value.map(|it| it.trim().trim_matches(['\'', '"'])));
        rest = row[end + 1..].trim_start_matches(|c: char| {
            c.is_whitespace() || c.is_ascii_digit() || ",+".contains(c)
        });
    }
    values
}

/// The cells of a row, without their markup.
fn cells<'a>(row: &'a str, separator: &'static str) -> impl Iterator<Item = &'a str> {
    let cells = fields(row, separator).map(move |cell| {
        let cell = if separator == "</t" {
            cell.trim_end_matches("</code>").rsplit('>').next().unwrap_or(cell)
        } else {
            cell
        };
        cell.trim().trim_matches(['`', '"']).trim_start_matches("**").trim_end_matches("**")
    });
    cells.filter(move |cell| separator != "  " || !cell.is_empty())
}

fn fields<'a>(row: &'a str, separator: &'static str) -> impl Iterator<Item = &'a str> {
    let mut start = 0;
    outside_quotes(row, separator).chain([row.len()]).map(move |end| {
        let field = &row[start.min(end)..end];
        start = end + separator.len();
        field
    })
}

/// Where a sign stands outside quotes and brackets.
fn outside_quotes(row: &str, sign: &'static str) -> impl Iterator<Item = usize> {
    let has_quotes = matches!(sign, "," | ";" | ")");
    let (mut quote, mut depth, mut last) = (None, 0, b',');
    row.bytes().enumerate().filter_map(move |(at, byte)| {
        let is_sign =
            quote.is_none() && depth == 0 && row.as_bytes()[at..].starts_with(sign.as_bytes());
        match (byte, quote) {
            _ if !has_quotes => {}
            (_, Some(open)) => quote = (byte != open).then_some(open),
            (b'"' | b'\'', None) if b",;('\"".contains(&last) => quote = Some(byte),
            (b'(', None) => depth += 1,
            (b')', None) if depth > 0 => depth -= 1,
            _ => {}
        }
        last = if byte.is_ascii_whitespace() { last } else { byte };
        is_sign.then_some(at)
    })
}
