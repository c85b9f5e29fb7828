//! Reads the `#[redis_script]` declarations of a Rust file.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};

use proc_macro2::Span;
use syn::ext::IdentExt;

use super::attributes::{AnnotatedItem, MACRO, annotated_items};
use super::files::Files;
use super::place::{HERE, Place, package_root, shown};
use crate::contract::{Signature, TableName};
use crate::declaration::{
    BlockDeclaration, BlockHead, BlockItem, Declaration, LibraryDeclaration, Lua, ScriptAttribute,
    WrittenSignature,
};
use crate::{
    Level, Loaded, Loader, Location, Options, Package, Report, RequestedFunction, Source,
    canonical, check, check_library, check_undeclared, includes,
};

/// One declaration, as plain data that can go to another thread.
pub struct FoundDeclaration {
    /// What errors call it. It is empty if the declaration could not be read.
    pub name: String,
    /// Where it is.
    pub at: Place,
    /// The Lua files that it names.
    pub uses: Vec<PathBuf>,
    /// The parameters that it spells out.
    pub parameters: Vec<FoundParameter>,
    /// What is wrong with its Rust, or with its package's manifest.
    pub mistakes: Vec<(Level, Place, String)>,
    /// Its Lua and its options. Absent if the declaration could not be read.
    pub meaning: Option<WhatToCheck>,
}

impl FoundDeclaration {
    /// Stands in for the declaration of a Lua file that has none. A library keeps its names.
    #[must_use]
    pub fn of_file(path: &Path) -> Self {
        let meaning = WhatToCheck {
            root: HERE.clone(),
            text: LuaText::File(shown(path)),
            subject: DeclaredAs::Nothing,
            options: Options { fixed_names: true, ..Options::default() },
            block: None,
        };
        let (name, uses) = (shown(path), vec![path.to_owned()]);
        Self { name, uses, meaning: Some(meaning), ..Self::empty(Place::start_of(path)) }
    }

    fn unchecked(level: Level, at: Place, why: String) -> Self {
        Self { mistakes: vec![(level, at.clone(), why)], ..Self::empty(at) }
    }

    fn empty(at: Place) -> Self {
        let (name, uses, parameters, mistakes) = Default::default();
        Self { name, at, uses, parameters, mistakes, meaning: None }
    }
}

/// A parameter of a Rust signature.
#[derive(Clone)]
pub struct FoundParameter {
    /// In a library, its function's name in Lua.
    pub function: Option<String>,
    /// Its name, without `r#`.
    pub name: String,
    /// The table that its mark puts it in.
    pub table: TableName,
    /// Where its name is.
    pub at: Place,
}

/// What a declaration asks to have checked.
#[derive(Clone)]
pub struct WhatToCheck {
    /// Its package's folder.
    root: PathBuf,
    text: LuaText,
    subject: DeclaredAs,
    /// Its options, and its package's.
    pub options: Options,
    /// For a method: its position among the scripts of its block, and the name and script of each.
    block: Option<(usize, Arc<[NamedScript]>)>,
}

type NamedScript = (String, WhatToCheck);

impl WhatToCheck {
    /// Reads its Lua. `rust_file` is the file that declares it.
    #[must_use]
    pub fn load(&self, rust_file: &Path, files: &Files<'_>) -> Loaded {
        let loader = Loader { root: &self.root, ..files.loader };
        match &self.text {
            LuaText::File(name) => loader.file(name),
            &LuaText::Inline(ref literal, (line, column)) => {
                let file = rust_file.strip_prefix(&self.root).unwrap_or(rust_file);
                loader.inline(literal, Location { file: file.display().to_string(), line, column })
            }
        }
    }

