//! The keys that the scripts of an `impl` share, and what one script gets of them.

use super::template::{atoms, field_of_self, hashed_part, spell_template};
use super::{
    Contract, Described, Entry, Form, Mention, Piece, RustType, Shape, Signature, TableName,
};
use crate::{Diagnostic, Span};

/// What a method knows of its `impl`.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The `#[key]` methods, in their order.
    pub keys: Vec<SharedKey>,
    /// `Self` and the block's generics. A script's types are repeated in its module, so they cannot use these.
    pub local_types: Vec<String>,
    /// The method takes `self`.
    pub has_receiver: bool,
}

/// A `#[key]` method.
#[derive(Clone, Debug, PartialEq)]
pub struct SharedKey {
    /// Its name.
    pub name: String,
    /// Its template, unless the method has an error.
    pub template: Option<Vec<Piece>>,
    /// Its parameters. A type that only the method itself can spell, such as `impl Arg`, is left out.
    pub parameters: Vec<(String, Option<RustType>)>,
}

/// What one script uses of its block's keys.
#[derive(Debug, Default)]
pub struct SharedKeys {
    /// The block's keys, except those that a key of the script's own hides by having the same name.
    pub all: Vec<SharedKey>,
    /// The script's parameters that fill holes of the keys that it is passed, and the holes' types.
    pub holes: Vec<(String, Option<RustType>)>,
    /// The parts of each `KEYS.job(id)` that only Rust knows, such as `<self.name>:job:`. Each is sent as one
    /// more argument, which the script takes off `ARGV` before its first statement.
    pub hidden: Vec<Vec<Piece>>,
    pub(crate) built: Vec<BuiltKey>,
}

/// A key that the Lua builds, as in `KEYS.job(id)`.
#[derive(Debug, PartialEq)]
pub(crate) struct BuiltKey {
    pub(crate) key: SharedKey,
    pub(crate) parts: Vec<Part>,
    /// The script is for a cluster, and is passed a key with the same hash tag, so both are on one node.
    pub(crate) is_routed: bool,
}

/// A part of a built key, by its position among the hidden arguments or the key's parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Hidden(usize),
    Parameter(usize),
}

impl Contract {
    /// Whether `name` is a key of the block.
    #[must_use]
    pub fn is_shared(&self, name: &str) -> bool {
        self.shared_key(name).is_some()
    }

    pub(crate) fn shared_key(&self, name: &str) -> Option<&SharedKey> {
        self.shared_keys(TableName::Keys).iter().find(|key| key.name == name)
    }

    /// The block's keys that the Lua may name on `table`. `ARGV` has none.
    pub(crate) fn shared_keys(&self, table: TableName) -> &[SharedKey] {
        match (&self.block, table) {
            (Some(block), TableName::Keys) => &block.all,
            _ => &[],
        }
    }

    pub(crate) fn fills_a_shared_key(&self, parameter: &str) -> bool {
        self.block.as_ref().is_some_and(|block| block.holes.iter().any(|it| it.0 == parameter))
    }

