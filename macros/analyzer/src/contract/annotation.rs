//! Parses a `KEYS[…]` or `ARGV[…]` line.

use super::reader::LineReader;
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
    let mut reader = LineReader::new(line);
    reader.advance(table.lua().len());
    reader.eat("[");
    reader.skip_blanks();
    let before_index = reader;
    let index = reader.take_while(|c| c.is_ascii_digit()).parse().ok();
    let entry = match index {
        Some(index) => entry(table, index, reader, line.span.start),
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
    mut reader: LineReader<'_>,
    start: usize,
) -> Result<Entry, Diagnostic> {
    let mut form = if reader.eat("..") {
        Form::List
    } else if reader.eat("?") {
        Form::Omittable
    } else {
        Form::One
    };
    if !reader.eat("]") {
        return Err(reader.error("expected `]`", &forms(table)));
    }
    if index == 0 {
        return Err(Diagnostic::syntax(reader.since(start), "Lua counts from 1")
            .help("number the entries from 1"));
    }
    if table == TableName::Keys && form == Form::Omittable {
        let help = "take a list, `KEYS[n..]`, and pass no key or one";
        return Err(Diagnostic::syntax(reader.since(start), "a key cannot be omitted").help(help));
    }
    if !reader.rest.trim_start().starts_with("--") {
        _ = reader.eat(":") || reader.eat("->") || reader.eat("-");
    }
    let name = reader.name().ok_or_else(|| reader.error("expected a name", &forms(table)))?;

    let mut ty = None;
    if reader.eat(":") {
        ty = Some(reader.rust_type()?);
    } else if reader.eat("=") {
        if table != TableName::Keys || form != Form::One {
            return Err(Diagnostic::syntax(
                reader.since(start),
                "only a single key can have a template",
            )
            .help(forms(table)));
        }
        form = Form::Template(template::parse(&mut reader)?);
    }
    let span = Some(reader.since(start));
    Ok(Entry {
        name: name.to_owned(),
        form,
        ty,
        span,
        description: reader.description(&forms(table))?,
    })
}
