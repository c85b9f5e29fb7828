//! Turns a numbered script into a named one.

use super::{Field, Names};
use crate::contract::{Entry, Form, TableName};
use crate::{Fix, Span};

/// The edits that put names in the place of numbers.
#[derive(Default)]
pub struct Unnumbering {
    /// `KEYS[1]` becomes `KEYS.lock`.
    pub code: Vec<Fix>,
    /// `-- KEYS[1] lock` becomes `-- KEYS.lock`, in each header whose code then uses no index.
    pub headers: Vec<Fix>,
}

impl Names<'_> {
    /// The edits for this script. Check them with [`super::sends_the_same`], as they may change its meaning.
    #[must_use]
    pub fn unnumber(&self) -> Unnumbering {
        let mut edits = Unnumbering::default();
        for scope in self.scopes() {
            let (contract, mut has_name, mut has_index) = (scope.contract, false, false);
            let mut code = scope.code;
            if self.report.library.is_some() {
                // The callback's parameter list is no use of its tables.
                let closing = self.tokens_in(code).iter().find(|token| self.spelling(token) == ")");
                code.start = closing.map_or(code.start, |token| token.span.end);
            }
            for access in self.accesses(code) {
                let Some(table) = scope.table_in(access.variable) else { continue };
                let entry = match access.field {
                    Some(Field::Index(index)) => contract.tables[table].at(index),
                    _ => None,
                };
                match (entry, access.field) {
                    // A list keeps its indices: its name would add the code that copies it.
                    (Some(entry), _) if entry.form != Form::List => {
                        edits.code.extend(self.respell(access.suffix, &entry.name));
                        has_name = true;
                    }
                    (_, Some(Field::Name(_))) => has_name = true,
                    _ => has_index = true,
                }
            }
            if has_name && !has_index && !contract.is_unnumbered {
                for table in TableName::BOTH {
                    let entries = contract.tables[table].entries.iter();
                    let own = entries
                        .filter(|it| table == TableName::Argv || !contract.is_shared(&it.name));
                    edits.headers.extend(own.filter_map(|entry| self.annotation(table, entry)));
                }
            }
        }
        edits
    }

    fn annotation(&self, table: TableName, Entry { name, form, span, .. }: &Entry) -> Option<Fix> {
        let (start, line) = span.map(|span| (span.start, &self.text[span.range()]))?;
        let bracket = line.find(']')?;
        let end = start + bracket + line[bracket..].find(name)? + name.len();
        Some(Fix::new(Span::new(start, end), format!("{}.{name}{}", table.lua(), form.mark())))
    }
}
