//! What a loop does to its counter, its variables and the tables that it fills.

use std::collections::BTreeMap;

use super::{Estimate, Id, Inputs, Number, Risks, Role, TableId, TableLayout};
use crate::analyse::{Analyser, Value, Values};
use crate::kinds::Kinds;
use crate::parse::ast::{Arithmetic, ExprId, ExprKind, Loop, LoopKind, Unary, VarId};

/// One pass of a loop.
pub(super) struct LoopPass {
    /// The counter, or any value that is new in this pass.
    counter: Estimate,
    variable: Option<VarId>,
    /// It counts in steps of one, up to its table's length.
    visits_last: bool,
    /// Its risks say whether there may be no pass, or too many.
    passes: Number,
    /// Those of the table that it walks.
    inputs: Inputs,
    /// Tables from this one on were made inside it.
    first_table: TableId,
    /// How many branches and loops are around its body.
    nesting: usize,
    grown: BTreeMap<Id, Growth>,
}

/// A table that a pass stores an item in.
struct Growth {
    list: Estimate,
    /// The store leaves a hole when a pass skips it.
    slot: Option<ExprId>,
    is_in_every_pass: bool,
}

/// A pass that has ended.
pub(crate) struct Walked(LoopPass);

/// A table is read at the counter of a loop over another table, inside a loop over itself.
pub(crate) struct StrayIndex {
    pub(crate) read: ExprId,
    /// The counter of its own loop.
    pub(crate) counter: VarId,
}

impl Estimate {
    /// A variable at the start of any pass, once a pass has left it as `assigned`.
    pub(crate) fn after_a_pass(mut self, assigned: &Self) -> Self {
        if assigned.has(Risks::FRACTION) {
            self.number =
                self.number.risking(Risks::FRACTION, assigned.number.source_of(Risks::FRACTION));
        }
        Self { time: self.time.join(assigned.time), ..self }
    }
}

/// The identity of a note that is present on the paths of a pass that have stored in the list.
fn mark(list: Id, counter: &Estimate) -> Id {
    list.and(u64::MAX, counter.id)
}

impl<'a> Analyser<'a> {
    /// A variable that the loop assigns, at the start of any pass.
    pub(crate) fn at_any_pass(&mut self, before: &Estimate) -> Estimate {
        let mut number =
            before.number.keeping(Risks::FRACTION).within(f64::NEG_INFINITY, f64::INFINITY);
        number.is_odd = None;
        Estimate {
            number,
            time: before.time,
            ..self.likely.unknown(before.inputs.and(Inputs::TALLY))
        }
    }

    /// Starts a pass, and returns its counter and its item.
    pub(crate) fn start_walk(&mut self, repeated: &Loop, header: &Values<'a>) -> [Estimate; 2] {
        let mut walk = LoopPass {
            counter: self.likely.unknown(Inputs::OTHER),
            variable: None,
            visits_last: false,
            passes: Number::NATURAL,
            inputs: Inputs::NONE,
            first_table: TableId(self.facts.tables.len()),
            nesting: self.likely.nesting + 1,
            grown: BTreeMap::new(),
        };
        let mut item = Estimate::UNKNOWN;
        let over = match &repeated.kind {
            LoopKind::Numeric(variable, bounds) => {
                let [from, to, step] = [0, 1, 2].map(|index| header.get(index).estimate);
                let step =
                    if bounds.len() == 3 { step.number } else { Number::exactly(1.0, bounds[0]) };
                let (least, most) = if step.high < 0.0 { (to, from) } else { (from, to) };
                let mut number =
                    Number::between(least.number.low, most.number.high.max(least.number.low));
                number.is_odd = from.number.is_odd.filter(|_| step.is_odd == Some(false));
                walk.visits_last = step.constant() == Some(1.0)
                    && matches!(self.chunk.kind(bounds[1]), ExprKind::Unary(Unary::Length, _));
                if least.number.constant() == Some(0.0) {
                    number =
                        number.risking(Risks::ZERO_FIRST, bounds[usize::from(step.high < 0.0)]);
                }
                let table = if let Role::Length(table) = most.role { table } else { None };
                (walk.counter.number, walk.counter.role) = (number, Role::Counter(table));
                walk.variable = Some(*variable);
                // A loop in steps of 1000 is how a list is cut into pieces.
                matches!(most.role, Role::Length(_)).then_some(most).filter(|_| step.high <= 3.0)
            }
            LoopKind::Generic(variables, values) => {
                let list = header.get(1).estimate;
                let layout = list.table.map(|table| self.facts[table].layout);
                if layout.is_some_and(|layout| {
                    !matches!(layout, TableLayout::Own | TableLayout::Decoded)
                }) || self.is_ipairs(values[0])
                {
                    walk.counter.number = Number::NATURAL.at_least(1.0);
                    walk.counter.role = Role::Counter(list.table);
                    walk.variable = Some(variables[0]).filter(|&it| self.chunk[it].name != "_");
                }
                item = self.item(&list, &walk.counter, values[0]);

                Some(list)
            }
            LoopKind::While(_) | LoopKind::RepeatUntil(_) => None,
        };
        if let Some(over) = over {
            (walk.passes, walk.inputs) = (over.number, over.inputs);
            if over.has(Risks::EMPTY) {
                self.env
                    .notes
                    .change(over.id, |note| note.number = Some(over.number.at_least(1.0)));
            }
        }
        let counter = walk.counter;
        self.likely.nesting += 1;
        self.likely.loops.push(walk);
        [counter, item]
    }

    pub(crate) fn is_conditional_in_loop(&self) -> bool {
        self.likely.loops.last().is_some_and(|walk| self.likely.nesting > walk.nesting)
    }

