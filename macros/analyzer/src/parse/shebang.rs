//! A script's `#!lua flags=…` line, or a library's `#!lua name=…`.

use crate::diagnostic::closest;
use crate::{CheckSet, Diagnostic, Span};

/// Redis's five flags, and one that only Upstash has.
pub(crate) const FLAGS: [&str; 6] = [
    "no-writes",
    "allow-oom",
    "allow-stale",
    "no-cluster",
    "allow-cross-slot-keys",
    "allow-key-locking",
];

const QUOTES: [char; 2] = ['"', '\''];

/// A shebang, and where the flags that matter here stand. A function's are in its registration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shebang {
    pub(crate) span: Span,
    /// A library's name.
    pub(crate) name: Option<Span>,
    pub(crate) no_writes: Option<Span>,
    pub(crate) no_cluster: Option<Span>,
}

struct Word {
    span: Span,
    /// What the server reads: the word without its quotes and escapes.
    value: String,
}

pub(crate) fn shebang(text: &str, found: &mut Vec<Diagnostic>) -> Option<Shebang> {
    let line = text.lines().next().filter(|line| line.starts_with("#!"))?;
    let span = Span::new(0, line.len());
    let span_of = |part: &str| line.find(part).map_or(span, |at| Span::new(at, at + part.len()));
    let mut shebang = Shebang { span, name: None, no_writes: None, no_cluster: None };
    let words = words(line);

    // Valkey takes `lua` in any letter case.
    if !words[0].value.eq_ignore_ascii_case("#!lua") {
        let error = Diagnostic::syntax(span, "a shebang must start with `#!lua`");
        found.push(error.help("write `#!lua`, or remove the line"));
        return Some(shebang);
    }
    if line.len() == text.len() {
        let error = Diagnostic::syntax(span, "the shebang has no line end");
        found.push(error.help("add the script below it"));
    }
    // The server skips a form feed before a word, but does not end a word at one.
    if words.iter().any(|word| line[word.span.end..].starts_with('\x0c') && is_bare(line, word)) {
        let error = Diagnostic::syntax(span, "a form feed does not separate a shebang's words");
        found.push(error.help("use a space").in_set(CheckSet::Third));
    }
    if let Some((word, name)) = words.iter().find_map(|word| Some((word, name_in(word)?))) {
        shebang.name = Some(check_name(line, word, name, found));
        found.extend(words[1..].iter().filter(|other| other.span != word.span).map(|other| {
            Diagnostic::syntax(other.span, "a library's shebang takes nothing but its name")
                .help("flags go into each function's registration, and comments on another line")
        }));
        return Some(shebang);
    }
    for Word { span, value } in &words[1..] {
        let Some(flags) = value.strip_prefix("flags=") else {
            let error = Diagnostic::syntax(*span, format!("`{value}` is not a shebang option"));
            found.push(error.help("write `flags=a,b`, with no space after a comma"));
            continue;
        };
        for flag in flags.split(',').filter(|_| !flags.is_empty()) {
            match flag {
                "no-writes" => shebang.no_writes = Some(span_of(flag)),
                "no-cluster" => shebang.no_cluster = Some(span_of(flag)),
                known if FLAGS.contains(&known) => {}
                "" => found.push(
                    Diagnostic::syntax(*span, "a shebang flag is empty")
                        .help("remove the comma, or the space after it"),
                ),
                _ => found.push(unknown_flag(flag, span_of(flag))),
            }
        }
    }
    Some(shebang)
}

/// The `shop` of `#!lua name=shop`.
pub(crate) fn library_name(text: &str) -> String {
    let words = words(text.lines().next().unwrap_or_default());
    words.iter().find_map(name_in).unwrap_or_default().to_owned()
}

fn name_in(word: &Word) -> Option<&str> {
    let (option, name) = word.value.split_once('=')?;
    option.eq_ignore_ascii_case("name").then_some(name)
}

/// Returns where the name stands, without its quotes.
fn check_name(line: &str, word: &Word, name: &str, found: &mut Vec<Diagnostic>) -> Span {
    if !is_library_name(name) {
        let error = Diagnostic::syntax(word.span, "this cannot be a library's name");
        found.push(if is_library_name(name.trim_matches(QUOTES)) {
            error.help("remove the quotes, or write one pair").in_set(CheckSet::Third)
        } else {
            error.help("use ASCII letters, digits and `_`")
        });
    }
    let spelled = line[word.span.range()].trim_end_matches(QUOTES);
    let bare = spelled.split_once('=').map_or(spelled, |(_, name)| name.trim_start_matches(QUOTES));
    let end = word.span.start + spelled.len();
    Span::new(end - bare.len(), end)
}

/// A function's name follows the same rule.
pub(crate) fn is_library_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub(crate) fn suggest_flag(flag: &str) -> String {
    closest(flag, FLAGS).map_or_else(
        || format!("the flags are {}, and on Upstash {}", FLAGS[..5].join(", "), FLAGS[5]),
        |near| format!("did you mean `{near}`?"),
    )
}

fn unknown_flag(flag: &str, at: Span) -> Diagnostic {
    let error = Diagnostic::syntax(at, format!("`{flag}` is not a shebang flag"));
    closest(flag, FLAGS)
        .into_iter()
        .fold(error.help(suggest_flag(flag)), |error, near| error.fix(at, near))
}

fn is_bare(line: &str, word: &Word) -> bool {
    line[word.span.range()] == word.value
}

/// Splits the line at blanks. A word may end in a quoted part, as in `flags="a,b"`.
///
/// Any other quote stays in its word, which is then no valid option. Nor is a word with a quoted blank.
fn words(line: &str) -> Vec<Word> {
    let parts = line.split([' ', '\t', '\x0c']).map(|part| part.trim_start_matches('\x0b'));
    let word = |part: &str| {
        let start = part.as_ptr().addr() - line.as_ptr().addr();
        let value = unquote(part).unwrap_or_else(|| part.to_owned());
        Word { span: Span::new(start, start + part.len()), value }
    };
    parts.filter(|part| !part.is_empty()).map(word).collect()
}

fn unquote(word: &str) -> Option<String> {
    let (before, rest) = word.split_at(word.find(QUOTES)?);
    let (quote, rest) = rest.split_at(1);
    let (mut value, mut quoted) = (before.to_owned(), rest.strip_suffix(quote)?);
    // Between double quotes, `\x41` and `\A` both stand for `A`.
    while let Some((plain, escape)) = quoted.split_once('\\').filter(|_| quote == "\"") {
        let hex = escape.strip_prefix('x').and_then(|rest| rest.get(..2));
        let (character, length) = match hex.and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => (char::from(byte), 3),
            // `\n` and its like are control characters, which no option can hold.
            None => (escape.chars().next().filter(|&c| c.is_ascii() && !"nrtba".contains(c))?, 1),
        };
        value += plain;
        value.push(character);
        quoted = &escape[length..];
    }
    Some(value + quoted)
}
