//! Parses a line such as `KEYS[1] lock` or `ARGV.ttl: u32`.

use super::reader::LineReader;
use super::{Entry, Form, Line, TableName, template};
use crate::{Diagnostic, Span};

/// A line that starts like an annotation of `KEYS` or `ARGV`. The rest of it may be malformed.
pub(super) struct Annotation {
    pub(super) span: Span,
    /// The number after the bracket or, in a header without numbers, its position.
    pub(super) index: Option<usize>,
    pub(super) entry: Result<Entry, Diagnostic>,
}

pub(super) fn parse(table: TableName, line: &Line<'_>, is_in_method: bool) -> Annotation {
    let mut reader = LineReader::new(line);
    reader.is_in_method = is_in_method;
    reader.advance(table.lua().len());
    reader.eat("[");
    reader.skip_blanks();
    let before_index = reader;
    let index = reader.take_while(|c| c.is_ascii_digit()).parse().ok();
    let entry = match index {
        Some(index) => entry(table, index, reader, line.span.start),
        None if reader.rest.starts_with(['\'', '"']) => {
            let lua = table.lua();
            let help =
                format!("a header writes every name after a dot, even a keyword: `{lua}.end`");
            Err(before_index.error("expected an index", &help))
        }
        None => Err(before_index.error("expected an index", &forms(table))),
    };
    Annotation { span: line.span, index, entry }
}

/// The table and the name of a line that starts with `KEYS.name` or `ARGV.name`.
pub(super) fn name_of<'a>(line: &Line<'a>) -> Option<(TableName, &'a str)> {
    let table = TableName::BOTH.into_iter().find(|table| line.text.starts_with(table.lua()))?;
    let mut reader = LineReader::new(line);
    reader.advance(table.lua().len());
    let has_dot = reader.take_while(|c| c == '.') == "." && !reader.rest.starts_with(' ');
    Some((table, reader.name().filter(|_| has_dot)?))
}

/// Parses a line such as `ARGV.ttl: u32`, whose position in the header makes it the entry `index`.
pub(super) fn parse_unnumbered(
    table: TableName,
    index: usize,
    line: &Line<'_>,
    is_in_method: bool,
) -> Annotation {
    let help = match table {
        TableName::Keys => {
            "write `KEYS.name`, `KEYS.name: Type`, `KEYS.name = text<hole: Type>` or `KEYS.name..`, \
             and `--` before a description"
        }
        TableName::Argv => {
            "write `ARGV.name`, `ARGV.name: Type`, `ARGV.name?: Type` or `ARGV.name..: Type`, and \
             `--` before a description"
        }
    };
    let (mut reader, start) = (LineReader::new(line), line.span.start);
    reader.is_in_method = is_in_method;
    reader.advance("KEYS.".len());
    let (name, form) = (reader.name().unwrap_or_default(), form(&mut reader));
    let entry = if table == TableName::Keys && form == Form::Omittable {
        Err(omitted_key(reader.since(start), "KEYS.name.."))
    } else {
        after_name(table, name, form, reader, start, help)
    };
    Annotation { span: line.span, index: Some(index), entry }
}

fn form(reader: &mut LineReader<'_>) -> Form {
    if reader.eat("..") {
        Form::List
    } else if reader.eat("?") {
        Form::Omittable
    } else {
        Form::One
    }
}

fn omitted_key(at: Span, list: &str) -> Diagnostic {
    Diagnostic::syntax(at, "a key cannot be omitted")
        .help(format!("take a list, `{list}`, and pass no key or one"))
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
    let form = form(&mut reader);
    if !reader.eat("]") {
        return Err(reader.error("expected `]`", &forms(table)));
    }
    if index == 0 {
        return Err(Diagnostic::syntax(reader.since(start), "Lua counts from 1")
            .help("number the entries from 1"));
    }
    if table == TableName::Keys && form == Form::Omittable {
        return Err(omitted_key(reader.since(start), "KEYS[n..]"));
    }
    if !reader.rest.trim_start().starts_with("--") {
        _ = reader.eat(":") || reader.eat("->") || reader.eat("-");
    }
    let name = reader.name().ok_or_else(|| reader.error("expected a name", &forms(table)))?;
    after_name(table, name, form, reader, start, &forms(table))
}

/// Reads the type or the template, and the description. The line began at `start`.
fn after_name(
    table: TableName,
    name: &str,
    mut form: Form,
    mut reader: LineReader<'_>,
    start: usize,
    help: &str,
) -> Result<Entry, Diagnostic> {
    let mut ty = None;
    if reader.eat(":") {
        ty = Some(reader.rust_type()?);
    } else if reader.eat("=") {
        if table != TableName::Keys || form != Form::One {
            let title = "only a single key can have a template";
            return Err(Diagnostic::syntax(reader.since(start), title).help(help));
        }
        form = Form::Template(template::parse(&mut reader)?);
    }
    let span = Some(reader.since(start));
    Ok(Entry { name: name.to_owned(), form, ty, span, description: reader.description(help)? })
}
