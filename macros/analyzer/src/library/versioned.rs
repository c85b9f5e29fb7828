//! The text that loads a library under names with a suffix. Every line keeps its number.

use std::collections::BTreeSet;

use crate::Span;
use crate::parse::ast::{Chunk, ExprKind};

/// The places in a library's text that decide its names.
#[derive(Debug, Default)]
pub(super) struct Names {
    /// The `shop` of `#!lua name=shop`.
    library: Span,
    /// Each `….register_function` that is read.
    registrars: Vec<Span>,
    /// `function_name` and `callback`, in each letter case that occurs.
    spellings: [BTreeSet<String>; 2],
}

impl Names {
    pub(super) fn of(chunk: &Chunk<'_>, library: Span) -> Self {
        let spellings = ["function_name", "callback"].map(|field| {
            let others = chunk.exprs.iter().filter_map(|expr| match &expr.kind {
                ExprKind::String(text) if text.eq_ignore_ascii_case(field.as_bytes()) => {
                    str::from_utf8(text).ok()
                }
                _ => None,
            });
            others.chain([field]).map(|spelling| format!("'{spelling}'")).collect()
        });
        let registrars = chunk.members_named("register_function").map(|id| chunk[id].span);
        Self { library, registrars: registrars.collect(), spellings }
    }

    pub(super) fn add_suffix(&self, text: &str, suffix: &str) -> String {
        let lines = include_str!("versioned.lua").lines().map(str::trim);
        let code: Vec<_> =
            lines.filter(|line| !line.is_empty() && !line.starts_with("--")).collect();
        let [names, callbacks] = self.spellings.clone().map(|set| Vec::from_iter(set).join(", "));
        let preamble = (code.join(" ") + " ")
            .replace("$FUNCTION_NAME", &names)
            .replace("$CALLBACK", &callbacks)
            .replace("$SUFFIX", suffix);

        let second_line = text.find('\n').map_or(text.len(), |end| end + 1);
        let mut insertions = vec![(self.library.end, suffix), (second_line, &preamble)];
        for span in &self.registrars {
            insertions.extend([(span.start, " __versioned("), (span.end, ")")]);
        }
        insertions.sort_by_key(|&(at, _)| at);
        let (mut versioned, mut copied) = (String::new(), 0);
        for (at, insertion) in insertions {
            versioned.extend([&text[copied..at], insertion]);
            copied = at;
        }
        versioned + &text[copied..]
    }
}
