//! Finds the value that is given to a credential's name.

use std::ops::Range;

use super::lines::{self, skip_spaces, skip_to_next_word};
use super::literals::{self, quoted};
use super::names::{Name, PASSWORD, Threshold};
use super::values::{is_mixed, is_secret, looks_random};
use super::web;

/// Longer ones come first.
const ASSIGNING: &[&str] = &[":=", "=>", "?=", "<-", "=", ":"];
/// After these, as in `env.PASSWORD || "…"`, only a string is a value.
const FALLBACKS: &[&str] = &["||", "??", "?:", "or "];
const COMPARING: &[&str] = &["===", "!==", "==", "!="];

/// The secrets, if any, that the name at `place` is given.
pub fn secrets_of(text: &str, place: Range<usize>) -> Vec<Range<usize>> {
    // In `key->next` the name seems to end with the hyphen.
    let is_whole = !text[..place.end].ends_with('-');
    let may_be_name = is_whole && may_have_value(&text[place.end..]);
    let name = may_be_name.then(|| Name::read(&text[place.clone()])).flatten();
    name.map_or_else(Vec::new, |name| given_to(name, text, place))
}

/// The same, for a name that has been read.
pub fn given_to<'a>(name: Name<'a>, text: &'a str, place: Range<usize>) -> Vec<Range<usize>> {
    let (before, after) = (&text[..place.start], &text[place.end..]);
    let site = Site { text, start: place.start, name, before };

    // The value may be the first of a list.
    let next_in_list = |value: &&str| {
        let (_, rest) = literals::opening(&text[lines::range(text, value).end..])?;
        let next = rest.strip_prefix(',')?.trim_start();
        site.string(next, Threshold::Random).filter(|_| site.ahead(after).contains('['))
    };
    let values = std::iter::successors(site.value(after), next_in_list);
    values.map(|value| lines::range(text, value)).collect()
}

/// A quick look that rules out most uses of a name in code, such as `key)` or `key(x`.
fn may_have_value(after: &str) -> bool {
    match after.as_bytes() {
        [b')' | b';' | b'/' | b',' | b'}', ..] | [b':', b':', ..] => false,
        [b'(', next, ..] => matches!(next, b'"' | b'\''),
        _ => true,
    }
}

/// A place where a credential's name stands. Every `&str` is a slice of `text`.
struct Site<'a> {
    text: &'a str,
    start: usize,
    name: Name<'a>,
    before: &'a str,
}