    /// For a method, adds the keys of its block that its Lua mentions.
    pub(crate) fn join_block(
        &mut self,
        signature: &Signature,
        mentions: &[Mention<'_>],
        is_for_cluster: bool,
        found: &mut Vec<Diagnostic>,
    ) {
        let Some(block) = &signature.block else { return };
        let (own, errors_before) = (self.names(TableName::Keys), found.len());
        let all = block.keys.iter().filter(|key| !own.contains(&key.name.as_str()));
        let mut shared = SharedKeys { all: all.cloned().collect(), ..SharedKeys::default() };
        found.extend(self.local_type(block));
        let mut templates: Vec<_> =
            self.templates().map(|(it, pieces)| (it.span, pieces.to_vec())).collect();
        let mut built = Vec::new();
        for key in &shared.all {
            let is_it = |it: &&Mention<'_>| it.table == TableName::Keys && it.name == key.name;
            // `KEYS.job` is built in Rust and passed, while `KEYS.job(id)` is built by the Lua.
            let passed = mentions.iter().filter(is_it).find(|it| !it.is_called);
            let called = mentions.iter().filter(is_it).find(|it| it.is_called);
            let Some(pieces) = &key.template else {
                self.tables.keys.broken |= passed.is_some() || called.is_some();
                continue;
            };
            if let Some(passed) = passed {
                found.extend(self.fill_holes(key, passed.span, signature));
                self.pass(key, pieces, passed.span);
                shared.holes.extend(key.parameters.iter().cloned());
                templates.push((Some(passed.span), pieces.clone()));
            }
            if let Some(called) = called {
                built.push(key.clone());
                templates.push((Some(called.span), pieces.clone()));
            }
        }
        if !block.has_receiver {
            found.extend(templates.iter().filter_map(|(at, pieces)| needs_self(pieces, *at)));
        }
        for key in built {
            let is_routed = is_for_cluster && self.routes(&key);
            shared.build(key, is_routed);
        }
        self.tables.keys.broken |= found.len() > errors_before;
        self.block = Some(shared);
    }

    /// The keys that have a template.
    pub fn templates(&self) -> impl Iterator<Item = (&Entry, &[Piece])> {
        self.tables.keys.entries.iter().filter_map(|entry| Some((entry, entry.template()?)))
    }

    /// Adds the key to `KEYS`: after the others, but before a list. Findings about it point `at` its first use.
    fn pass(&mut self, key: &SharedKey, pieces: &[Piece], at: Span) {
        let entry =
            Entry { span: Some(at), ..Entry::new(&key.name, Form::Template(pieces.to_vec())) };
        // A numbered header beside a signature is compared with it, so both must get the key.
        if let Some(Described::Annotations(header)) = self.described.as_mut().map(|it| &mut it.keys)
        {
            header.entries.insert(header.fixed(), entry.clone());
        }
        let keys = &mut self.tables.keys;
        keys.entries.insert(keys.fixed(), entry);
    }

    /// Fills each hole of the key with the script's parameter of that name, and reports the first that does not fit.
    fn fill_holes(
        &mut self,
        key: &SharedKey,
        at: Span,
        signature: &Signature,
    ) -> Option<Diagnostic> {
        if self.tables.keys.broken || self.tables.argv.broken {
            return None;
        }
        let (method, template) = (&key.name, key.spelled());
        for (name, needed) in &key.parameters {
            let mut written =
                signature.entries.iter().flat_map(|it| it.keys.iter().chain(&it.argv));
            let written = written.find(|it| it.name == *name);
            let declared = self.parameters.iter_mut().find(|it| it.name == *name);
            let form = declared.as_ref().map(|it| &it.form).or(written.map(|it| &it.form));
            let ty = written
                .and_then(|it| it.ty.as_ref())
                .or(declared.as_ref().and_then(|it| it.ty.as_ref()));
            let is_one = form == Some(&Form::One)
                && !ty.is_some_and(|it| matches!(it.shape, Shape::Option(_)));
            let (title, help) = match (form, ty.zip(needed.as_ref())) {
                (None, _) => (
                    format!(
                        "the key `{method}` has the hole `<{name}>`, but this script has no parameter `{name}`"
                    ),
                    format!("add that parameter, or build the key in the Lua: `KEYS.{method}(…)`"),
                ),
                _ if !is_one => (
                    format!(
                        "`{name}` fills a hole of the key `{method}`, so it must be exactly one value"
                    ),
                    format!("build the key from each value in the Lua: `KEYS.{method}(…)`"),
                ),
                (_, Some((ty, needed))) if ty.differs_from(needed) => (
                    format!(
                        "`{name}` is a `{}` here, but a `{}` in the key `{method}`",
                        ty.text, needed.text
                    ),
                    "give both the same type".to_owned(),
                ),
                _ => {
                    if let Some(untyped) = declared.filter(|it| it.ty.is_none()) {
                        untyped.ty.clone_from(needed);
                    }
                    continue;
                }
            };
            let note = format!("the block has `#[key({template:?})] fn {method}`");
            return Some(
                Diagnostic::unnamed(title).at(at, "this passes the key").note(note).help(help),
            );
        }
        None
    }

    /// Whether the built key is surely on the call's node: a key that is passed has the same hash tag, and
    /// no value from the Lua is a part of that tag.
    fn routes(&self, key: &SharedKey) -> bool {
        let built = atoms(key.template.as_deref().unwrap_or_default());
        let tag = hashed_part(&built);
        !key.parameters.iter().any(|(name, _)| tag.contains(&super::Atom::Hole(name)))
            && self.templates().any(|(_, passed)| hashed_part(&atoms(passed)) == tag)
    }

    /// The error for a type in the header that has `Self` or one of the block's generics.
    fn local_type(&self, block: &Block) -> Option<Diagnostic> {
        let parameters = self.parameters.iter().filter_map(|it| Some((it.ty.as_ref()?, it.span)));
        let mut types =
            parameters.chain(self.reply.iter().flat_map(super::DeclaredReply::header_types));
        types.find_map(|(ty, at)| Some(Diagnostic::unnamed(block.refuse(&ty.text)?).at(at, "")))
    }
}

/// The error for a template with `<self.field>` in a method that has no `self`.
fn needs_self(pieces: &[Piece], at: Option<Span>) -> Option<Diagnostic> {
    let field = pieces.iter().find_map(field_of_self)?;
    let title = format!("this key has `self.{field}`, but the method has no `self`");
    Some(Diagnostic::unnamed(title).at(at, "").help("add `&self` to the method"))
}

impl Block {
    /// The message for a type, spelled `text`, that has `Self` or one of the block's generics.
    pub(crate) fn refuse(&self, text: &str) -> Option<String> {
        let mut words = text.split(|c| !unicode_ident::is_xid_continue(c) && c != '\'');
        let word = words.find(|word| self.local_types.iter().any(|it| it == word))?;
        Some(format!(
            "a script's parameters and reply cannot have `{word}`: they are also spelled in its \
             module, outside the `impl`"
        ))
    }
}

impl SharedKey {
    pub(crate) fn spelled(&self) -> String {
        spell_template(self.template.as_deref().unwrap_or_default())
    }

    fn position_of(&self, piece: &Piece) -> Option<usize> {
        let Piece::Hole(name, _) = piece else { return None };
        self.parameters.iter().position(|(parameter, _)| parameter == name)
    }
}

impl SharedKeys {
    fn build(&mut self, key: SharedKey, is_routed: bool) {
        let pieces = key.template.as_deref().unwrap_or_default();
        let runs = pieces.chunk_by(|a, b| key.position_of(a).or(key.position_of(b)).is_none());
        let part = |run: &[Piece]| {
            if let Some(position) = key.position_of(&run[0]) {
                return Part::Parameter(position);
            }
            self.hidden.push(run.to_vec());
            Part::Hidden(self.hidden.len() - 1)
        };
        let parts = runs.map(part).collect();
        self.built.push(BuiltKey { key, parts, is_routed });
    }
}
