//! Finds the `#[redis_script]` declarations of a Rust file.
//!
//! This reads tokens and no syntax tree, so the rest of the file may be half typed.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use redis_script_analyzer::contract::Signature;
use redis_script_analyzer::declaration::{Declaration, LibraryDeclaration, Lua};
use redis_script_analyzer::{
    Level, Loader, Options, Package, RequestedFunction, canonical, includes,
};

use crate::place::{Place, package_root};

const MACRO: &str = "redis_script";

/// One declaration, as plain data that can go to another thread.
pub(crate) struct FoundDeclaration {
    /// Where it is.
    pub(crate) at: Place,
    /// The Lua files that it names.
    pub(super) uses: Vec<PathBuf>,
    /// What is wrong with its Rust, or with its package's manifest.
    pub(crate) mistakes: Vec<(Level, Place, String)>,
    /// Absent after an error.
    pub(crate) meaning: Option<WhatToCheck>,
}

impl FoundDeclaration {
    fn failed(at: Place, why: String) -> Self {
        let mistakes = vec![(Level::Deny, at.clone(), why)];
        Self { at, uses: Vec::new(), mistakes, meaning: None }
    }
}

/// What a declaration asks to have checked.
pub(crate) struct WhatToCheck {
    /// Its package's folder.
    pub(crate) root: PathBuf,
    pub(crate) text: LuaText,
    pub(crate) subject: DeclaredAs,
    pub(crate) options: Options,
}

/// What a declaration takes its Lua to be.
pub(crate) enum DeclaredAs {
    Script(Signature),
    Library(Vec<RequestedFunction>),
}

/// Where a declaration's Lua is.
pub(crate) enum LuaText {
    /// The path as it is written.
    File(String),
    /// The literal with its quotes, and its line and column.
    Inline(String, (usize, usize)),
}

pub(super) fn read(path: &Path, loader: Loader<'_>) -> Vec<FoundDeclaration> {
    let Some(root) = package_root(path) else { return Vec::new() };
    let failed = |at, why| vec![FoundDeclaration::failed(at, why)];
    let unsaved = loader.unsaved.and_then(|unsaved| unsaved.get(path)).cloned();
    let text = match unsaved.map_or_else(|| saved(path), Ok) {
        // The compiler, too, reads CRLF as LF, inside a literal as well.
        Ok(text) if text.contains(MACRO) => {
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
        }
        Ok(_) => return Vec::new(),
        Err(error) => {
            return failed(Place::start_of(path), format!("cannot read this file: {error}"));
        }
    };
    let declarations = match (text.parse().map(annotated_items), Package::read(root)) {
        (Ok(items), _) if items.is_empty() => Vec::new(),
        (Ok(items), Ok(package)) => items.into_iter().map(|it| it.read(path, &package)).collect(),
        (Ok(_), Err(why)) => failed(Place::start_of(&root.join("Cargo.toml")), why),
        (Err(error), _) => failed(
            place(path, error.span()),
            "this is not valid Rust, so the file's scripts are not checked".to_owned(),
        ),
    };
    // Otherwise the thread would keep every text that it has ever read.
    proc_macro2::extra::invalidate_current_thread_spans();
    declarations
}

