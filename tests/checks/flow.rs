//! Modules import only from those that `docs/architecture.md` lists before them.
//!
//! A table there counts if its heading is `` In `a/folder/in/src` ``. Its first column gives the order.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use redis_script_tests::app::workspace;

type RustPath = Vec<String>;

/// Each folder, and its modules in order. Several tables may share a folder.
fn orders(page: &str) -> BTreeMap<&str, Vec<&str>> {
    let mut orders = BTreeMap::<_, Vec<_>>::new();
    for table in page.split("\n\n").filter_map(|paragraph| paragraph.strip_prefix("| In ")) {
        let cells = table.lines().filter_map(|line| line.trim_start_matches('|').split('|').next());
        let mut names = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
        if let Some(folder) = names.next().filter(|folder| folder.contains("/src")) {
            orders.entry(folder).or_default().extend(names);
        }
    }
    orders
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => {
            Vec::from_iter(path.extension().filter(|it| *it == "rs").map(|_| path.to_owned()))
        }
    }
}

/// The module of a file or a folder, from its crate's root.
fn module_of(path: &Path) -> RustPath {
    let path = path.with_extension("");
    let parts = path.iter().rev().map(|part| part.to_str().unwrap()).take_while(|it| *it != "src");
    let mut module: Vec<_> =
        parts.filter(|it| !["mod", "lib", "main"].contains(it)).map(str::to_owned).collect();
    module.reverse();
    module
}

/// Adds each path in the code of `module`, from the crate's root. `start` is the `a` of `a::{…}`.
///
/// The paths in `quote!` and after `$crate` are those of generated code, and are left out.
fn paths(code: TokenStream, module: &[String], start: Option<&RustPath>, all: &mut Vec<RustPath>) {
    let tokens: Vec<_> = code.into_iter().collect();
    let back =
        |index: usize, by| index.checked_sub(by).map_or(String::new(), |at| tokens[at].to_string());
    let is_colon = |index: usize| matches!(tokens.get(index), Some(TokenTree::Punct(it)) if it.as_char() == ':');
    let mut path = start.cloned();
    for (index, token) in tokens.iter().enumerate().filter(|&(index, _)| !is_colon(index)) {
        let continues = is_colon(index + 1) && is_colon(index + 2);
        match token {
            TokenTree::Ident(word) if continues || path.is_some() => {
                let mut longer = path.take().unwrap_or_else(|| module.to_vec());
                match word.to_string().as_str() {
                    "crate" if back(index, 1) != "$" => longer.clear(),
                    "super" => _ = longer.pop(),
                    "self" => {}
                    name => longer.push(name.to_owned()),
                }
                if continues { path = Some(longer) } else { all.push(longer) }
            }
            TokenTree::Group(_) if back(index, 2).contains("quote") && back(index, 1) == "!" => {}
            TokenTree::Group(group) => {
                let inner = (back(index, 2) == "mod").then(|| back(index, 1));
                let start = path.take().filter(|_| group.delimiter() == Delimiter::Brace);
                paths(group.stream(), &[module, inner.as_slice()].concat(), start.as_ref(), all);
            }
            TokenTree::Punct(it) if it.as_char() == ',' => path = start.cloned(),
            // As in `super::*` or `f::<T>`.
            _ => all.extend(path.take()),
        }
    }
}

fn paths_in(file: &Path) -> Vec<RustPath> {
    let mut all = Vec::new();
    paths(fs::read_to_string(file).unwrap().parse().unwrap(), &module_of(file), None, &mut all);
    all
}

/// What the modules in `folder` import against `order`.
fn against_the_flow(folder: &Path, order: &[&str]) -> Vec<String> {
    let root = module_of(folder);
    let (own_file, files): (Vec<_>, Vec<_>) =
        rust_files(folder).into_iter().partition(|file| module_of(file) == root);
    let listed = |name: &String| order.iter().position(|it| it == name);
    // What the folder's `mod.rs` or `lib.rs` imports may be used by its short name, and keeps its rank.
    let homes: HashMap<_, _> = own_file
        .iter()
        .flat_map(|file| paths_in(file))
        .filter_map(|path| Some((path.last()?.clone(), listed(path.get(root.len())?)?)))
        .collect();

    let mut failures = Vec::new();
    for file in files {
        let (module, shown) = (&module_of(&file)[root.len()], file.strip_prefix(folder).unwrap());
        let own =
            listed(module).unwrap_or_else(|| panic!("list `{module}` in docs/architecture.md"));
        let paths = paths_in(&file);
        let names = paths.iter().filter_map(|path| path.strip_prefix(&root[..])?.first());
        // What that file itself defines has no rank: it is above everything.
        let later = names
            .filter(|name| listed(name).or(homes.get(*name).copied()).is_none_or(|it| it > own));
        failures.extend(later.map(|name| format!("{} uses {name}", shown.display())));
    }
    failures
}

#[test]
fn every_form_of_import_is_seen() {
    let first =
        "use crate::x::b::X; use crate::x::{B, a::{C, D}}; use super::Own; use super::super::y;
        pub(crate) fn f() { super::b::g::<u8>(); quote!(super::b::h); $crate::x::b::i }
        mod tests { use super::*; use super::super::b::{self, J}; }";
    let folder = crate::folder_of(&[
        ("src/x/mod.rs", "mod a; mod b; pub use b::B; pub use a::A; struct Own;"),
        ("src/x/a.rs", first),
        ("src/x/b/mod.rs", "use super::{A, a::C};"),
    ]);
    let found = against_the_flow(&folder.path().join("src/x"), &["a", "b"]);
    assert_eq!(found, ["b", "B", "Own", "b", "b", "b"].map(|name| format!("a.rs uses {name}")));
}

#[test]
fn no_import_goes_against_the_flow() {
    let page = fs::read_to_string(workspace().join("docs/architecture.md")).unwrap();
    let orders = orders(&page);
    for folder in ["macros/analyzer/src", "macros/src", "macros/src/expand/generate", "runtime/src"]
    {
        assert!(orders.contains_key(folder), "docs/architecture.md has no table for {folder}");
    }
    for (folder, order) in orders {
        assert_eq!(against_the_flow(&workspace().join(folder), &order), [""; 0], "in {folder}");
    }
}
