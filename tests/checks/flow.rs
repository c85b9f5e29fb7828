//! The analyzer's modules import only from those that `docs/architecture.md` lists before them.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use redis_script_tests::app::workspace;

/// The names in the first column of the tables under "At build time".
fn order() -> Vec<String> {
    let page = fs::read_to_string(workspace().join("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with("At build time")).unwrap();
    let cells = section.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => {
            Vec::from_iter(path.extension().filter(|it| *it == "rs").map(|_| path.to_owned()))
        }
    }
}

/// What follows each `crate::`, or each run of `super::` that climbs `depth` modules to the root.
fn named_from_root(tokens: TokenStream, depth: usize, names: &mut Vec<String>) {
    let is_colon = |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == ':');
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut climbed = 0;
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| !is_colon(token)) {
        let before = std::mem::take(&mut climbed);
        match token {
            TokenTree::Ident(word)
                if tokens.get(index + 1).is_some_and(is_colon) && word == "crate" =>
            {
                climbed = depth;
            }
            TokenTree::Ident(word) if word == "super" => climbed = before + 1,
            TokenTree::Ident(word) if before == depth => names.push(word.to_string()),
            TokenTree::Group(list) if before == depth => {
                let items: Vec<_> = list.stream().into_iter().map(|it| it.to_string()).collect();
                names.extend(items.split(|it| it == ",").filter_map(|item| item.first().cloned()));
            }
            TokenTree::Group(group) => {
                let is_module = index >= 2 && tokens[index - 2].to_string() == "mod";
                named_from_root(group.stream(), depth + usize::from(is_module), names);
            }
            _ => {}
        }
    }
}

#[test]
fn the_reader_sees_every_form_of_import() {
    let code = "use crate::a::X; use crate::{B, c::{D, E}}; use super::F; use super::super::g;
                pub(crate) fn f() { crate::h::i() } mod tests { use super::super::J; }";
    let mut names = Vec::new();
    named_from_root(code.parse().unwrap(), 2, &mut names);
    assert_eq!(names, ["a", "B", "c", "g", "h"]);
}

#[test]
fn no_import_goes_against_the_flow() {
    let (source, order) = (workspace().join("macros/analyzer/src"), order());
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let mut homes = HashMap::new();
    for export in root.split("pub use ").skip(1) {
        let (module, names) = export.split(';').next().unwrap().split_once("::").unwrap();
        homes.extend(names.split(['{', '}', ',']).map(|name| (name.trim(), module)));
    }
    let rank = |name: &str| order.iter().position(|it| it == homes.get(name).unwrap_or(&name));

    let mut failures = Vec::new();
    for file in rust_files(&source).into_iter().filter(|file| *file != source.join("lib.rs")) {
        let path = file.strip_prefix(&source).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        let own = rank(module).unwrap_or_else(|| panic!("list `{module}` in docs/architecture.md"));
        let (depth, mut names) = (path.iter().filter(|part| *part != "mod").count(), Vec::new());
        named_from_root(fs::read_to_string(&file).unwrap().parse().unwrap(), depth, &mut names);
        // What `lib.rs` itself defines has no rank: it is above everything.
        let against = names.iter().filter(|name| rank(name).is_none_or(|other| other > own));
        failures.extend(against.map(|name| format!("{} uses {name}", path.display())));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
