//! The header's text as rustdoc.

use proc_macro2::TokenStream;
use quote::quote;
use redis_script_analyzer::contract::{
    Case, DeclaredReply, Entry, Form, Piece, TableName, spell_name, spell_template,
};
use redis_script_analyzer::declaration::Lua;
use syn::ext::IdentExt;
use syn::{Attribute, Expr, ExprLit, Lit};

use super::expansion::Expansion;

/// The description, then a table of the parameters and one of the reply.
pub(super) fn function(input: &Expansion<'_>, prose: &str) -> TokenStream {
    // The first line is blank, which ends the declaration's own last paragraph.
    let text = format!("\n{prose}{}{}", parameters(input), reply(input));
    quote!(#[doc = ""] #[doc = #text])
}

/// The docs of a field or a variant.
pub(super) fn item(description: &str, otherwise: &str) -> TokenStream {
    let text = if description.is_empty() { otherwise.to_owned() } else { escape(description) };
    quote!(#[doc = #text])
}

/// The docs of a template's function.
pub(super) fn key(description: &str, pieces: &[Piece]) -> TokenStream {
    let mut text = match description {
        "" => format!("The key {}.", template(pieces)),
        description => format!("The key {}: {}", template(pieces), escape(description)),
    };
    if pieces.iter().any(|piece| matches!(piece, Piece::Hole(..))) {
        text += "\n\n# Panics\nLike `format!`, when a value cannot be encoded.";
    }
    quote!(#[doc = #text])
}

/// The header's prose as Markdown, where two blanks at a line's end keep the line break.
pub(super) fn prose(input: &Expansion<'_>) -> String {
    let lines: Vec<_> = input.contract.prose.iter().map(|line| escape(line)).collect();
    let paragraphs = lines
        .split(String::is_empty)
        .filter(|lines| !lines.is_empty())
        .map(|lines| lines.join("  \n"));
    let source = match input.lua {
        Lua::File(path) if input.member.is_some() => {
            format!("It is a function of the Lua library {}.\n", escape(&path.value()))
        }
        Lua::File(path) => format!("The Lua script is {}.\n", escape(&path.value())),
        Lua::Inline(_) if input.block.is_some() => {
            let module = input.module().to_string().replace(' ', "");
            format!("The Lua script is `{module}::SOURCE`.\n")
        }
        Lua::Inline(_) => "The Lua script is the module's `SOURCE`.\n".to_owned(),
    };
    paragraphs.chain([source]).collect::<Vec<_>>().join("\n\n")
}

fn parameters(input: &Expansion<'_>) -> String {
    let row = |table: TableName, index: usize, entry: &Entry| {
        let suffix = entry.form.mark();
        let value = match (&entry.form, &entry.ty) {
            (Form::Template(pieces), _) => format!("{} = {}", code(&entry.name), template(pieces)),
            (_, Some(ty)) if input.written.parameters.is_empty() => {
                code(&format!("{}: {}", entry.name, ty.text))
            }
            _ => code(&entry.name),
        };
        let written = input.written.parameters.iter().find(|one| one.name.unraw() == entry.name);
        let docs = written.map(|one| &one.docs).filter(|docs| !docs.is_empty());
        let description = docs.map_or_else(|| escape(&entry.description), |docs| cell(docs));
        let in_lua = if input.contract.is_named {
            format!("`{}{suffix}`", spell_name(table, &entry.name))
        } else {
            format!("`{}[{}{suffix}]`", table.lua(), index + 1)
        };
        [value, in_lua, description]
    };
    let rows = TableName::BOTH.into_iter().flat_map(|table| {
        let entries = input.contract.tables[table].entries.iter().enumerate();
        entries.map(move |(index, entry)| row(table, index, entry))
    });
    table(["Parameter", "In Lua"], &rows.collect::<Vec<_>>())
}

fn reply(input: &Expansion<'_>) -> String {
    let row = |case: &Case| {
        let name = if case.name.is_empty() { "Reply" } else { &case.name };
        [code(name), code(&case.text), escape(&case.description)]
    };
    if let Some(DeclaredReply::Type(ty, Some(_))) = &input.contract.reply {
        return match input.contract.reply_description.as_str() {
            "" => format!("\nThe reply is {}.\n", code(&ty.text)),
            description => format!("\nThe reply is {}: {}\n", code(&ty.text), escape(description)),
        };
    }
    let cases = input.contract.reply.iter().flat_map(DeclaredReply::cases);
    table(["Reply", "In Lua"], &cases.map(row).collect::<Vec<_>>())
}

/// The third column holds descriptions, and is left out when there is none.
fn table([first, second]: [&str; 2], rows: &[[String; 3]]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let width = if rows.iter().all(|row| row[2].is_empty()) { 2 } else { 3 };
    let head = [[first, second, "Description"], ["---"; 3]].map(|row| row.map(str::to_owned));
    let lines = head.iter().chain(rows).map(|row| format!("\n| {} |", row[..width].join(" | ")));
    lines.chain(["\n".to_owned()]).collect()
}

/// A parameter's own doc comment, on one line. Its links are relative to `Params`, so it is plain text here.
fn cell(docs: &[Attribute]) -> String {
    let lines = docs.iter().filter_map(|doc| match &doc.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
        _ => None,
    });
    escape(&lines.collect::<Vec<_>>().join(" "))
}

fn template(pieces: &[Piece]) -> String {
    code(&spell_template(pieces))
}

/// `text` in a code font. Backticks would break on a backtick in it, or on a `|` in a table.
pub(super) fn code(text: &str) -> String {
    format!("<code>{}</code>", escape(text))
}

/// Markdown that shows `text` as it is: no link, no HTML, and above all no code block to run as a test.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if c.is_ascii_punctuation() && c != ',' {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}
