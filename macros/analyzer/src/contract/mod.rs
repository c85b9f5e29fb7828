//! What a script takes and returns, from its header or from a Rust signature.

mod annotation;
mod error_case;
mod function_header;
mod header;
mod parameters;
mod reader;
mod reply;
mod sent;
mod table;
mod template;
mod types;
mod undeclared;

use std::ops::{Index, IndexMut};

pub(crate) use error_case::starts_with_words;
pub(crate) use function_header::header_above;
pub(crate) use header::{Line, header_lines, is_annotation, is_first_entry, lines_of};
pub use parameters::Parameter;
pub use reply::{Case, DeclaredReply, Hole, Pattern};
pub(crate) use sent::{Content, Sent};
pub use table::{Entry, Form, Table};
pub use template::Piece;
pub use types::{RustType, Shape};
pub(crate) use undeclared::undeclared;

use crate::{Diagnostic, Span};

/// `KEYS` or `ARGV`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TableName {
    /// `KEYS`
    Keys,
    /// `ARGV`
    Argv,
}

impl TableName {
    /// Keys first.
    pub const BOTH: [Self; 2] = [Self::Keys, Self::Argv];

    /// The name in Lua.
    #[must_use]
    pub fn lua(self) -> &'static str {
        match self {
            Self::Keys => "KEYS",
            Self::Argv => "ARGV",
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Keys => "key",
            Self::Argv => "argument",
        }
    }
}

/// One `T` for `KEYS` and one for `ARGV`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerTable<T> {
    /// For `KEYS`.
    pub keys: T,
    /// For `ARGV`.
    pub argv: T,
}

impl<T> Index<TableName> for PerTable<T> {
    type Output = T;

    fn index(&self, name: TableName) -> &T {
        match name {
            TableName::Keys => &self.keys,
            TableName::Argv => &self.argv,
        }
    }
}

impl<T> IndexMut<TableName> for PerTable<T> {
    fn index_mut(&mut self, name: TableName) -> &mut T {
        match name {
            TableName::Keys => &mut self.keys,
            TableName::Argv => &mut self.argv,
        }
    }
}

/// What the Rust declaration spells out. Each part takes the place of the header's.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// The parameters, unless the parentheses are empty.
    pub entries: Option<PerTable<Vec<Entry>>>,
    /// The return type, if one is written.
    pub reply: Option<RustType>,
    /// The return type is written as the function's own `name::Reply`, which asks for the header's.
    pub names_own_reply: bool,
}

impl Signature {
    /// Any keys and any arguments, for code that nothing declares.
    #[must_use]
    pub fn open() -> Self {
        let list = |name: &str| {
            let (name, description) = (name.to_owned(), String::new());
            vec![Entry { name, form: Form::List, ty: None, span: None, description }]
        };
        Self {
            entries: Some(PerTable { keys: list("_keys"), argv: list("_args") }),
            ..Self::default()
        }
    }
}

/// What a script takes and returns.
#[derive(Debug)]
pub struct Contract {
    /// The keys and the arguments.
    pub tables: PerTable<Table>,
    /// The function's parameters. Empty when a signature gives them.
    pub parameters: Vec<Parameter>,
    /// The reply, unless its `RETURN` lines are malformed.
    pub reply: Option<DeclaredReply>,
    /// What follows `--` on a `RETURN` line that names a type.
    pub reply_description: String,
    /// The header's other lines.
    pub prose: Vec<String>,
    /// When a signature gives the parameters: what the header says of them, so that the two can be compared.
    pub(crate) described: Option<PerTable<Described>>,
    /// Set when nothing declares the entries. It has the comments that describe them, such as
    /// `-- KEYS[1] the wait list`.
    pub(crate) prose_entries: Option<Vec<Span>>,
}

/// A table's lines in a header that a signature overrides.
#[derive(Debug)]
pub(crate) enum Described {
    /// They are all valid annotations, numbered from 1.
    Annotations(Table),
    /// Each line that starts with an index.
    Prose(Vec<(usize, Span)>),
}

impl Contract {
    /// Whether the keys, the arguments and the reply are all known.
    pub(crate) fn is_whole(&self) -> bool {
        self.reply.is_some() && !self.tables.keys.broken && !self.tables.argv.broken
    }

    pub(crate) fn declares_nothing(&self) -> bool {
        TableName::BOTH
            .iter()
            .all(|&name| self.tables[name].entries.is_empty() && !self.tables[name].broken)
    }
}

pub(crate) fn build(
    lines: &[Line<'_>],
    signature: &Signature,
    found: &mut Vec<Diagnostic>,
) -> Contract {
    let header = header::sort(lines, signature);
    let mut tables = PerTable::<Table>::default();
    let mut parameters = Vec::new();
    let described = if let Some(entries) = &signature.entries {
        for name in TableName::BOTH {
            tables[name].entries.clone_from(&entries[name]);
        }
        let PerTable { keys, argv } = header.entries;
        Some(PerTable {
            keys: table::describe(TableName::Keys, keys),
            argv: table::describe(TableName::Argv, argv),
        })
    } else {
        let PerTable { keys, argv } = header.entries;
        tables.keys = table::number(TableName::Keys, keys, found);
        tables.argv = table::number(TableName::Argv, argv, found);
        parameters = parameters::collect(&mut tables, found);
        None
    };
    let reply = match &signature.reply {
        Some(written) => Some(DeclaredReply::Type(written.clone(), None)),
        None if described.is_some() && !signature.names_own_reply => {
            Some(reply::unless_prose(&header.returns))
        }
        None => reply::parse(&header.returns).map_err(|errors| found.extend(errors)).ok(),
    };
    let reply_description = reply::description(&header.returns);
    Contract {
        tables,
        parameters,
        reply,
        reply_description,
        prose: header.prose,
        described,
        prose_entries: None,
    }
}