impl<'a> Site<'a> {
    fn value(&self, after: &'a str) -> Option<&'a str> {
        let closing = literals::opening(after).map(|(_, rest)| rest);
        let rest = closing.unwrap_or(after);
        let rest = rest.trim_start_matches([']', '*']);

        // `input[type="password"]:focus` is a selector.
        if after.get(1..3) == Some("]:") {
            return None;
        }
        self.assigned(rest)
            .or_else(|| self.in_element(after))
            .or_else(|| self.in_pair(rest))
            .or_else(|| self.with_user(after))
            .or_else(|| self.as_argument(rest, closing.is_some()))
            .or_else(|| self.after_type(after))
            .or_else(|| self.after_space(after))
    }

    /// `name = value`, with any operator.
    fn assigned(&self, after: &'a str) -> Option<&'a str> {
        let rest = skip_spaces(after.trim_start_matches(')'));
        if let Some(rest) = strip_any(rest, COMPARING) {
            return self.string(skip_spaces(rest), Threshold::Mixed);
        }
        if let Some(rest) = strip_any(rest, FALLBACKS) {
            return self.string(rest.trim_start_matches([' ', '=']), Threshold::Any);
        }
        let right = strip_any(rest, ASSIGNING).filter(|_| !after.starts_with(')'))?;
        let operator = &after[..after.len() - right.len()];

        // `${DB_PASSWORD:-value}` in a shell, and `${db.password:value}` in Spring.
        if self.before.ends_with("${") {
            let default = right.strip_prefix('-').unwrap_or(right);
            let is_default = |it| !right.starts_with(['?', '+']) && is_secret(&self.name, it);
            return self
                .string(default, Threshold::Any)
                .or_else(|| literals::bare(default, "}", is_default));
        }
        // In `c ? "password" : "text"` the name is a value itself, and ` :disabled` is Vue's.
        let is_attribute = operator == " :" && !right.starts_with(' ');
        if is_attribute || operator == " :" && self.lead().contains("? ") {
            return None;
        }
        self.right_side(operator, right.strip_prefix("** ").unwrap_or(right))
    }

    fn right_side(&self, operator: &str, right: &'a str) -> Option<&'a str> {
        let value = skip_spaces(right);
        if self.name.text.ends_with("uthorization")
            && let Some(credential) = web::in_header(value)
        {
            return Some(credential);
        }
        if value.starts_with(['|', '>']) {
            let block = literals::block(value, self.lead().len())?;
            return is_secret(&self.name, block.lines().next()?).then_some(block);
        }
        if quoted(value).is_some() {
            // In `"password=" + value + "&"` the quote closes a string.
            let closes = operator == "=" && quoted(value)?.starts_with([' ', '+', ',', ')', ';']);
            return self.string(value, Threshold::Any).filter(|_| !closes);
        }

        // A formatter moves a long string to a line of its own, and a type may wrap one.
        let wrapped = self
            .ahead(value)
            .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.:[]".contains(c));
        let wrapped = self.rest_from(wrapped).strip_prefix('(').or(value.strip_prefix(['[', '\\']));
        let inner = skip_to_next_word(wrapped.unwrap_or(value));
        let inner = strip_any(inner, &["default=", "default: "]).unwrap_or(inner);
        if let Some(string) = quoted(inner) {
            let is_key = self.text[lines::range(self.text, string).end..].get(1..2) == Some(":");
            let string = self.string(inner, Threshold::Mixed).filter(|_| !is_key);
            return string.or_else(|| self.fallback(value));
        }
        self.unquoted(operator, value, value.len() == right.len()).or_else(|| self.fallback(value))
    }

    /// The default of a look-up under another name: `env.X || "value"` or `getenv("X", "value")`.
    fn fallback(&self, value: &'a str) -> Option<&'a str> {
        let line = lines::after(self.text, lines::offset(self.text, value));
        let (look_up, rest) = line.split_at(line.find([' ', ','])?);
        let is_from_environment = ["env", "Env", "ENV"].iter().any(|it| look_up.contains(it));
        let is_in_call = look_up.contains('(') && !look_up.contains(')');

        let default = match rest.strip_prefix(',') {
            Some(argument) => (is_from_environment && is_in_call).then_some(argument),
            None => strip_any(rest.trim_start(), FALLBACKS),
        };
        self.string(self.rest_from(default?.trim_start()), Threshold::Mixed)
    }

    /// A value with no quotes is a literal in a config file, and an expression in code.
    fn unquoted(&self, operator: &str, value: &'a str, touches: bool) -> Option<&'a str> {
        let is_tight = touches && operator == "=";
        if value
            .bytes()
            .take(self.name.threshold.min_length())
            .any(|byte| byte.is_ascii_whitespace())
        {
            return None;
        }

        let ends = match self.before.chars().next_back() {
            Some('?' | '&') => "&#)>",
            _ if is_tight && self.lead().contains(';') => ";",
            _ if self.lead().contains('{') => "}",
            _ => "",
        };
        literals::bare(value, ends, |word| {
            let following = || lines::after(self.text, lines::range(self.text, word).end);
            is_secret(&self.name, word)
                && !is_expression(word)
                && (looks_random(word) && !word.contains('_')
                    || self.is_setting(operator, is_tight, word, following()))
        })
    }

    /// Whether an unquoted word stands as a setting does, and not as a variable or a type does.
    fn is_setting(&self, operator: &str, is_tight: bool, word: &str, following: &str) -> bool {
        let lead = self.lead();
        let is_listed = lines::above(self.text, self.start).ends_with([',', '(', '{']);
        let ends_line = following.trim().is_empty() || following.starts_with(" #");
        let starts_line = lead.trim_matches([' ', '\t', '-', '#']).is_empty();
        let is_in_parameters = self.before.ends_with([';', '?', '&'])
            || (lead.contains("host=") || lead.contains("user=")) && !lead.contains(", ");
        let is_in_code = following.starts_with([',', ';']) || following.starts_with(" =");

        if is_tight && (is_in_parameters || self.name.text.starts_with("--")) {
            return true;
        }
        if is_tight && self.name.is_upper_case() {
            return !following.starts_with(',') || is_mixed(word);
        }
        if is_mixed(word) {
            let is_identifier = word.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
            let is_variable = word.contains(['_', '.']) && !word.contains(char::is_uppercase);
            let is_alone = starts_line
                && ends_line
                && !is_listed
                && (is_tight || operator == ":" || lead.is_empty());
            return !is_identifier
                || is_alone
                || (!is_variable && (!is_in_code || is_tight && following.starts_with(';')));
        }

        let is_plain = word.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        let is_config_line = match operator.trim() {
            ":" => is_plain || self.name.is_upper_case(),
            "=" => is_tight || (lead.is_empty() && is_plain && !self.name.is_upper_case()),
            _ => false,
        };
        is_config_line && starts_line && ends_line && !is_listed
    }

    /// `<password>value</password>`.
    fn in_element(&self, after: &'a str) -> Option<&'a str> {
        let tag = self
            .before
            .strip_suffix(':')
            .map_or(self.before, |before| before.trim_end_matches(char::is_alphabetic));
        self.element_text(tag.ends_with('<').then(|| self.after_tag(after))??, &self.name)
    }

    /// The text after the end of the opening tag that `rest` is in.
    fn after_tag(&self, rest: &'a str) -> Option<&'a str> {
        let (attributes, inside) = self.ahead(rest).split_once('>')?;
        (!attributes.contains(['<', '/', '\n'])).then(|| self.rest_from(inside))
    }

    fn element_text(&self, inside: &'a str, name: &Name) -> Option<&'a str> {
        let (value, _) = match inside.strip_prefix("<![CDATA[") {
            Some(data) => self.ahead(data).split_once("]]>")?,
            None => self.ahead(inside).split_once("</")?,
        };
        Some(value.trim()).filter(|value| !value.contains('<') && is_secret(name, value))
    }

    /// The name is itself a value, and the secret follows under a name such as `value`.
    fn in_pair(&self, after: &'a str) -> Option<&'a str> {
        let label = self.before.trim_end_matches(['"', '\'', '\\']);
        let label = label.trim_end_matches([' ', ':', '=', '>', '"', '\\']);
        if !["name", "Name", "key", "Key", "variable"].iter().any(|it| label.ends_with(it)) {
            return None;
        }

        let ahead = self.ahead(after);
        if label.ends_with("variable") {
            let (_, default) = ahead.split('}').next()?.split_once(" default ")?;
            return self
                .string(self.rest_from(default).trim_start_matches([' ', '=']), Threshold::Any);
        }
        let as_text = |inside| self.element_text(inside, &self.name.at_least(Threshold::Mixed));
        if let Some(value) = self.after_tag(after).and_then(as_text) {
            return Some(value);
        }
        if let Some(next) = strip_any(after, &["</key>", "</name>"]) {
            return self.element_text(
                strip_any(skip_to_next_word(next), &["<string>", "<value>"])?,
                &self.name,
            );
        }

        let next = after.trim_start_matches(|c: char| {
            c.is_ascii_whitespace() || c.is_ascii_digit() || ",+\"'\\".contains(c)
        });
        let next = strip_any(next, &["value", "Value", "ParameterValue", "android:value"])?;
        let value = next.trim_start_matches(['"', '\'', '\\', ' ']).strip_prefix([':', '='])?;
        literals::argument(skip_spaces(value), |value| is_secret(&self.name, value))
    }

    /// `auth=("user", "value")` or `NetworkCredential("user", "value")`.
    fn with_user(&self, after: &'a str) -> Option<&'a str> {
        let is_account = ["auth", "Auth", "Credential", "Credentials"]
            .iter()
            .any(|it| self.name.text.ends_with(it));
        let user = after.trim_start_matches([' ', '=']).strip_prefix('(').filter(|_| is_account)?;
        let (_, rest) =
            literals::opening(&self.text[lines::range(self.text, quoted(user)?).end..])?;
        let password = quoted(rest.strip_prefix(',')?.trim_start())?;
        is_secret(&PASSWORD.at_least(Threshold::Mixed), password).then_some(password)
    }

    /// `setPassword("value")`, `define("PASSWORD", "value")`, or the default of a look-up.
    fn as_argument(&self, after: &'a str, is_quoted: bool) -> Option<&'a str> {
        if !is_quoted {
            let argument = after.strip_prefix('(')?.trim_start();
            let method = self.name.text.rsplit('.').next()?;
            let threshold = match method.to_ascii_lowercase().as_str() {
                "setpassword" | "set_password" => Threshold::Any,
                method if method == "password" || method.starts_with("set") => Threshold::Mixed,
                _ => Threshold::Random,
            };
            return self.string(argument, threshold);
        }

        let is_first = self.before.trim_end_matches(['"', '\'', '\\']).trim_end().ends_with('(');
        let fallbacks = [",", ") {", ").unwrap_or(", ").unwrap_or_else(|_|", ").orElse("];
        let second = strip_any(after, &fallbacks)?.trim_start();
        let second = strip_any(second, &["default=", "default: "]).unwrap_or(second);
        // Gradle's `buildConfigField` takes a string inside a string.
        let second = second.strip_prefix('"').filter(|it| it.starts_with("\\\"")).unwrap_or(second);
        let threshold = match (is_first, self.name.is_upper_case()) {
            (true, true) => Threshold::Any,
            (true, false) => Threshold::Mixed,
            (false, _) => Threshold::Random,
        };
        self.string(second, threshold)
    }

    /// `password: str = "value"`, `var password string = "value"` or `char password[] = "value"`.
    fn after_type(&self, after: &'a str) -> Option<&'a str> {
        let is_before_type = after.starts_with([':', '?', ' ', '[']);
        let line =
            is_before_type.then(|| lines::after(self.text, lines::offset(self.text, after)))?;
        let (declared, value) = line.split_once('=')?;
        let kind = declared.trim_start_matches([':', '?']).trim();
        let kind = kind.trim_end_matches("{ get; set; }").trim_end_matches("{ get; init; }");
        let kind =
            kind.trim_start_matches("&'static ").trim_start_matches("As ").replace(" | ", "|");
        let is_in_type = |c: char| c.is_ascii_alphanumeric() || "_&[]<>|?.".contains(c);
        let is_text =
            ["str", "Str", "[", "char"].iter().any(|it| kind.contains(it)) || kind.is_empty();
        let is_declared = is_text
            && !declared.is_empty()
            && value.starts_with(' ')
            && kind.chars().all(is_in_type);
        is_declared.then(|| self.right_side(" =", self.rest_from(value))).flatten()
    }

    /// `--password value`, `#define PASSWORD "value"`, or a sentence: `the password is value`.
    fn after_space(&self, after: &'a str) -> Option<&'a str> {
        let value = match after.strip_prefix("\",").map(str::trim_start) {
            Some(next) if self.name.text.starts_with("--") && next.starts_with('"') => next,
            _ => skip_spaces(after.strip_prefix([' ', '\t'])?),
        };
        let value = strip_any(value, &["is ", "to ", "was ", "| "]).unwrap_or(value);
        let directive = || self.lead().trim();
        let is_certain = self.name.text.starts_with("--") && self.name.threshold == Threshold::Any;
        // As a word of a sentence, `pass` is a verb.
        if self.name.text == "pass" {
            return None;
        }

        if quoted(value).is_some() {
            let is_defined = directive().ends_with("define")
                || directive() == "ENV"
                || self.name.text == "PASSWORD";
            return self.string(
                value,
                if is_certain || is_defined { Threshold::Any } else { Threshold::Mixed },
            );
        }
        literals::bare(value, "", |word| {
            let word = word.trim_end_matches(['.', '?']);
            let has_both = word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
            let is_password_like =
                has_both && word.len() >= 8 && !word.contains(['_', '(', '/', '=']);
            is_secret(&self.name, word)
                && !word.starts_with('-')
                && !is_expression(word)
                && (directive() == "ENV"
                    || is_certain
                        && (is_mixed(word)
                            || !directive().is_empty() && !directive().ends_with("the"))
                    || self.name.threshold == Threshold::Any && is_password_like
                    || looks_random(word) && !word.contains('_'))
        })
    }

    /// The string that `rest` starts with, if it is a secret by the name's threshold and by this one.
    fn string(&self, rest: &'a str, threshold: Threshold) -> Option<&'a str> {
        quoted(rest).filter(|value| is_secret(&self.name.at_least(threshold), value))
    }

    /// The name's line, up to the name.
    fn lead(&self) -> &'a str {
        lines::before(self.text, self.start)
    }

    fn ahead(&self, rest: &'a str) -> &'a str {
        lines::ahead(self.text, lines::offset(self.text, rest))
    }

    /// All the text from the start of `part`.
    fn rest_from(&self, part: &'a str) -> &'a str {
        &self.text[lines::offset(self.text, part)..]
    }
}

/// Whether an unquoted word is code, such as `os.environ[`, `get_secret()`, `&key` or `self.key`.
pub fn is_expression(word: &str) -> bool {
    let operand = word.trim_start_matches(['&', '*', '!', '@', ':', '(', '-', '~', '?']);
    let rest = operand.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let head = &operand[..operand.len() - rest.len()];
    let is_plain_head = !head.contains(|c: char| c.is_ascii_digit());
    let is_in_code = |c: char| c.is_ascii_alphanumeric() || "_.,:;()[]<>{}&*?!-+|=$".contains(c);
    let continues = ["(", "[", "<", ".", "->", "::", "?.", "!(", "!.", ")", "}", "]", ",", "++"];

    let is_group = word.starts_with(['{', '[', '(', '<', '=', '|']) || word.contains("<<");
    let is_number =
        word.starts_with("0x") && word.len() < 34 || strip_any(word, &["!0", "!1"]).is_some();
    let is_signed_name = (is_plain_head || head.contains('_'))
        && (rest.is_empty() && operand != word || ["!", "!!", "?", "="].contains(&rest));
    // `winter.2024` is no field of `winter`.
    let has_no_number =
        !rest.contains(|c: char| c.is_ascii_digit()) || word.contains(['(', '[', '_']);
    let is_chain = strip_any(rest, &continues).is_some()
        && rest.chars().all(is_in_code)
        && (has_no_number || is_plain_head && !rest.starts_with('.'));
    is_group || is_number || is_signed_name || is_chain && !looks_random(word)
}

fn strip_any<'a>(text: &'a str, starts: &[&str]) -> Option<&'a str> {
    starts.iter().find_map(|start| text.strip_prefix(start))
}
