//! The header's text as rustdoc.

use std::fmt::Write;

use proc_macro2::TokenStream;
use quote::quote;
use redis_script_analyzer::contract::{Form, Piece, TableName};

use super::Input;

pub(super) fn function(input: &Input<'_>, prose: &str) -> TokenStream {
    let mut text = prose.to_owned();
    // A signature's parameters speak for themselves.
    for table in TableName::BOTH.into_iter().filter(|_| input.written.parameters.is_empty()) {
        for (index, entry) in input.contract.tables[table].entries.iter().enumerate() {
            let (suffix, template) = match &entry.form {
                Form::One => ("", String::new()),
                Form::Omittable => ("?", String::new()),
                Form::List => ("..", String::new()),
                Form::Template(pieces) => {
                    ("", format!(" = {}", pieces.iter().map(spell).collect::<String>()))
                }
            };
            let description = if entry.description.is_empty() {
                String::new()
            } else {
                format!(": {}", entry.description)
            };
            _ = write!(
                text,
                "\n- `{}[{}{suffix}]` `{}`{}",
                table.lua(),
                index + 1,
                entry.name,
                escape(&(template + &description))
            );
        }
    }
    // The first line is blank, which ends the declaration's own last paragraph.
    let text = format!("\n{text}");
    quote!(#[doc = ""] #[doc = #text])
}

/// The docs of a field or a variant.
pub(super) fn item(description: &str, otherwise: &str) -> TokenStream {
    let text = if description.is_empty() { otherwise.to_owned() } else { escape(description) };
    quote!(#[doc = #text])
}

/// Two blanks at a line's end keep the line break.
pub(super) fn prose(input: &Input<'_>) -> String {
    let lines: Vec<_> = input.contract.prose.iter().map(|line| escape(line)).collect();
    let paragraphs = lines
        .split(String::is_empty)
        .filter(|lines| !lines.is_empty())
        .map(|lines| lines.join("  \n"));
    let source = format!("The Lua script is {}.\n", escape(&input.attribute.path.value()));
    paragraphs.chain([source]).collect::<Vec<_>>().join("\n\n")
}

fn spell(piece: &Piece) -> String {
    match piece {
        Piece::Text(text) => text.clone(),
        Piece::Hole(name, _) => format!("<{name}>"),
    }
}

/// Markdown that shows `text` as it is: no link, no HTML, and above all no code block to run as a test.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if c.is_ascii_punctuation() && c != ',' {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}
