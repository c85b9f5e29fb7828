//! What a value probably is: its range, its unit, whether it may be missing, what a table or a key holds.
//!
//! The rest of the analysis proves things, and so must give up often. This part follows what people
//! mean instead: it believes a name such as `ttl_ms`, and takes a test that it cannot follow for a good one.
//! It rides along with the same pass, but never decides a kind or what can run. So a finding that rests
//! on an [`Estimate`] is a warning.
//!
//! An estimate starts in `entries`, `replies` or `names`, and changes in `operators`, `library`, `tables` and
//! `loops`. What `guards` and `keys` find out holds only on one path, and is kept in `notes`.

mod contents;
mod entries;
mod estimate;
mod guards;
mod identity;
mod keys;
mod library;
mod loops;
mod names;
mod notes;
mod number;
mod operators;
mod replies;
mod tables;
mod tested;

pub(crate) use contents::{Contents, TableId, TableLayout, Unpacked};
pub(crate) use estimate::{Absence, Estimate, Gap, Role};
pub(crate) use identity::{Id, Inputs};
pub(crate) use keys::{Certain, KeyState, KeyUse};
pub(crate) use loops::StrayIndex;
pub(crate) use names::names_an_instant;
pub(super) use notes::{NoteChanges, Notes};
pub(crate) use number::{EXACT, Number, Risks};

use super::{Analyser, Value};
use crate::contract::{Contract, PerTable};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, Chunk, ExprId, ExprKind, VarId};

/// What the pass keeps besides its variables and notes.
pub(super) struct Estimator {
    /// Of each expression, at its latest visit.
    latest: Vec<Estimate>,
    entries: PerTable<entries::DeclaredEntries>,
    tested: tested::Tested,
    loops: Vec<loops::LoopPass>,
    /// How many branches and loops are around the code at hand.
    pub(super) nesting: usize,
    /// A command may have removed or replaced any key.
    lost_keys: bool,
    made_ids: u64,
}

impl Estimator {
    pub(super) fn new(chunk: &Chunk<'_>, contract: &Contract, text: &str) -> Self {
        Self {
            latest: vec![Estimate::UNKNOWN; chunk.exprs.len()],
            entries: entries::declared(contract, text),
            tested: tested::Tested::new(),
            loops: Vec::new(),
            nesting: 0,
            lost_keys: false,
            made_ids: 0,
        }
    }

    fn new_id(&mut self) -> Id {
        self.made_ids += 1;
        Id::MADE.with(self.made_ids)
    }

    /// A value that is like no other, and is computed from `inputs`.
    fn unknown(&mut self, inputs: Inputs) -> Estimate {
        Estimate { id: self.new_id(), inputs, ..Estimate::UNKNOWN }
    }
}

impl<'a> Analyser<'a> {
    /// Completes the value of `id`, whose parts have just been evaluated.
    pub(super) fn estimate(&mut self, id: ExprId, value: &mut Value<'a>) {
        match &self.chunk.exprs[id.0].kind {
            ExprKind::String(text) => value.estimate = Estimate::text(text),
            ExprKind::Number(number) => value.estimate = Estimate::number(*number, id),
            ExprKind::Table(fields) => value.estimate = self.construct(id, fields),
            ExprKind::Paren(_) => {}
            kind => {
                match *kind {
                    ExprKind::Index(..) if value.is_builtin("math.huge") => {
                        value.estimate = Estimate::number(f64::INFINITY, id);
                    }
                    ExprKind::Index(table, key) => value.estimate = self.read_item(id, table, key),
                    ExprKind::Unary(operator, operand) => {
                        value.estimate = self.estimate_unary(id, operator, operand);
                    }
                    ExprKind::Binary(Binary::And | Binary::Or, left, right) => {
                        self.estimate_choice(id, left, right, &mut value.estimate);
                    }
                    ExprKind::Binary(operator, left, right) => {
                        value.estimate = self.estimate_binary(id, operator, left, right);
                    }
                    _ => {}
                }
                self.refine(&mut value.estimate);
            }
        }
        self.likely.latest[id.0] = value.estimate;
    }

    /// Adds what the script has found out since the value was made.
    pub(super) fn refine(&self, estimate: &mut Estimate) {
        self.env.notes.apply(estimate);
        if let Some(gap) = estimate.gap {
            let is_excused = match gap.why {
                Absence::Parameter => self.frame.is_contingent,
                why => self.likely.tested.by_another(
                    why.evidence(estimate.inputs),
                    estimate.tested_as(),
                    0,
                ),
            };
            if is_excused {
                estimate.gap = None;
            }
        }
        if estimate.number.has(Risks::EXCUSABLE) {
            self.excuse(estimate);
        }
    }

    /// Drops the risks that a test may have ruled out in a way that cannot be followed.
    fn excuse(&self, estimate: &mut Estimate) {
        let tested = &self.likely.tested;
        if tested.has_compared(estimate.inputs) {
            estimate.number.risks.remove(Risks::DIFFERENCE);
        }
        let contents = estimate.table.map(|table| &self.facts[table]);
        let (since, walked) =
            contents.map_or((0, Inputs::NONE), |it| (it.filled_at, it.filled_from));
        let evidence = estimate.inputs.and(walked).of_replies_or_loops();
        if contents.is_some_and(|contents| contents.is_peeked)
            || tested.by_another(evidence, estimate.id, since)
        {
            estimate.number.risks.remove(Risks::EMPTY);
        }
    }

    /// Gives a variable's value an identity, so that tests of it count.
    pub(super) fn identify(&mut self, value: &mut Value<'a>) {
        if value.estimate.id == Id::NONE {
            value.estimate.id = self.likely.new_id();
        }
    }

    /// Adds what a variable's name says of its first value.
    pub(super) fn name_value(&mut self, variable: VarId, value: &mut Value<'a>) {
        self.identify(value);
        if value.kinds.intersects(Kinds::SCALAR) && value.estimate.table.is_none() {
            names::of_name(self.chunk[variable].name).apply(&mut value.estimate);
        }
    }

    /// The estimate of an expression that has just been evaluated.
    fn latest(&self, id: ExprId) -> Estimate {
        self.likely.latest[id.0]
    }
}