fn saved(path: &Path) -> std::io::Result<String> {
    // Opening a named pipe would wait for a writer.
    let bytes = if fs::metadata(path)?.is_file() { fs::read(path)? } else { Vec::new() };
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn place(path: &Path, span: Span) -> Place {
    let [start, end] = [span.start(), span.end()].map(|at| (at.line, at.column + 1));
    Place { path: path.to_owned(), start, end }
}

/// What the compiler would hand to the macro.
struct AnnotatedItem {
    attribute: Span,
    arguments: TokenStream,
    item: TokenStream,
}

impl AnnotatedItem {
    fn read(self, path: &Path, package: &Package) -> FoundDeclaration {
        let attribute = self.attribute;
        self.parse(path, package).unwrap_or_else(|error| {
            // An error at the end of some tokens has no place of its own.
            let at = Some(error.span()).filter(|span| !span.byte_range().is_empty());
            FoundDeclaration::failed(place(path, at.unwrap_or(attribute)), error.to_string())
        })
    }

    fn parse(self, path: &Path, package: &Package) -> syn::Result<FoundDeclaration> {
        let (span, lua, subject, attribute) = if let Ok(head) = syn::parse2(self.item.clone()) {
            let module = LibraryDeclaration::parse(self.arguments, head, &package.options)?;
            let subject = DeclaredAs::Library(module.requests());
            (module.path.span(), Lua::File(module.path), subject, module.attribute)
        } else {
            let function =
                Declaration::parse(self.arguments, syn::parse2(self.item)?, &package.options)?;
            let subject = DeclaredAs::Script(function.written.signature());
            (function.span(), function.lua, subject, function.attribute)
        };
        let (text, uses) = match lua {
            Lua::File(name) => (LuaText::File(name.value()), vec![name.value()]),
            Lua::Inline(lua) => (
                LuaText::Inline(lua.token().to_string(), place(path, lua.span()).start),
                includes(lua.value().as_bytes()),
            ),
        };
        let (root, options) = (package.root.clone(), attribute.options);
        let warning = |(span, text)| (Level::Warn, place(path, span), text);
        Ok(FoundDeclaration {
            at: place(path, span),
            uses: uses.iter().map(|name| canonical(&root.join(name))).collect(),
            mistakes: attribute.warnings.into_iter().map(warning).collect(),
            meaning: Some(WhatToCheck { root, text, subject, options }),
        })
    }
}

fn annotated_items(file: TokenStream) -> Vec<AnnotatedItem> {
    let (mut blocks, mut names) = (vec![Vec::from_iter(file)], vec![MACRO.to_owned()]);
    let mut next = 0;
    while let Some(block) = blocks.get(next) {
        let mut inner = Vec::new();
        for (index, token) in block.iter().enumerate() {
            let word_before = |back| match index.checked_sub(back).map(|index| &block[index]) {
                Some(TokenTree::Ident(word)) => word.to_string(),
                _ => String::new(),
            };
            match token {
                // What a `macro_rules!` declares is known only once it is expanded.
                TokenTree::Group(group) if word_before(3) != "macro_rules" => {
                    inner.push(Vec::from_iter(group.stream()));
                }
                TokenTree::Ident(name) if word_before(1) == "as" && word_before(2) == MACRO => {
                    names.push(name.to_string());
                }
                _ => {}
            }
        }
        blocks.extend(inner);
        next += 1;
    }
    let tails = blocks.iter().flat_map(|block| (0..block.len()).map(|start| &block[start..]));
    tails.filter_map(|tokens| annotated_item(tokens, &names)).collect()
}

/// The item at the start of `tokens`, if its attribute has one of the macro's `names`.
fn annotated_item(tokens: &[TokenTree], names: &[String]) -> Option<AnnotatedItem> {
    let is_punct =
        |token: &TokenTree, c| matches!(token, TokenTree::Punct(it) if it.as_char() == c);
    let [hash, TokenTree::Group(attribute), rest @ ..] = tokens else { return None };
    if !is_punct(hash, '#') || attribute.delimiter() != Delimiter::Bracket {
        return None;
    }
    let (name, arguments) = match &Vec::from_iter(attribute.stream())[..] {
        [.., TokenTree::Ident(name), TokenTree::Group(list)] => (name.to_string(), list.stream()),
        [.., TokenTree::Ident(name)] => (name.to_string(), TokenStream::new()),
        _ => return None,
    };
    let is_last = |token: &TokenTree| match token {
        TokenTree::Group(body) => body.delimiter() == Delimiter::Brace,
        other => is_punct(other, ';'),
    };
    names.contains(&name).then(|| {
        let length = rest.iter().position(is_last).map_or(rest.len(), |last| last + 1);
        let item = rest[..length].iter().cloned().collect();
        AnnotatedItem { attribute: attribute.span(), arguments, item }
    })
}
