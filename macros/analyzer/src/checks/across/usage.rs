//! What one script does with each key that has a template.

use std::collections::BTreeMap;

use crate::Span;
use crate::analyse::{CommandCall, Origin, Value};
use crate::checks::Context;
use crate::contract::{Form, Piece, TableName, atoms, field_of_self, spell};
use crate::server::effects::{KeyChange, KeyTypes};
use crate::server::operands::Takes;

/// The commands that read a field's value as they change it.
const COUNTERS: [&str; 2] = ["HINCRBY", "HINCRBYFLOAT"];

/// What one script does with its keys, by their templates.
#[derive(Clone, Debug, Default)]
pub struct KeyUsage(pub(super) BTreeMap<String, UsedKey>);

#[derive(Clone, Debug, Default)]
pub(super) struct UsedKey {
    /// Each type that a command needs or makes, and the first such command.
    pub(super) types: Vec<(KeyTypes, Place)>,
    pub(super) is_made: bool,
    /// The script makes the key and then deletes it.
    pub(super) is_scratch: bool,
    /// The script asks for its type.
    pub(super) is_probed: bool,
    pub(super) fields: Vec<Field>,
}

/// One mention of a hash's field.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub(super) name: String,
    pub(super) is_write: bool,
    /// It is read and written at once, as by `HINCRBY`.
    pub(super) is_counted: bool,
    pub(super) place: Place,
}

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) span: Span,
    /// `file:line`, for the findings of other scripts, which have other texts.
    pub(super) position: String,
}

impl KeyUsage {
    /// Whether no command gets a key that has a template.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn add(&mut self, cx: &Context<'_>) {
        if cx.input.contract.block.is_none() && !cx.entry.is_library {
            return;
        }
        for call in cx.commands() {
            for key in &call.keys {
                let Some(template) = template(cx, &call.words[key.position].0) else { continue };
                let used = self.0.entry(template).or_default();
                let ty = key.effect.needs.or(key.effect.creates);
                if let Some(ty) = ty.filter(|ty| used.types.iter().all(|it| it.0 != *ty)) {
                    used.types.push((ty, place(cx, cx.span(call.expr))));
                }
                used.is_scratch |= used.is_made
                    && matches!(key.effect.change, Some(KeyChange::Removes | KeyChange::MayRemove));
                used.is_made |= key.effect.creates.is_some();
                used.is_probed |= call.is("TYPE");
                if ty == Some(KeyTypes::HASH) {
                    used.fields.extend(fields(cx, call, key.effect.creates.is_some()));
                }
            }
        }
    }
}

/// The template of the key that `value` is. One such as `<key>` says nothing about it, and is left out.
fn template(cx: &Context<'_>, value: &Value<'_>) -> Option<String> {
    let contract = cx.input.contract;
    let pieces = if let Origin::Entry(TableName::Keys, index) = value.origin {
        let Form::Template(pieces) = &contract.tables.keys.at(index)?.form else { return None };
        pieces
    } else {
        contract.shared_key(&cx.chunk.built_keys.get(&value.made_at?)?.name)?.template.as_ref()?
    };
    let is_telling = |piece: &Piece| match piece {
        Piece::Text(text) => text.contains(char::is_alphanumeric),
        Piece::Hole(..) => field_of_self(piece).is_some(),
    };
    pieces.iter().any(is_telling).then(|| spell(&atoms(pieces)))
}

fn fields(cx: &Context<'_>, call: &CommandCall<'_>, is_write: bool) -> Vec<Field> {
    let is_counted = COUNTERS.iter().any(|name| call.is(name));
    let members = call.described().filter(|(_, operand, ..)| operand.takes == Takes::Member);
    let field = |(_, _, value, id): (_, _, Value<'_>, _)| {
        let name = str::from_utf8(value.as_text()?).ok()?.to_owned();
        Some(Field { name, is_write, is_counted, place: place(cx, cx.span(id)) })
    };
    members.filter_map(field).collect()
}

fn place(cx: &Context<'_>, span: Span) -> Place {
    let (file, line, _) = cx.input.source.position(span);
    Place { span, position: format!("{file}:{line}") }
}
