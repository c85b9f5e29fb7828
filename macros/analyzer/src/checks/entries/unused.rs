//! `unused`: a declared entry that is never read.

use crate::analyse::Number;
use crate::checks::{Context, Found};
use crate::contract::{Form, TableName};
use crate::{Check, Diagnostic, Fix, Span};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for name in TableName::BOTH {
        let contract = cx.input.contract;
        let entries = &contract.tables[name].entries;
        let mut is_read: Vec<_> =
            entries.iter().map(|it| contract.fills_a_shared_key(&it.name)).collect();
        for read in cx.facts.reads.iter().filter(|read| read.table == name) {
            let Some(index) = read.index else {
                // The loop that copies a list for its name has no text, and reads only that list.
                if cx.span(read.expr).is_empty() && contract.tables[name].list().is_some() {
                    is_read[entries.len() - 1] = true;
                    continue;
                }
                is_read.fill(true);
                break;
            };
            let index = Number::count(index).and_then(|index| index.checked_sub(1));
            let in_list =
                entries.len().checked_sub(1).filter(|&last| entries[last].form == Form::List);
            if let Some(position) =
                index.and_then(|index| if index < entries.len() { Some(index) } else { in_list })
            {
                is_read[position] = true;
            }
        }
        for (position, entry) in entries
            .iter()
            .enumerate()
            .filter(|&(position, entry)| !is_read[position] && !entry.name.starts_with('_'))
        {
            // A signature's entry has no line, so the message points at the script's start.
            let place = entry.span.or(cx.tokens().first().map(|token| token.span));
            let label = if entry.span.is_some() {
                "declared here"
            } else {
                "nothing from here on reads it"
            };
            let name_start = entry.span.and_then(|span| {
                let (index, rest) = cx.input.source.text[span.range()].split_once([']', '.'])?;
                Some(span.start + index.len() + 1 + rest.find(&entry.name)?)
            });
            let renamed = name_start.map(|start| {
                Fix::new(Span::new(start, start + entry.name.len()), format!("_{}", entry.name))
            });
            found.push(
                Diagnostic::new(
                    Check::Unused,
                    match contract.spell(name, position + 1) {
                        numbered if numbered.ends_with(&format!("[{}]", position + 1)) => {
                            format!("{numbered} `{}` is never read", entry.name)
                        }
                        named => format!("`{named}` is never read"),
                    },
                )
                .at(place, label)
                .with_fix(renamed)
                .help(
                    "look for a wrong index in the script, or remove the entry; if it must stay, \
                     start its name with `_`",
                ),
            );
        }
    }
}
