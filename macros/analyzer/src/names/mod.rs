//! Finds the index that each `KEYS.lock` or `ARGV.ttl` stands for.
//!
//! `rewrite` then puts the indices into the text that is sent, and `tree` into the tree that is analysed.

mod editor;
mod findings;
mod handling;
mod tree;
mod unmentioned;
mod uses;

use std::collections::BTreeMap;

pub(crate) use editor::for_editor;
pub use editor::{Name, NameUse};
pub(crate) use handling::Handling;
pub(crate) use uses::Use;

use crate::contract::{BuiltKey, Contract, Form, TableName};
use crate::parse::ast::{Chunk, ExprId, FunctionId};
use crate::{CheckSet, Diagnostic};
use uses::Obstacle;

/// What a name stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target<'a> {
    /// The entry with this index.
    Entry(usize),
    /// The entries from this index on.
    List(usize),
    /// A key of the block, which the Lua builds.
    Built(&'a BuiltKey),
}

/// The uses that are replaced, in a script or in all of a library's callbacks.
#[derive(Default)]
pub(crate) struct Resolved<'a> {
    uses: BTreeMap<ExprId, (&'a Use, Target<'a>)>,
    /// How many arguments are sent only for the keys that the Lua builds.
    pub(crate) hidden_arguments: usize,
}

/// A list that is copied into a local before the first statement of `function`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ListCopy {
    pub(crate) function: FunctionId,
    pub(crate) table: TableName,
    pub(crate) first: usize,
}

impl<'a> Resolved<'a> {
    /// Gives each use its entry in `contract`, or reports why it has none.
    pub(crate) fn add(
        &mut self,
        uses: &'a [Use],
        contract: &'a Contract,
        chunk: &Chunk<'_>,
        found: &mut Vec<Diagnostic>,
    ) {
        self.hidden_arguments = contract.block.as_ref().map_or(0, |it| it.hidden.len());
        for one in uses.iter().filter(|one| !contract.tables[one.table].broken) {
            let finding = match (targets(one, contract), one.obstacle) {
                (_, Some(Obstacle::Indirect(_))) => continue,
                (_, Some(Obstacle::Assigned(at))) => findings::assigned(one, at),
                ([None, None], _) => findings::unknown(one, contract),
                (_, Some(Obstacle::Shifted(at))) => findings::shifted(one, at),
                ([Some(own), Some(other)], _) if own != other => findings::ambiguous(one),
                ([Some(target), _] | [_, Some(target)], None) => {
                    found.extend(self.insert(one, target, chunk).err());
                    continue;
                }
            };
            // Blocks and headers without numbers are newer than sets 1 and 2, so an error breaks no old build.
            let is_new = contract.is_unnumbered || contract.block.is_some();
            let set = if is_new { CheckSet::First } else { finding.set };
            found.extend(one.is_needed.then_some(Diagnostic { set, ..finding }));
        }
    }

    /// Notes that `one` is replaced by `target`, unless no text could be sent for that.
    fn insert(
        &mut self,
        one: &'a Use,
        target: Target<'a>,
        chunk: &Chunk<'_>,
    ) -> Result<(), Diagnostic> {
        match target {
            // These add code, which a function that nothing mentions does not need.
            Target::List(_) | Target::Built(_) if !one.is_needed => return Ok(()),
            Target::Built(built) => findings::check_call(one, built, chunk)?,
            Target::List(_) | Target::Entry(_) => {}
        }
        let (_, earlier) = self.uses.entry(one.expr).or_insert((one, target));
        if *earlier == target { Ok(()) } else { Err(findings::numbered_twice(one)) }
    }

    /// Reports names that are read from a helper's parameter, where they are nil.
    ///
    /// Call it after every `add`: the helper may be another function's callback, whose names are replaced.
    pub(crate) fn check_helpers(&self, uses: &[Use], contract: &Contract) -> Vec<Diagnostic> {
        let is_wrong = |one: &Use| {
            let (target, given) = (targets(one, contract), self.uses.get(&one.expr).map(|it| it.1));
            one.is_needed && target[0].or(target[1]).is_some_and(|it| Some(it) != given)
        };
        let finding = |one: &Use| match one.obstacle? {
            Obstacle::Indirect(at) if is_wrong(one) => Some(findings::indirect(one, at)),
            _ => None,
        };
        uses.iter().filter_map(finding).collect()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'a Use, Target<'a>)> {
        self.uses.values().copied()
    }

    /// Each list that is used, and its uses.
    pub(crate) fn lists(&self) -> BTreeMap<ListCopy, Vec<ExprId>> {
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        for (&Use { function, table, expr, .. }, target) in self.iter() {
            if let Target::List(first) = target {
                lists.entry(ListCopy { function, table, first }).or_default().push(expr);
            }
        }
        lists
    }

    /// Replaces the names in the tree. The spans stay, so findings show the user's spelling.
    pub(crate) fn apply(&self, chunk: &mut Chunk<'_>) {
        for (one, target) in self.iter() {
            match (target, one.call) {
                (Target::Entry(index), _) => tree::number(chunk, one.expr, index),
                (Target::Built(built), Some(call)) => tree::build_key(chunk, call, built),
                _ => {}
            }
        }
        for (list, uses) in self.lists() {
            tree::copy_list(chunk, list, &uses);
        }
    }
}

/// Looks a name up twice: in the declared entries, and in a numbered header that a signature overrides.
fn targets<'a>(one: &Use, contract: &'a Contract) -> [Option<Target<'a>>; 2] {
    let block =
        contract.block.iter().filter(|_| one.table == TableName::Keys && one.call.is_some());
    if let Some(built) = block.flat_map(|it| &it.built).find(|it| it.key.name == one.name) {
        return [Some(Target::Built(built)), None];
    }
    contract.naming(one.table).map(|table| {
        let (index, entry) = (1..).zip(&table?.entries).find(|(_, it)| it.name == one.name)?;
        Some(if entry.form == Form::List { Target::List(index) } else { Target::Entry(index) })
    })
}
