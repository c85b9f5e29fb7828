//! `KEYS` and `ARGV`, from their types, names and descriptions.

use super::names::{self, Hint};
use super::number::EXACT;
use super::{Absence, Estimate, Id, Inputs, Number, Risks, Role, TableId};
use crate::analyse::Analyser;
use crate::contract::{Content, Contract, Described, Entry, Form, PerTable, Sent, TableName};
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;
use crate::server::time::TimeMeasure;

/// One table's entries.
#[derive(Default)]
pub(super) struct DeclaredEntries {
    /// Those before any list. Each says how it may be missing.
    fixed: Vec<(Estimate, Option<Absence>)>,
    /// The fields of one item of the list.
    group: Vec<(Estimate, Option<Absence>)>,
    /// The list's description says that it may be empty.
    allows_none: bool,
}

pub(super) fn declared(contract: &Contract, text: &str) -> PerTable<DeclaredEntries> {
    let mut tables = PerTable::<DeclaredEntries>::default();
    for name in TableName::BOTH {
        for (index, entry) in (1..).zip(&contract.tables[name].entries) {
            let description = description(contract, text, name, index, entry);
            let hint = names::of_entry(&entry.name, description);
            let sent = entry.ty.as_ref().map_or(&[Sent::UNKNOWN][..], |ty| &ty.sent);
            let table = &mut tables[name];
            if entry.form == Form::List {
                table.allows_none = names::allows_none(description);
                // The description is of the list, and the name of a whole group.
                let hint = Some(Hint { risks: Risks::empty(), ..hint }).filter(|_| sent.len() == 1);
                let field =
                    |sent: &Sent| (of_type(*sent, hint), sent.is_optional.then_some(Absence::None));
                table.group = sent.iter().map(field).collect();
            } else {
                let sent = if let [only] = sent { *only } else { Sent::UNKNOWN };
                let absence = match entry.form {
                    Form::Omittable => Some(Absence::Entry(name)),
                    _ => sent.is_optional.then_some(Absence::None),
                };
                let is_key = name == TableName::Keys;
                let mut estimate =
                    if is_key { Estimate::UNKNOWN } else { of_type(sent, Some(hint)) };
                if estimate.has(Risks::WIDE)
                    && hint.role != Role::Identifier
                    && names::is_modest(&entry.name)
                {
                    estimate.number.risks.remove(Risks::WIDE);
                }
                table.fixed.push((estimate, absence));
            }
        }
    }
    tables
}

/// Beside a signature, the header's line still describes the entry.
fn description<'c>(
    contract: &'c Contract,
    text: &'c str,
    name: TableName,
    index: usize,
    entry: &'c Entry,
) -> &'c str {
    match contract.described.as_ref().map(|described| &described[name]) {
        None => &entry.description,
        Some(Described::Annotations(header)) => header.at(index).map_or("", |it| &it.description),
        Some(Described::Prose(lines)) => {
            let line = lines.binary_search_by_key(&index, |&(index, _)| index).ok();
            let line = line.and_then(|at| text[lines[at].1.range()].split_once(']'));
            line.map_or("", |(_, prose)| prose)
        }
    }
}

#[expect(clippy::cast_precision_loss, reason = "a range need not be exact")]
fn of_type(sent: Sent, hint: Option<Hint>) -> Estimate {
    let mut estimate = Estimate::UNKNOWN;
    match sent.content {
        Content::Unknown => {}
        Content::Text => estimate.role = Role::Text,
        Content::Float => estimate.number.risks = Risks::FRACTION | Risks::SMALL,
        Content::Time(time) if time.is_instant() => {
            (estimate.time, estimate.number) = (time, names::recent(Number::NATURAL, time));
        }
        Content::Time(time) => (estimate.time, estimate.number) = (time, Number::NATURAL),
        Content::Integer { least, greatest, may_be_zero } => {
            let least = if least == 0 && !may_be_zero { 1 } else { least };
            estimate.number = Number::between(least as f64, greatest as f64);
            // Nobody means a window of no length, nor one of 2^53 milliseconds.
            let time = hint.map_or(TimeMeasure::UNKNOWN, |hint| hint.time);
            estimate.number.risks.set(Risks::ZERO_ALLOWED, may_be_zero && !time.is_known());
            estimate.number.risks.set(Risks::WIDE, greatest as f64 > EXACT && !time.is_known());
        }
    }
    if let Some(hint) = hint {
        hint.apply(&mut estimate);
    }
    // The type has the last word: a `NonZeroU32` is not zero, whatever its description says.
    estimate.number = estimate.number.risking(Risks::empty(), None);
    estimate
}

impl Analyser<'_> {
    /// `KEYS` or `ARGV` itself.
    pub(crate) fn estimate_entries(&self, name: TableName) -> Estimate {
        let table = Some(TableId::of_entries(name));
        let declared = &self.likely.entries[name];
        let is_given =
            |(_, absence): &&(_, Option<Absence>)| *absence != Some(Absence::Entry(name));
        let least = u32::try_from(declared.fixed.iter().filter(is_given).count());
        let mut number = Number::NATURAL.at_least(least.map_or(0.0, f64::from));
        number.risks.set(Risks::EMPTY, declared.allows_none && declared.fixed.is_empty());
        let id = Id::MADE.with(u64::MAX - name as u64);
        Estimate { id, inputs: Inputs::length(name), number, table, ..Estimate::UNKNOWN }
    }

    /// `KEYS[key]` or `ARGV[key]`, where `table` is the estimate of the whole.
    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "it saturates")]
    pub(super) fn estimate_entry(
        &self,
        name: TableName,
        table: &Estimate,
        key: &Estimate,
        at: ExprId,
    ) -> Estimate {
        let DeclaredEntries { fixed, group, allows_none } = &self.likely.entries[name];
        let (first, is_constant) = (key.number.low as usize, key.number.constant().is_some());
        let in_list = first.checked_sub(fixed.len() + 1).filter(|_| !group.is_empty());
        let declared = match (in_list, key.number.is_odd) {
            _ if self.facts.unstable[name] => return Estimate::UNKNOWN,
            (Some(offset), _) if is_constant || group.len() == 1 => group.get(offset % group.len()),
            (Some(_), Some(is_odd)) if group.len() == 2 => {
                group.get((usize::from(!is_odd) + fixed.len()) % 2)
            }
            _ if is_constant => first.checked_sub(1).and_then(|index| fixed.get(index)),
            _ => None,
        };
        let (mut estimate, mut absence) = declared.copied().unwrap_or((Estimate::UNKNOWN, None));
        estimate.id = table.id.and(0, key.id);
        estimate.inputs = Inputs::entry(name, if is_constant { first } else { 0 });
        // A list that is the whole table often just stands for entries that nobody has declared.
        if is_constant && in_list.is_some() && (*allows_none || !fixed.is_empty()) {
            absence = Some(Absence::Entry(name));
        }
        match absence {
            Some(Absence::None) => estimate.or_missing(Absence::None, Kinds::STRING, at),
            Some(why) => {
                estimate.inputs = estimate.inputs.and(table.inputs);
                let is_counted = table.number.low >= key.number.low
                    || (in_list.is_some() && table.number.low.ceil() as usize > fixed.len());
                if is_counted { estimate } else { estimate.or_missing(why, Kinds::NIL, at) }
            }
            None => estimate,
        }
    }
}
