//! Runs the checks on an entry point, so that an improved analysis adds no findings to the sets already released.
//!
//! What built under a set of checks must keep building. So wherever the interpreter follows more than it
//! did in an earlier release, it first asks `may_go_further`. If it has asked, the entry point is analysed
//! again without those abilities, and a finding that then does not come up moves to the newest set.

use std::collections::HashSet;

use super::{Context, Found, Input, OF_BODY};
use crate::analyse::{EntryPoint, Facts, Interpreter, Outline};
use crate::parse::ast::FunctionId;
use crate::{CheckSet, Diagnostic, Level};

/// The analyses of one file.
pub(crate) struct Analyses<'a> {
    outline: &'a Outline<'a>,
    callbacks: &'a [FunctionId],
    newest: Option<Interpreter<'a>>,
    released: Option<Interpreter<'a>>,
}

pub(super) struct Checked<'a> {
    pub(super) cx: Context<'a>,
    pub(super) found: Found,
    /// For a library's top level: the facts as the released sets know them.
    pub(super) released: &'a Facts<'a>,
}

impl<'a> Analyses<'a> {
    /// `callbacks` is empty for a script, and for a library's top level.
    pub(crate) fn new(outline: &'a Outline<'a>, callbacks: &'a [FunctionId]) -> Self {
        Self { outline, callbacks, newest: None, released: None }
    }

    /// `input` has the entry point's own contract.
    pub(super) fn check(&mut self, input: Input<'a>, entry: EntryPoint) -> Checked<'_> {
        let Self { outline, callbacks, newest, released } = self;
        let start = |set| Interpreter::new(outline, input.contract, set, callbacks);
        let facts = newest.get_or_insert_with(|| start(CheckSet::Third)).run(entry, input.contract);
        let cx = Context::new(input, outline, entry, facts);
        let mut found = findings(&cx);
        // What a library registers decides which Rust functions exist, so that must stay as it was too.
        let registers = !facts.registrations.is_empty() && facts.set == CheckSet::Third;
        if !registers && found.iter().all(|finding| finding.set >= facts.set) {
            return Checked { cx, found, released: facts };
        }
        let released =
            released.get_or_insert_with(|| start(CheckSet::Second)).run(entry, input.contract);
        let mut older = findings(&Context::new(input, outline, entry, released));
        let key = |it: &Diagnostic| (it.check, it.span(), it.set as u8, it.is_proven);
        let known: HashSet<_> = older.iter().map(key).collect();
        found.iter_mut().filter(|it| !known.contains(&key(it))).for_each(|it| it.set = facts.set);
        // Keep the older analysis' errors too. The newer one may find them in another entry point, which would move
        // them to the newest set. The report drops repeats.
        older.retain(|it| {
            it.is_proven && it.check.is_some_and(|check| check.default_level() == Level::Deny)
        });
        found.extend(older);
        Checked { cx, found, released }
    }
}

fn findings(cx: &Context<'_>) -> Found {
    let mut found = Vec::new();
    for check in OF_BODY {
        check(cx, &mut found);
    }
    found
}