    fn is_ipairs(&self, iterator: ExprId) -> bool {
        matches!(self.chunk.kind(iterator), ExprKind::Call(call) if self.facts.value(call.callee).is_builtin("ipairs"))
    }

    /// Ends the pass, where the loop comes round again.
    pub(crate) fn end_walk(&mut self) -> Walked {
        self.likely.nesting -= 1;
        let mut walk = self.likely.loops.pop().expect("a pass has started");
        for (&list, growth) in &mut walk.grown {
            growth.is_in_every_pass =
                self.is_dead() || self.env.notes.get(mark(list, &walk.counter)).is_present;
        }
        Walked(walk)
    }

    /// Gives the tables that the loop filled their lengths. It `ends_early` if it has a `break`.
    pub(crate) fn after_walk(&mut self, Walked(walk): Walked, ends_early: bool) {
        for Growth { list, slot, is_in_every_pass } in walk.grown.into_values() {
            let Some(table) = list.table else { continue };
            let made_at = self.facts[table].made_at;
            let mut length = self.env.notes.get(list.id).number.unwrap_or(list.number);
            length = length.within(length.low, f64::INFINITY);
            if is_in_every_pass && !walk.passes.has(Risks::EMPTY) {
                length = length.without(Risks::EMPTY);
            } else if self.facts[table].layout == TableLayout::Own {
                length = length.risking(Risks::EMPTY, made_at);
            }
            if walk.passes.has(Risks::UNBOUNDED) && !ends_early && !self.facts[table].is_measured {
                length = length.risking(Risks::UNBOUNDED, walk.passes.source_of(Risks::UNBOUNDED));
            }
            if let Some(slot) = slot.filter(|_| !is_in_every_pass) {
                length = length.risking(Risks::HOLES, slot);
            }
            self.env.notes.change(list.id, |note| note.number = Some(length));
            let contents = &mut self.facts[table];
            (contents.filled_at, contents.is_peeked) = (self.likely.tested.clock, false);
            contents.filled_from = contents.filled_from.and(walk.inputs);
            let mark = self.register_growth(&list, None);
            if !length.has(Risks::EMPTY) {
                self.env.notes.change(mark, |note| note.is_present = true);
            }
        }
    }

    /// Notes a store in `list` for the loop around it.
    pub(super) fn note_growth(&mut self, list: &Estimate, slot: Option<ExprId>) {
        let mark = self.register_growth(list, slot);
        self.env.notes.change(mark, |note| note.is_present = true);
    }

    /// Returns the list's mark, unless no loop is around the store or the list was made inside it.
    fn register_growth(&mut self, list: &Estimate, slot: Option<ExprId>) -> Id {
        let is_outer = |walk: &&mut LoopPass| list.table < Some(walk.first_table);
        let Some(walk) = self.likely.loops.last_mut().filter(is_outer) else { return Id::NONE };
        walk.grown.entry(list.id).or_insert(Growth { list: *list, slot, is_in_every_pass: false });
        mark(list.id, &walk.counter)
    }

    /// `list[position] = value`, other than at the list's end.
    pub(super) fn fill(
        &mut self,
        list: &Estimate,
        position: &Estimate,
        value: &Value<'a>,
        at: ExprId,
    ) {
        let is_counter =
            self.likely.loops.last().is_some_and(|walk| walk.counter.id == position.id);
        let is_own = list.table.is_some_and(|table| self.facts[table].layout == TableLayout::Own);
        let may_be_nil = value.estimate.gap.is_some_and(|gap| gap.kinds == Kinds::NIL);
        let mut risks = Risks::empty();
        risks.set(
            Risks::FROM_ZERO,
            position.has(Risks::ZERO_FIRST) || position.number.constant() == Some(0.0),
        );
        risks.set(Risks::HOLES, is_counter && may_be_nil);
        if is_counter && (value.kinds == Kinds::NIL || (is_own && list.number.high == 0.0)) {
            self.note_growth(list, Some(at));
        }
        // `t[i + 1] = …` fills the places that the passes skip.
        if let (false, Role::Counter(_), Some(walk)) =
            (is_counter, position.role, self.likely.loops.last_mut())
        {
            walk.grown.entry(list.id).and_modify(|growth| growth.slot = None);
        }
        if !risks.is_empty() {
            self.env
                .notes
                .change(list.id, |note| note.number = note.number.map(|it| it.risking(risks, at)));
        }
    }

    /// A loop around `SCAN` gathers as much as there is.
    pub(super) fn note_scan(&mut self) {
        if let Some(walk) =
            self.likely.loops.last_mut().filter(|walk| walk.counter.role == Role::Unknown)
        {
            walk.passes.risks |= Risks::UNBOUNDED | Risks::EMPTY;
        }
    }

    /// Whether `key` is `i + 1` in every pass of `for i = 1, #table`.
    pub(super) fn is_past_the_end(&self, table: &Estimate, key: &Estimate) -> bool {
        self.likely.loops.last().is_some_and(|walk| {
            walk.visits_last
                && table.table.is_some()
                && [walk.counter.role, key.role] == [Role::Counter(table.table); 2]
                && key.id
                    == walk
                        .counter
                        .id
                        .and(Arithmetic::Add as u64 + 1, Estimate::number(1.0, ExprId(0)).id)
                && !self.is_conditional_in_loop()
        })
    }

    pub(super) fn note_stray_index(&mut self, read: ExprId, table: &Estimate, key: &Estimate) {
        let Role::Counter(Some(other)) = key.role else { return };
        let own =
            self.likely.loops.iter().rfind(|walk| walk.counter.role == Role::Counter(table.table));
        if let Some(counter) = own.and_then(|walk| walk.variable)
            && table.table.is_some_and(|table| table != other)
            && !self.is_dead()
        {
            self.facts.stray_indices.push(StrayIndex { read, counter });
        }
    }
}
