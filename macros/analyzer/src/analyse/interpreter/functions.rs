//! Which of the script's functions have been analysed, and which still must be.
//!
//! A function is entered with its arguments at each call that is in sight. One that may also be called
//! from out of sight "escapes", and is analysed once more at the end, with unknown arguments.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::analyse::facts::Reach;
use crate::parse::ast::FunctionId;

type ByName<'a> = BTreeMap<&'a [u8], Vec<FunctionId>>;

#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is independent of the others")]
pub(super) struct Progress {
    pub(super) entered: bool,
    pub(super) running: bool,
    /// A call of it has been a condition, as in `if find(id) then use(find(id)) end`.
    pub(super) is_tested: bool,
    /// It is a field of a module table, whose reads are followed.
    pub(super) is_in_module: bool,
    /// The reach of the code that let it escape. `Dead` if none has.
    escaped: Reach,
}

#[derive(Clone, Default)]
pub(super) struct Functions<'a> {
    progress: BTreeMap<FunctionId, Progress>,
    escaped: Vec<FunctionId>,
    /// Those that were put into a table under a constant name.
    stored: Vec<FunctionId>,
    /// The stored ones whose name no live code has read yet.
    waiting: ByName<'a>,
    /// Every function whose definition has been passed, even in dead code.
    pub(super) defined: Vec<FunctionId>,
    /// The functions that were still `waiting` when a library's top level ended. Any callback may read them.
    inherited: Rc<ByName<'a>>,
    /// A library's callbacks have contracts of their own, so each is analysed in a run of its own.
    callbacks: Rc<BTreeSet<FunctionId>>,
    /// The library's top level let a function escape, which any unknown call could reach.
    pub(super) has_unseen: bool,
}

impl<'a> Functions<'a> {
    /// What each callback starts with, once the top level has run.
    pub(super) fn for_callbacks(self, callbacks: &[FunctionId]) -> Self {
        let callbacks: Rc<BTreeSet<_>> = Rc::new(callbacks.iter().copied().collect());
        let has_unseen = self.escaped.iter().any(|function| !callbacks.contains(function));
        Self { inherited: Rc::new(self.waiting), callbacks, has_unseen, ..Self::default() }
    }

    pub(super) fn progress(&mut self, function: FunctionId) -> &mut Progress {
        self.progress.entry(function).or_default()
    }

    /// Marks a callback as done with, when its registration is found.
    pub(super) fn leave_to_its_own_run(&mut self, callback: FunctionId) {
        (self.progress(callback).entered, self.progress(callback).escaped) = (true, Reach::Live);
        self.escaped.retain(|&function| function != callback);
    }

    pub(super) fn escape(&mut self, function: FunctionId, here: Reach) {
        if self.progress(function).escaped < here && !self.callbacks.contains(&function) {
            self.progress(function).escaped = here;
            self.escaped.push(function);
        }
    }

    pub(super) fn store(&mut self, name: &'a [u8], function: FunctionId) {
        self.waiting.entry(name).or_default().push(function);
        self.stored.push(function);
    }

    /// Live code has read a field of this name, or of any name, and so may call what was stored under it.
    pub(super) fn ask_for(&mut self, name: Option<&[u8]>) {
        let asked = if let Some(name) = name {
            [self.waiting.remove(name), self.inherited.get(name).cloned()]
                .into_iter()
                .flatten()
                .collect()
        } else {
            let inherited = std::mem::take(&mut self.inherited);
            std::mem::take(&mut self.waiting)
                .into_values()
                .chain(inherited.values().cloned())
                .collect::<Vec<_>>()
        };
        asked.into_iter().flatten().for_each(|function| self.escape(function, Reach::Live));
    }

    /// The next function to analyse with unknown arguments, and its reach.
    pub(super) fn next_without_caller(&mut self) -> Option<(FunctionId, Reach)> {
        // A stored function that nothing asked for is probably unused, so it gets no errors.
        while self.escaped.is_empty()
            && let Some(function) = self.stored.pop()
        {
            if !self.progress(function).is_in_module {
                self.escape(function, Reach::Guarded);
            }
        }
        if let Some(function) = self.escaped.pop() {
            return Some((function, self.progress(function).escaped));
        }
        let mut defined = std::iter::from_fn(|| self.defined.pop());
        let unused =
            defined.find(|function| self.progress.get(function).is_none_or(|it| !it.entered))?;
        Some((unused, Reach::Dead))
    }
}
