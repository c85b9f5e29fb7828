//! What a script takes and returns, from its header or from a Rust signature.

mod annotation;
mod block;
mod continued;
mod error_case;
mod function_header;
mod header;
mod parameters;
mod pinned;
mod reader;
mod reply;
mod sent;
mod table;
mod template;
mod types;
mod undeclared;
mod unnumbered;

use std::collections::{HashMap, HashSet};
use std::ops::{Index, IndexMut};

pub use block::{Block, SharedKey, SharedKeys};
pub(crate) use block::{BuiltKey, Part};
pub(crate) use error_case::starts_with_words;
pub(crate) use function_header::header_above;
pub(crate) use header::{
    Line, below_header, header_lines, is_annotation, is_first_entry, lines_of, may_be_annotation,
};
pub use parameters::Parameter;
pub use reply::{Case, DeclaredReply, Hole, Pattern};
pub(crate) use sent::{Content, Sent};
pub use table::{Entry, Form, Table};
pub(crate) use template::{Atom, atoms, hashed_part, parse_template, spell};
pub use template::{Piece, field_of_self, spell_template};
pub use types::{RustType, Shape};
pub(crate) use undeclared::undeclared;
pub use unnumbered::spell_name;
pub(crate) use unnumbered::{Mention, is_unnumbered};

use crate::{Diagnostic, Span};

/// `KEYS` or `ARGV`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    /// For each parameter whose type is spelled like a list, the type of an item.
    pub item_types: HashMap<String, RustType>,
    /// The return type, if one is written.
    pub reply: Option<RustType>,
    /// The return type is written as the function's own `name::Reply`, which asks for the header's.
    pub names_own_reply: bool,
    /// Set for a method.
    pub block: Option<Block>,
}

/// What a script takes and returns.
#[derive(Debug)]
pub struct Contract {
    /// The keys and the arguments.
    pub tables: PerTable<Table>,
    /// The header has lines such as `ARGV.ttl`. A signature is then matched with it by name, and does not replace it.
    pub is_unnumbered: bool,
    /// The user calls the entries by name, so messages and generated docs do too.
    pub is_named: bool,
    /// The header's parameters. Empty when a signature takes their place.
    pub parameters: Vec<Parameter>,
    /// For a method, what it uses of its block's keys. Those that it is passed are also in `tables`.
    pub block: Option<SharedKeys>,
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
    /// Any keys and any arguments, for code that Rust does not call.
    pub(crate) fn open() -> Self {
        let list = |name| vec![Entry::new(name, Form::List)];
        let entries = Some(PerTable { keys: list("_keys"), argv: list("_args") });
        declared(&[], &Signature { entries, ..Signature::default() }, Some(&[]), &mut Vec::new())
    }

    /// Whether the keys, the arguments and the reply are all known.
    pub(crate) fn is_whole(&self) -> bool {
        self.reply.is_some() && !self.tables.keys.broken && !self.tables.argv.broken
    }

    /// The tables whose names the Lua may use: the declared one, and that of a numbered header which a signature
    /// overrides.
    pub(crate) fn naming(&self, name: TableName) -> [Option<&Table>; 2] {
        let header = self.described.as_ref().and_then(|described| match &described[name] {
            Described::Annotations(table) => Some(table),
            Described::Prose(_) => None,
        });
        [Some(&self.tables[name]), header]
    }

    /// The entries of [`Self::naming`], without the block's keys that the script is passed.
    pub(crate) fn own_entries(&self, table: TableName) -> impl Iterator<Item = &Entry> {
        self.named_entries(table)
            .filter(move |it| table == TableName::Argv || !self.is_shared(&it.name))
    }

    fn named_entries(&self, table: TableName) -> impl Iterator<Item = &Entry> {
        self.naming(table).into_iter().flatten().flat_map(|it| &it.entries)
    }

    /// The names that the Lua may use on a table.
    pub(crate) fn names(&self, table: TableName) -> Vec<&str> {
        let mut seen = HashSet::new();
        let entries = self.named_entries(table).map(|entry| entry.name.as_str());
        let shared = self.shared_keys(table).iter().map(|key| key.name.as_str());
        entries.chain(shared).filter(|&name| seen.insert(name)).collect()
    }

    /// The names of the lines such as `-- ARGV.ttl` that were taken for prose.
    pub(crate) fn names_in_prose(&self, table: TableName) -> impl Iterator<Item = &str> {
        let lines = self.prose.iter().map(|text| Line { text, span: Span::new(0, text.len()) });
        let names = lines.filter_map(|line| annotation::name_of(&line));
        names.filter(move |it| it.0 == table).map(|it| it.1)
    }

    /// How a message calls the entry at `index`: `KEYS[1]`, or `KEYS.lock` in a script that uses names.
    pub(crate) fn spell(&self, table: TableName, index: usize) -> String {
        match self.tables[table].at(index) {
            Some(entry) if self.is_named => spell_name(table, &entry.name),
            _ => format!("{}[{index}]", table.lua()),
        }
    }

    pub(crate) fn declares_nothing(&self) -> bool {
        TableName::BOTH
            .iter()
            .all(|&name| self.tables[name].entries.is_empty() && !self.tables[name].broken)
    }
}

/// The contract that a header and a signature give.
///
/// `mentions` are the names that the Lua uses, or `None` if it does not parse.
pub(crate) fn declared(
    lines: &[Line<'_>],
    signature: &Signature,
    mentions: Option<&[Mention<'_>]>,
    found: &mut Vec<Diagnostic>,
) -> Contract {
    let is_unnumbered = is_unnumbered(lines, signature, mentions);
    let mut header = header::sort(lines, signature, is_unnumbered);
    let PerTable { keys, argv } = std::mem::take(&mut header.entries);
    let mut tables = PerTable::<Table>::default();
    let mut parameters = Vec::new();
    let described = if let Some(entries) = signature.entries.as_ref().filter(|_| !is_unnumbered) {
        for name in TableName::BOTH {
            tables[name].entries.clone_from(&entries[name]);
        }
        Some(PerTable {
            keys: table::describe(TableName::Keys, keys),
            argv: table::describe(TableName::Argv, argv),
        })
    } else {
        tables.keys = table::number(TableName::Keys, keys, is_unnumbered, found);
        tables.argv = table::number(TableName::Argv, argv, is_unnumbered, found);
        parameters = parameters::collect(&mut tables, found);
        pinned::pin(&mut tables, &parameters, signature, found);
        None
    };
    let returns = header.return_lines();
    let reply = match &signature.reply {
        Some(written) => Some(DeclaredReply::Type(written.clone(), None)),
        None if described.is_some() && !signature.names_own_reply => {
            Some(reply::unless_prose(&returns))
        }
        None => reply::parse(&returns).map_err(|errors| found.extend(errors)).ok(),
    };
    let reply_description = reply::description(&returns);
    let is_entry = |it: &Mention<'_>| {
        !it.is_assigned && tables[it.table].entries.iter().any(|entry| entry.name == it.name)
    };
    let uses_names = mentions.unwrap_or_default().iter().any(is_entry);
    Contract {
        tables,
        is_unnumbered,
        is_named: is_unnumbered || uses_names || signature.block.is_some(),
        block: None,
        parameters,
        reply,
        reply_description,
        prose: header.prose,
        described,
        prose_entries: None,
    }
}
