//! Matches a signature with a header without numbers, by name and in any order.

use super::{Entry, Form, Parameter, PerTable, RustType, Signature, Table, TableName};
use crate::Diagnostic;
use crate::diagnostic::closest;

/// Reports where the two disagree. An entry without a type gets the signature's.
pub(super) fn pin(
    tables: &mut PerTable<Table>,
    parameters: &[Parameter],
    signature: &Signature,
    found: &mut Vec<Diagnostic>,
) {
    let Some(written) = &signature.entries else { return };
    if tables.keys.broken || tables.argv.broken {
        return;
    }
    let written = TableName::BOTH.map(|table| written[table].iter().map(move |it| (table, it)));
    let mut left: Vec<_> = written.into_iter().flatten().collect();
    let errors_before = found.len();
    let mut missing = Vec::new();
    for parameter in parameters {
        let Some(position) = left.iter().position(|(_, it)| it.name == parameter.name) else {
            missing.push(parameter);
            continue;
        };
        let (table, entry) = left.remove(position);
        let ty = match parameter.form {
            Form::List => signature.item_types.get(&entry.name),
            _ => entry.ty.as_ref(),
        };
        found.extend(disagreement(parameter, table, entry, ty));
        let entries = tables.keys.entries.iter_mut().chain(&mut tables.argv.entries);
        let is_it = |it: &&mut Entry| it.name == entry.name && it.form == parameter.form;
        entries.filter(is_it).for_each(|it| it.ty = it.ty.take().or(ty.cloned()));
    }
    for Parameter { name, span, .. } in missing {
        let near = closest(name, left.iter().map(|(_, it)| it.name.as_str())).map(str::to_owned);
        left.retain(|(_, it)| Some(&it.name) != near.as_ref());
        let help = match near {
            Some(near) => format!("it has `{near}`: give both the same name"),
            None => "add it, or leave the parentheses empty to take the header's".to_owned(),
        };
        let title = format!("the signature has no parameter `{name}`");
        found.push(Diagnostic::unnamed(title).at(*span, "declared here").help(help));
    }
    for (table, Entry { name, .. }) in left {
        let names: Vec<_> = parameters.iter().map(|it| format!("`{}`", it.name)).collect();
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        let help = if tables.keys.entries.iter().any(|key| key.name == *name) {
            format!("`KEYS.{name}` is built from its template, so take its holes instead")
        } else {
            format!("add `-- {}.{name}` to the header, or remove the parameter", table.lua())
        };
        found.push(
            Diagnostic::unnamed(format!("the header has no parameter `{name}`"))
                .note(format!(
                    "a header without numbers declares all the parameters, and this one has {known}"
                ))
                .help(help),
        );
    }
    // The Lua's use of a name that only the signature has would draw a second error.
    if found.len() > errors_before {
        (tables.keys.broken, tables.argv.broken) = (true, true);
    }
}

fn disagreement(
    parameter: &Parameter,
    table: TableName,
    written: &Entry,
    ty: Option<&RustType>,
) -> Option<Diagnostic> {
    let Parameter { name, form, span, .. } = parameter;
    let is_marked = table == TableName::Keys || written.form != Form::One;
    let is_same = parameter.entry.is_some_and(|it| it.0 == table) && *form == written.form;
    if is_marked && !is_same {
        let title = format!("the mark on `{name}` does not agree with the header");
        let help = "remove the mark: the header says what each parameter is";
        return Some(Diagnostic::unnamed(title).at(*span, "declared here").help(help));
    }
    let ty = ty?;
    if *form == Form::Omittable && !ty.shape.may_be_option() {
        let title = format!("`{name}` may be left out, so its parameter must be an `Option`");
        return Some(Diagnostic::unnamed(title).at(*span, "declared here"));
    }
    let declared = parameter.ty.as_ref().filter(|declared| declared.differs_from(ty))?;
    let title =
        format!("`{name}` is a `{}` in the header, but a `{}` in Rust", declared.text, ty.text);
    Some(Diagnostic::unnamed(title).at(*span, "declared here").help("give the type once"))
}