    /// For a method, adds to its `report` what the build finds by comparing it with the rest of its block.
    pub fn compare(
        &self,
        report: &mut Report,
        rust_file: &Path,
        files: &Files<'_>,
        options: &Options,
    ) {
        let Some((own, block)) = self.block.as_ref().filter(|_| !report.key_usage.is_empty())
        else {
            return;
        };
        let usage = |(name, script): &(String, Self)| {
            (name.clone(), script.check(script.load(rust_file, files), &script.options).key_usage)
        };
        let mut blocks = files.blocks.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(blocks.entry(block.as_ptr().addr()).or_default());
        drop(blocks);
        report.compare(*own, cell.get_or_init(|| block.iter().map(usage).collect()), options);
    }

    /// Checks its Lua as the build does, but with these options.
    #[must_use]
    pub fn check(&self, lua: Loaded, options: &Options) -> Report {
        match &self.subject {
            DeclaredAs::Script(signature) => check(lua, signature, options),
            DeclaredAs::Library(requests) => check_library(lua, requests, options),
            DeclaredAs::Nothing => check_undeclared(lua, options),
        }
    }
}

/// What a declaration takes its Lua to be.
#[derive(Clone)]
enum DeclaredAs {
    Script(Box<Signature>),
    Library(Vec<RequestedFunction>),
    Nothing,
}

/// Where a declaration's Lua is.
#[derive(Clone)]
enum LuaText {
    /// The path as it is written.
    File(String),
    /// The literal with its quotes, and its line and column.
    Inline(String, (usize, usize)),
}

/// The declarations of the Rust file at this canonical path.
#[must_use]
pub fn declarations_in(path: &Path, files: &Files<'_>) -> Vec<FoundDeclaration> {
    let failed = |at, why| vec![FoundDeclaration::unchecked(Level::Deny, at, why)];
    let unsaved = files.loader.unsaved.and_then(|unsaved| unsaved.get(path)).cloned();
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
    let declarations = match (text.parse().map(annotated_items), package_root(path)) {
        (Ok(items), _) if items.is_empty() => Vec::new(),
        (Ok(items), Some(root)) => match files.packages.read(root) {
            Ok(package) => items.into_iter().flat_map(|it| it.read(path, &package)).collect(),
            Err(why) => failed(Place::start_of(&root.join("Cargo.toml")), why),
        },
        (Ok(items), None) => {
            let why = "this file is in no Cargo package, so its scripts are not checked";
            let at = place(path, items[0].attribute);
            vec![FoundDeclaration::unchecked(Level::Warn, at, why.to_owned())]
        }
        (Err(_), None) => Vec::new(),
        (Err(error), Some(_)) => failed(
            place(path, error.span()),
            "this is not valid Rust, so the file's scripts are not checked".to_owned(),
        ),
    };
    // `proc_macro2` keeps every text that it parses until this call.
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

impl AnnotatedItem {
    fn read(self, path: &Path, package: &Package) -> Vec<FoundDeclaration> {
        let Self { attribute, is_in_macro, .. } = self;
        let failed = |error: syn::Error| {
            // An error such as "unexpected end of input" has an empty span.
            let at = Some(error.span()).filter(|span| !span.byte_range().is_empty());
            let at = place(path, at.unwrap_or(attribute));
            // The macro around it may fill in what is missing.
            (!is_in_macro).then(|| FoundDeclaration::unchecked(Level::Deny, at, error.to_string()))
        };
        let all = self.parse(&RustFile { path, package }).unwrap_or_else(|error| vec![Err(error)]);
        all.into_iter().filter_map(|one| one.map_or_else(failed, Some)).collect()
    }

    /// A block gives several declarations, each of which may be malformed.
    fn parse(self, file: &RustFile<'_>) -> syn::Result<Vec<syn::Result<FoundDeclaration>>> {
        let (Self { arguments, item, .. }, options) = (self, &file.package.options);
        Ok(if BlockHead::is_block(&item) {
            file.block(BlockDeclaration::parse(arguments, syn::parse2(item)?, options)?)
        } else if let Ok(head) = syn::parse2(item.clone()) {
            vec![Ok(file.library(LibraryDeclaration::parse(arguments, head, options)?))]
        } else {
            vec![Ok(file.script(Declaration::parse(arguments, syn::parse2(item)?, options)?))]
        })
    }
}

struct RustFile<'a> {
    path: &'a Path,
    package: &'a Package,
}

