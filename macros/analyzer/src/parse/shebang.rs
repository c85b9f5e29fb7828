//! The `#!lua flags=…` line.

use crate::diagnostic::closest;
use crate::{Diagnostic, Span};

const FLAGS: [&str; 5] =
    ["no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys"];

/// A shebang, and where the flags that matter here stand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shebang {
    pub(crate) span: Span,
    pub(crate) no_writes: Option<Span>,
    pub(crate) no_cluster: Option<Span>,
}

pub(crate) fn shebang(text: &str, found: &mut Vec<Diagnostic>) -> Option<Shebang> {
    let line = text.lines().next().filter(|line| line.starts_with("#!"))?;
    let span = Span::new(0, line.len());
    let span_of = |word: &str| line.find(word).map_or(span, |at| Span::new(at, at + word.len()));
    let mut shebang = Shebang { span, no_writes: None, no_cluster: None };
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

fn unknown_flag(flag: &str, at: Span) -> Diagnostic {
    let error = Diagnostic::syntax(at, format!("`{flag}` is not a shebang flag"));
    match closest(flag, FLAGS) {
        Some(near) => error.help(format!("did you mean `{near}`?")).fix(at, near),
        None => error.help(format!("the flags are {}", FLAGS.join(", "))),
    }
}

/// The server lets a word end in a quoted part.
fn unquote(word: &str) -> String {
    let unquoted =
        ['"', '\''].into_iter().find_map(|quote| word.strip_suffix(quote)?.split_once(quote));
    unquoted.map_or_else(|| word.to_owned(), |(before, quoted)| format!("{before}{quoted}"))
}
