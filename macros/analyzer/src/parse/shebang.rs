//! A script's `#!lua flags=…` line, or a library's `#!lua name=…`.

use crate::diagnostic::closest;
use crate::{Diagnostic, Span};

pub(crate) const FLAGS: [&str; 5] =
    ["no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys"];

/// A shebang, and where the flags that matter here stand. A function's are in its registration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shebang {
    pub(crate) span: Span,
    /// A library's name.
    pub(crate) name: Option<Span>,
    pub(crate) no_writes: Option<Span>,
    pub(crate) no_cluster: Option<Span>,
}

pub(crate) fn shebang(text: &str, found: &mut Vec<Diagnostic>) -> Option<Shebang> {
    let line = text.lines().next().filter(|line| line.starts_with("#!"))?;
    let span = Span::new(0, line.len());
    let span_of = |word: &str| line.find(word).map_or(span, |at| Span::new(at, at + word.len()));
    let mut shebang = Shebang { span, name: None, no_writes: None, no_cluster: None };
    let mut words = line.split_ascii_whitespace();

    // Valkey takes the name in any letter case.
    if !words.next().is_some_and(|engine| engine.eq_ignore_ascii_case("#!lua")) {
        found.push(
            Diagnostic::syntax(span, "a shebang must start with `#!lua`")
                .help("write `#!lua`, or remove the line"),
        );
        return Some(shebang);
    }
    if line.len() == text.len() {
        found.push(
            Diagnostic::syntax(span, "the shebang has no line end").help("add the script below it"),
        );
    }
    if let Some(word) = words.clone().find(|word| is_name_option(word)) {
        let at = |part: &str| {
            let start = part.as_ptr().addr() - line.as_ptr().addr();
            Span::new(start, start + part.len())
        };
        let name = word.split_once('=').map_or(word, |(_, name)| name.trim_matches(['"', '\'']));
        shebang.name = Some(at(name));
        if !is_library_name(name) {
            let error = Diagnostic::syntax(at(word), "this cannot be a library's name");
            found.push(error.help("use ASCII letters, digits and `_`"));
        }
        found.extend(words.filter(|other| !std::ptr::eq(*other, word)).map(|other| {
            Diagnostic::syntax(at(other), "a library's shebang takes nothing but its name")
                .help("flags go into each function's registration, and comments on another line")
        }));
        return Some(shebang);
    }
    for word in words {
        let unquoted = unquote(word);
        let Some(flags) = unquoted.strip_prefix("flags=") else {
            let title = format!("`{word}` is not a shebang option");
            found.push(
                Diagnostic::syntax(span_of(word), title)
                    .help("write `flags=a,b`, with no space after a comma"),
            );
            continue;
        };
        for flag in flags.split(',').filter(|_| !flags.is_empty()) {
            match flag {
                "no-writes" => shebang.no_writes = Some(span_of(flag)),
                "no-cluster" => shebang.no_cluster = Some(span_of(flag)),
                known if FLAGS.contains(&known) => {}
                "" => found.push(
                    Diagnostic::syntax(span_of(word), "a shebang flag is empty")
                        .help("remove the comma, or the space after it"),
                ),
                _ => found.push(unknown_flag(flag, span_of(flag))),
            }
        }
    }
    Some(shebang)
}

fn is_name_option(word: &str) -> bool {
    word.split_once('=').is_some_and(|(option, _)| option.eq_ignore_ascii_case("name"))
}

/// A function's name follows the same rule.
pub(crate) fn is_library_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub(crate) fn suggest_flag(flag: &str) -> String {
    closest(flag, FLAGS).map_or_else(
        || format!("the flags are {}", FLAGS.join(", ")),
        |near| format!("did you mean `{near}`?"),
    )
}

fn unknown_flag(flag: &str, at: Span) -> Diagnostic {
    let error = Diagnostic::syntax(at, format!("`{flag}` is not a shebang flag"));
    closest(flag, FLAGS)
        .into_iter()
        .fold(error.help(suggest_flag(flag)), |error, near| error.fix(at, near))
}

/// The server lets a word end in a quoted part.
fn unquote(word: &str) -> String {
    let unquoted =
        ['"', '\''].into_iter().find_map(|quote| word.strip_suffix(quote)?.split_once(quote));
    unquoted.map_or_else(|| word.to_owned(), |(before, quoted)| format!("{before}{quoted}"))
}
