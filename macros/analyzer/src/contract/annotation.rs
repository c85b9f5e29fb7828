//! Parses a `KEYS[…]` or `ARGV[…]` line.

use super::cursor::{Cursor, malformed};
use super::{Entry, Form, Line, TableName, template};
use crate::{Diagnostic, Span};

/// A line that starts like an annotation.
pub(super) struct Numbered {
    pub(super) span: Span,
    /// The number after the bracket, if there is one.
    pub(super) index: Option<usize>,
    pub(super) entry: Result<Entry, Diagnostic>,
}

pub(super) fn parse(table: TableName, line: &Line<'_>) -> Numbered {
    let mut cursor = Cursor::new(line);
    cursor.advance(table.lua().len());
    cursor.eat("[");
    cursor.skip_blanks();
    let before_index = cursor;
    let index = cursor.take_while(|c| c.is_ascii_digit()).parse().ok();
    let entry = match index {
        Some(index) => entry(table, index, cursor, line.span.start),
        None => Err(before_index.error("expected an index", &forms(table))),
    };
    Numbered { span: line.span, index, entry }
}

fn forms(table: TableName) -> String {
    let forms = match table {
        TableName::Keys => {
            "`KEYS[1] name`, `KEYS[1] name: Type`, `KEYS[1] name = text<hole: Type>` or `KEYS[2..] \
             name`"
        }
        TableName::Argv => {
            "`ARGV[1] name`, `ARGV[1] name: Type`, `ARGV[2?] name: Type` or `ARGV[3..] name: Type`"
        }
    };
    format!(
        "write {forms}, and `--` before a description;\nto keep the header as prose, write the \
         parameters in the Rust signature"
    )
}

fn entry(
    table: TableName,
    index: usize,
    mut cursor: Cursor<'_>,
    start: usize,
) -> Result<Entry, Diagnostic> {
    let mut form = if cursor.eat("..") {
        Form::List
    } else if cursor.eat("?") {
        Form::Omittable
    } else {
        Form::One
    };
    if !cursor.eat("]") {
        return Err(cursor.error("expected `]`", &forms(table)));
    }
    if index == 0 {
        return Err(
            malformed(cursor.since(start), "Lua counts from 1").help("number the entries from 1")
        );
    }
    if table == TableName::Keys && form == Form::Omittable {
        let help = "take a list, `KEYS[n..]`, and pass no key or one";
        return Err(malformed(cursor.since(start), "a key cannot be omitted").help(help));
    }
    if !cursor.rest.trim_start().starts_with("--") {
        _ = cursor.eat(":") || cursor.eat("->") || cursor.eat("-");
    }
    let name = cursor.name().ok_or_else(|| cursor.error("expected a name", &forms(table)))?;

    let mut ty = None;
    if cursor.eat(":") {
        ty = Some(cursor.rust_type()?);
    } else if cursor.eat("=") {
        if table != TableName::Keys || form != Form::One {
            return Err(malformed(cursor.since(start), "only a single key can have a template")
                .help(forms(table)));
        }
        form = Form::Template(template::parse(&mut cursor)?);
    }
    let span = Some(cursor.since(start));
    Ok(Entry {
        name: name.to_owned(),
        form,
        ty,
        span,
        description: cursor.description(&forms(table))?,
    })
}
