//! `numkeys` and `numargs`: an index that is 0 or beyond those declared.

use super::counts::{amount, for_table, with_signature};
use crate::analyse::Reach;
use crate::checks::{Context, Found};
use crate::contract::{Form, TableName};
use crate::{Diagnostic, Fix};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let contract = cx.input.contract;
    for read in cx.facts.reads.iter().filter(|read| read.reach == Reach::Live) {
        let Some(index) = read.index else { continue };
        let (name, table) = (read.table.lua(), &contract.tables[read.table]);
        let finding =
            |title| Diagnostic::new(for_table(read.table), title).unproven_if(read.is_passed);
        if index < 1.0 || index.fract() != 0.0 {
            found.push(
                finding(format!("{name}[{index}] is always nil"))
                    .at(cx.span(read.expr), "there is no such entry")
                    .help(format!(
                        "Lua counts from 1: the first is {name}[1], and the last {name}[#{name}]"
                    )),
            );
            continue;
        }
        let declared = u32::try_from(table.entries.len()).map_or(f64::INFINITY, f64::from);
        if index <= declared
            || table.list().is_some()
            || table.broken
            || contract.declares_nothing()
        {
            continue;
        }
        let help = match (contract.described.is_some(), read.table) {
            (true, TableName::Keys) => {
                "add a `#[key]` parameter to the signature, or correct the index".to_owned()
            }
            (true, TableName::Argv) => {
                "add a parameter to the signature, or correct the index".to_owned()
            }
            (false, _) if contract.is_unnumbered => {
                format!("add `-- {name}.name` to the header, and use that name")
            }
            (false, _) => format!(
                "add `-- {name}[{}] name` to the header, or correct the index",
                table.entries.len() + 1
            ),
        };
        let finding = finding(format!(
            "the script reads {name}[{index}] but declares {}",
            amount(read.table, table)
        ))
        .at(cx.span(read.expr), "not declared")
        .at(
            table.entries.last().and_then(|last| last.span),
            format!("the last declared {}", read.table.noun()),
        );
        let is_next =
            contract.described.is_none() && !contract.is_unnumbered && index <= declared + 1.0;
        let finding = finding.with_fix(is_next.then(|| next_entry(cx, read.table)).flatten());
        found.push(with_signature(finding, cx.input, read.table).help(help));
    }
}

/// Declares one more entry, at the end of the header.
fn next_entry(cx: &Context<'_>, name: TableName) -> Option<Fix> {
    let entries = &cx.input.contract.tables[name].entries;
    let mark =
        if entries.last().is_some_and(|last| last.form == Form::Omittable) { "?" } else { "" };
    let index = entries.len() + 1;
    let line = format!("-- {}[{index}{mark}] {}{index}", name.lua(), name.noun());
    cx.input.add_to_header(&[line])
}