impl RustFile<'_> {
    fn block(&self, block: BlockDeclaration) -> Vec<syn::Result<FoundDeclaration>> {
        let malformed = block.head.items.into_iter().filter_map(|item| match item {
            BlockItem::Malformed(error) => Some(error),
            _ => None,
        });
        let errors = malformed.chain(block.keys.into_iter().filter_map(Result::err));
        let warnings =
            block.attribute.warnings.into_iter().map(|(at, text)| (Level::Warn, at, text));
        let findings = block
            .findings
            .into_iter()
            .map(|(level, at, it)| (level, at, it.render(&Source::default())));
        let others = warnings.chain(findings).map(|(level, at, text)| {
            Ok(FoundDeclaration::unchecked(level, place(self.path, at), text))
        });
        let mut scripts: Vec<_> =
            block.scripts.into_iter().map(|it| it.map(|it| self.script(it))).collect();
        let all =
            scripts.iter().flatten().filter_map(|it| Some((it.name.clone(), it.meaning.clone()?)));
        let all: Arc<[_]> = all.collect();
        for (own, script) in scripts.iter_mut().flatten().flat_map(|it| &mut it.meaning).enumerate()
        {
            script.block = Some((own, Arc::clone(&all)));
        }
        errors.map(Err).chain(others).chain(scripts).collect()
    }

    fn library(&self, module: LibraryDeclaration) -> FoundDeclaration {
        let subject = DeclaredAs::Library(module.requests());
        let LibraryDeclaration { head, path, attribute, functions, .. } = module;
        let parameters =
            functions.iter().flat_map(|it| self.parameters(&it.written, Some(&it.lua_name)));
        let name = head.name.unraw().to_string();
        let found = self.found(name, path.span(), Lua::File(path), subject, attribute);
        FoundDeclaration { parameters: parameters.collect(), ..found }
    }

    fn script(&self, script: Declaration) -> FoundDeclaration {
        let subject = DeclaredAs::Script(Box::new(script.signature()));
        let parameters = self.parameters(&script.written, None);
        let found = self.found(script.name(), script.span(), script.lua, subject, script.attribute);
        FoundDeclaration { parameters, ..found }
    }

    fn parameters(
        &self,
        written: &WrittenSignature,
        function: Option<&str>,
    ) -> Vec<FoundParameter> {
        let found = written.parameters.iter().map(|it| FoundParameter {
            function: function.map(str::to_owned),
            name: it.name.unraw().to_string(),
            table: it.table,
            at: place(self.path, it.name.span()),
        });
        found.collect()
    }

    fn found(
        &self,
        name: String,
        span: Span,
        lua: Lua,
        subject: DeclaredAs,
        attribute: ScriptAttribute,
    ) -> FoundDeclaration {
        let (text, uses) = match lua {
            Lua::File(name) => (LuaText::File(name.value()), vec![name.value()]),
            Lua::Inline(lua) => (
                LuaText::Inline(lua.token().to_string(), place(self.path, lua.span()).start),
                includes(lua.value().as_bytes()),
            ),
        };
        let (root, options) = (self.package.root.clone(), attribute.options);
        let warning = |(span, text)| (Level::Warn, place(self.path, span), text);
        FoundDeclaration {
            name,
            at: place(self.path, span),
            uses: uses.iter().map(|name| canonical(&root.join(name))).collect(),
            parameters: Vec::new(),
            mistakes: attribute.warnings.into_iter().map(warning).collect(),
            meaning: Some(WhatToCheck { root, text, subject, options, block: None }),
        }
    }
}
