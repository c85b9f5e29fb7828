//! The function's parameters: the keys, then the arguments. A key with a template gives its holes.

use super::{Entry, Form, PerTable, Piece, RustType, Table, TableName, field_of_self};
use crate::{Diagnostic, Span};

/// A parameter that the header declares.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// How many values it stands for. A template's holes are parameters of their own.
    pub form: Form,
    /// The type of one value, or of a list's item, which may be a tuple.
    pub ty: Option<RustType>,
    /// The description of its own entry, if it has one.
    pub description: String,
    pub(super) span: Span,
    typed_at: Span,
    is_hole: bool,
    /// Where an entry, as opposed to a hole, has this name.
    pub(super) entry: Option<(TableName, Span)>,
}

pub(super) fn collect(tables: &mut PerTable<Table>, found: &mut Vec<Diagnostic>) -> Vec<Parameter> {
    let mut parameters: Vec<Parameter> = Vec::new();
    let errors_before = found.len();
    for table in TableName::BOTH {
        for mention in tables[table].entries.iter().flat_map(|entry| mentions(table, entry)) {
            match parameters.iter_mut().find(|known| known.name == mention.name) {
                Some(known) => found.extend(known.merge(mention).err()),
                None => parameters.push(mention),
            }
        }
    }
    for hole in parameters.iter().filter(|parameter| parameter.is_hole) {
        if let Some(RustType { text, .. }) = hole.ty.as_ref().filter(|ty| !ty.shape.fits_a_hole()) {
            let title = format!("the hole `{}` cannot be a `{text}`", hole.name);
            found.push(
                Diagnostic::syntax(hole.typed_at, title)
                    .help("a hole is one value's bytes, never an `Option` or a list"),
            );
        }
    }
    tables.keys.broken |= found.len() > errors_before;

    // After `KEYS[1] a = user:<id: u64>`, `ARGV[1] id` is a `u64` too.
    for entry in tables.argv.entries.iter_mut().filter(|entry| entry.ty.is_none()) {
        let parameter = parameters.iter().find(|it| it.name == entry.name);
        entry.ty = parameter.and_then(|it| it.ty.clone());
    }
    parameters
}

/// The parameters that one entry asks for: itself, or its template's holes.
fn mentions(table: TableName, entry: &Entry) -> Vec<Parameter> {
    let span = entry.span.unwrap_or_default();
    let hole = |name: &str, ty: &Option<RustType>| Parameter {
        name: name.to_owned(),
        form: Form::One,
        ty: ty.clone(),
        description: String::new(),
        span,
        typed_at: span,
        is_hole: true,
        entry: None,
    };
    match &entry.form {
        Form::Template(pieces) => pieces
            .iter()
            .filter(|piece| field_of_self(piece).is_none())
            .filter_map(|piece| match piece {
                Piece::Hole(name, ty) => Some(hole(name, ty)),
                Piece::Text(_) => None,
            })
            .collect(),
        form => vec![Parameter {
            form: form.clone(),
            description: entry.description.clone(),
            is_hole: false,
            entry: Some((table, span)),
            ..hole(&entry.name, &entry.ty)
        }],
    }
}

fn without_blanks(ty: &RustType) -> String {
    ty.text.split_whitespace().collect()
}

impl Parameter {
    /// Makes one parameter of two holes with the same name, or of a hole and an entry.
    fn merge(&mut self, later: Self) -> Result<(), Diagnostic> {
        let name = &self.name;
        if let (Some((table, first)), Some((later_table, _))) = (self.entry, later.entry)
            && (!self.is_hole || table == later_table)
        {
            return Err(Diagnostic::syntax(later.span, format!("the name `{name}` is used twice"))
                .at(first, "first used here")
                .help("rename one of them"));
        }
        if self.form != later.form {
            let title = format!("`{name}` is a hole, so it must be exactly one value");
            let error = Diagnostic::syntax(later.span, title).at(self.span, "also used here");
            return Err(error.help("rename one of them"));
        }
        if let (Some(first), Some(second)) = (&self.ty, &later.ty)
            && without_blanks(first) != without_blanks(second)
        {
            let title = format!("`{name}` is both a `{}` and a `{}`", first.text, second.text);
            let error = Diagnostic::syntax(later.span, title).at(self.typed_at, "first typed here");
            return Err(error.help("give the type once"));
        }
        if self.ty.is_none() {
            (self.ty, self.typed_at) = (later.ty, later.span);
        }
        if later.entry.is_some() {
            (self.entry, self.description) = (later.entry, later.description);
        }
        self.is_hole |= later.is_hole;
        Ok(())
    }
}
