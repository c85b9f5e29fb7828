//! What hovering and completion show.

use std::collections::HashSet;

use super::{Access, Field, Names, Scope, suffix_for};
use crate::Span;
use crate::contract::{
    Contract, Entry, Form, Piece, RustType, SharedKey, TableName, header_above, header_lines,
    undeclared,
};
use crate::pipeline::is_library;

/// A name that may follow `KEYS.` or `ARGV.`.
pub struct Offer {
    /// The name itself.
    pub name: String,
    /// `.lock` or `['end']`.
    pub suffix: String,
    /// Its type or template, and its description.
    pub about: String,
}

impl Offer {
    fn new(name: &str, about: String) -> Self {
        Self { name: name.to_owned(), suffix: suffix_for(name), about }
    }
}

impl Names<'_> {
    /// The `KEYS[1]` or `KEYS.lock` that `has_cursor`, and what each function with that code declares for it.
    pub fn hover(&self, mut has_cursor: impl FnMut(Span) -> bool) -> Option<(Span, Vec<String>)> {
        let access = self.all_fields().find(|it| has_cursor(it.whole))?;
        let about = |(scope, table): (Scope<'_>, TableName)| match access.field? {
            Field::Index(index) => {
                scope.contract.tables[table].at(index).map(|it| describe(it, "in a list"))
            }
            Field::Name(name) => {
                offers(scope.contract, table).find(|it| it.name == name).map(|it| it.about)
            }
        };
        Some((access.whole, self.scopes_of(&access).filter_map(about).collect()))
    }

    /// The dot of the `KEYS.` or `KEYS.lo` whose field `has_cursor`, and the names that may follow it.
    pub fn complete(&self, mut has_cursor: impl FnMut(Span) -> bool) -> Option<(Span, Vec<Offer>)> {
        let access = self.all_fields().find(|it| {
            self.spelling(&it.suffix[0]) == "." && has_cursor(it.suffix[0].span.to(it.whole))
        })?;
        let mut all: Vec<_> = self
            .scopes_of(&access)
            .flat_map(|(scope, table)| offers(scope.contract, table))
            .collect();
        if let Some((header, table)) = self.header_of(&access) {
            all.extend(offers(&header, table));
            // An error may leave the report without a contract, but not without its names.
            let names =
                self.report.names.iter().filter(|it| it.function.is_none() && it.table == table);
            all.extend(names.map(|it| Offer::new(&it.name, it.name.clone())));
        }
        let mut seen = HashSet::new();
        all.retain(|it| seen.insert(it.name.clone()));
        Some((access.suffix[0].span, all))
    }

    fn all_fields(&self) -> impl Iterator<Item = Access<'_>> {
        self.accesses(Span::new(0, self.text.len())).filter(|it| it.field.is_some())
    }

    fn scopes_of(&self, access: &Access<'_>) -> impl Iterator<Item = (Scope<'_>, TableName)> {
        let around = self.scopes().filter(|scope| scope.code.contains(access.whole));
        around.filter_map(|scope| scope.table_in(access.variable).map(|table| (scope, table)))
    }

    /// Reads the header anew: the report takes one without numbers for prose until the first name is typed.
    fn header_of(&self, access: &Access<'_>) -> Option<(Contract, TableName)> {
        let source = &self.report.source;
        let (lines, table) = if is_library(source) {
            let (start, table) = self.callback_of(access)?;
            (header_above(source, &self.lexed, start), table)
        } else {
            let table = TableName::BOTH.into_iter().find(|table| table.lua() == access.variable)?;
            (header_lines(source, &self.lexed), table)
        };
        Some((undeclared(&lines, None, None, &mut Vec::new()), table))
    }

    /// Finds the nearest `function(keys, args)` above that declares the variable.
    ///
    /// It gives the token that the function's header stands above, and the table that the variable holds.
    fn callback_of(&self, access: &Access<'_>) -> Option<(Span, TableName)> {
        let above = self.tokens_in(Span::new(0, access.whole.start));
        let words: Vec<_> = above.iter().map(|token| self.spelling(token)).collect();
        let (at, table) = (1..words.len()).rev().find_map(|at| {
            let (["function", "(", parameters @ ..] | ["function", _, "(", parameters @ ..]) =
                &words[at..]
            else {
                return None;
            };
            match parameters {
                [keys, ..] if *keys == access.variable => Some((at, TableName::Keys)),
                [_, ",", argv, ..] if *argv == access.variable => Some((at, TableName::Argv)),
                _ => None,
            }
        })?;
        let start = match &words[..at] {
            [before @ .., ","] | [before @ .., "callback", "="] => {
                before.iter().rposition(|&word| word == "register_function")?
            }
            _ => at,
        };
        Some((above[start].span, table))
    }
}

/// A table's own entries and then, for a method, its block's keys.
fn offers(contract: &Contract, table: TableName) -> impl Iterator<Item = Offer> {
    let own = contract.own_entries(table).map(|it| Offer::new(&it.name, describe(it, "a list")));
    let shared = contract.shared_keys(table).iter();
    own.chain(shared.map(|key| Offer::new(&key.name, describe_shared(key))))
}

fn describe(entry: &Entry, if_list: &str) -> String {
    let form = match &entry.form {
        Form::One => String::new(),
        Form::Omittable => " (may be left out)".to_owned(),
        Form::List => format!(" ({if_list})"),
        Form::Template(pieces) => format!(" = {}", template(pieces)),
    };
    let head = typed(&entry.name, entry.ty.as_ref());
    format!("{head}{form}\n{}", entry.description).trim_end().to_owned()
}

fn describe_shared(SharedKey { name, template: pieces, parameters }: &SharedKey) -> String {
    let list: Vec<_> = parameters.iter().map(|(name, ty)| typed(name, ty.as_ref())).collect();
    let list = if list.is_empty() { String::new() } else { format!("({})", list.join(", ")) };
    let text = pieces.as_ref().map(|it| format!(" = {}", template(it))).unwrap_or_default();
    format!("{name}{list}{text}")
}

fn template(pieces: &[Piece]) -> String {
    let spell = |piece: &Piece| match piece {
        Piece::Text(text) => text.replace('<', "\\<"),
        Piece::Hole(name, ty) => format!("<{}>", typed(name, ty.as_ref())),
    };
    pieces.iter().map(spell).collect()
}

fn typed(name: &str, ty: Option<&RustType>) -> String {
    ty.map_or_else(|| name.to_owned(), |ty| format!("{name}: {}", ty.text))
}
