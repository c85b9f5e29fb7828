//! The entries of `KEYS` or `ARGV`, and the rules of their numbering.

use super::annotation::Annotation;
use super::{Described, Piece, RustType, Shape, TableName};
use crate::{Diagnostic, Span};

/// The declared entries of `KEYS` or `ARGV`, in order.
#[derive(Debug, Default)]
pub struct Table {
    /// The entries. Only the last can be a list.
    pub entries: Vec<Entry>,
    /// Nothing is known about it: its annotations have errors, or the script has no header.
    pub(crate) broken: bool,
}

/// One declared key or argument.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its name.
    pub name: String,
    /// How many values it stands for.
    pub form: Form,
    /// The type of one value, or of a list's item, which may be a tuple.
    pub ty: Option<RustType>,
    /// Its annotation. A signature's entry has none.
    pub span: Option<Span>,
    /// What follows `--`.
    pub description: String,
}

/// How many values an entry stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// `KEYS[1] name`
    One,
    /// `KEYS[1] name = text<hole>`
    Template(Vec<Piece>),
    /// `ARGV[1?] name`
    Omittable,
    /// `KEYS[1..] name`
    List,
}

impl Form {
    /// What follows the index or the name in an annotation: `?`, `..` or nothing.
    #[must_use]
    pub fn mark(&self) -> &'static str {
        match self {
            Self::One | Self::Template(_) => "",
            Self::Omittable => "?",
            Self::List => "..",
        }
    }
}

impl Entry {
    /// One without a type or an annotation.
    pub(crate) fn new(name: &str, form: Form) -> Self {
        Self { name: name.to_owned(), form, ty: None, span: None, description: String::new() }
    }

    /// Its template, if it is a key that has one.
    #[must_use]
    pub fn template(&self) -> Option<&[Piece]> {
        match &self.form {
            Form::Template(pieces) => Some(pieces),
            _ => None,
        }
    }
}

impl Table {
    /// The list at its end, if there is one.
    #[must_use]
    pub fn list(&self) -> Option<&Entry> {
        self.entries.last().filter(|entry| entry.form == Form::List)
    }

    /// The number of entries before any list.
    #[must_use]
    pub fn fixed(&self) -> usize {
        self.entries.len() - usize::from(self.list().is_some())
    }

    /// The entry that fills `index`, counted from 1.
    #[must_use]
    pub fn at(&self, index: usize) -> Option<&Entry> {
        self.entries.get(index.checked_sub(1)?).or(self.list())
    }

    /// The declared shape of the value at `index`.
    pub(crate) fn shape_at(&self, index: usize) -> Option<&Shape> {
        let entry = self.at(index)?;
        match &entry.ty.as_ref()?.shape {
            Shape::Tuple(fields) if entry.form == Form::List => {
                fields.get((index - self.entries.len()) % fields.len())
            }
            shape => Some(shape),
        }
    }
}

/// The table that these lines declare. It is broken if one of them, or their numbering, is wrong.
pub(super) fn number(
    name: TableName,
    lines: Vec<Annotation>,
    is_unnumbered: bool,
    found: &mut Vec<Diagnostic>,
) -> Table {
    match entries(name, lines, is_unnumbered) {
        Ok(entries) => Table { entries, broken: false },
        Err(errors) => {
            found.extend(errors);
            Table { entries: Vec::new(), broken: true }
        }
    }
}

/// Reads the lines of a header that a signature overrides. They may be prose, so nothing in them is an error.
pub(super) fn describe(name: TableName, lines: Vec<Annotation>) -> Described {
    let numbered = lines.iter().filter_map(|line| Some((line.index?, line.span))).collect();
    match entries(name, lines, false) {
        Ok(entries) if !entries.is_empty() => {
            Described::Annotations(Table { entries, broken: false })
        }
        _ => Described::Prose(numbered),
    }
}

fn entries(
    name: TableName,
    mut lines: Vec<Annotation>,
    is_unnumbered: bool,
) -> Result<Vec<Entry>, Vec<Diagnostic>> {
    lines.sort_by_key(|line| line.index);
    // A line whose index cannot be read may be the one that fills a gap.
    let all_have_indices = lines.iter().all(|line| line.index.is_some_and(|index| index > 0));
    let (table, mut errors) = (name.lua(), Vec::new());
    let (mut last, mut before) = (0, None::<&Annotation>);
    for line in &lines {
        errors.extend(line.entry.as_ref().err().cloned());
        let Some(index @ 1..) = line.index else { continue };
        let earlier_form = before.and_then(form);
        let spelled = match &line.entry {
            Ok(entry) if is_unnumbered => format!("`{table}.{}`", entry.name),
            Err(_) if is_unnumbered => "this".to_owned(),
            _ => format!("{table}[{index}]"),
        };
        let mut report = |title: String, earlier_label: &str, help: &str| {
            let earlier = before.map(|line| line.span);
            errors.push(Diagnostic::syntax(line.span, title).at(earlier, earlier_label).help(help));
        };
        if index == last {
            let title = format!("{table}[{index}] is declared twice");
            report(title, "first declared here", "give each entry its own index");
        } else if earlier_form == Some(&Form::List) {
            let title = format!("{spelled} follows a list");
            report(title, "this takes all the rest", "move the list to the end");
        } else if index - 1 != last && all_have_indices {
            let missing = format!("{table}[{}]", last + 1);
            let title = format!("{missing} is not declared, but {table}[{index}] is");
            report(title, "the entry before the gap", &format!("declare {missing}, or renumber"));
        } else if earlier_form == Some(&Form::Omittable)
            && form(line).is_some_and(|form| *form != Form::Omittable)
        {
            let title = format!("{spelled} follows an argument that may be left out");
            let help = "move it to the end, or declare it as a plain `Option<T>`, which sends '' \
                        for `None`";
            report(title, "leaving this out would shift it", help);
        }
        (last, before) = (index, Some(line));
    }
    if errors.is_empty() {
        Ok(lines.into_iter().flat_map(|line| line.entry).collect())
    } else {
        Err(errors)
    }
}

fn form(line: &Annotation) -> Option<&Form> {
    line.entry.as_ref().ok().map(|entry| &entry.form)
}
