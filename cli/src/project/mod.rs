//! Finds the scripts that some files are a part of.
//!
//! A Lua file does not say who includes or declares it, so this reads the whole project around it.

mod declarations;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use redis_script_analyzer::{Loader, canonical, includes};

pub(crate) use declarations::{DeclaredAs, FoundDeclaration, LuaText, WhatToCheck};
pub(crate) use walk::{is_rust, walk};

use crate::place::Place;

/// Something to check.
#[derive(Clone, Copy)]
pub(crate) enum Script<'a> {
    /// By a Rust declaration, as the build does.
    Declared(&'a FoundDeclaration),
    /// A Lua file that nothing declares or includes.
    Alone(&'a Path),
}

impl Script<'_> {
    /// Where it is declared, or its start.
    pub(crate) fn place(self) -> Place {
        match self {
            Self::Declared(declared) => declared.at.clone(),
            Self::Alone(path) => Place::start_of(path),
        }
    }
}

/// What one file says about others. All paths are canonical.
#[derive(Default)]
struct Links {
    /// The Lua files that it includes or declares.
    uses: Vec<PathBuf>,
    declarations: Vec<FoundDeclaration>,
}

/// The Lua and Rust files around the ones to check.
#[derive(Default)]
pub(crate) struct Project {
    files: BTreeMap<PathBuf, Links>,
}

impl Project {
    /// Reads the projects that these canonical paths are in.
    pub(crate) fn around<'a>(
        paths: impl IntoIterator<Item = &'a PathBuf>,
        loader: Loader<'_>,
    ) -> Self {
        let mut project = Self::default();
        project.read(walk::surroundings(paths), loader);
        project
    }

    /// Reads these files, again if need be, and all new ones that they use.
    pub(crate) fn read(&mut self, mut paths: BTreeSet<PathBuf>, loader: Loader<'_>) {
        while !paths.is_empty() {
            let read: Vec<_> =
                paths.into_par_iter().map(|path| (links(&path, loader), path)).collect();
            paths = read.iter().flat_map(|(links, _)| links.uses.clone()).collect();
            self.files.extend(read.into_iter().map(|(links, path)| (path, links)));
            paths.retain(|path| !self.files.contains_key(path));
        }
    }

    /// The scripts to check so that each of `wanted` is checked, in a fixed order.
    ///
    /// A file that is declared or included is checked through its users, and not alone.
    pub(crate) fn scripts<'a>(&'a self, wanted: &'a BTreeSet<PathBuf>) -> Vec<Script<'a>> {
        let mut users = BTreeMap::<&PathBuf, Vec<&PathBuf>>::new();
        for (path, links) in &self.files {
            links.uses.iter().for_each(|used| users.entry(used).or_default().push(path));
        }
        let affected = reachable(wanted, |path| users.get(path).cloned().unwrap_or_default());
        let mut scripts = Vec::new();
        for &path in &affected {
            let declarations = self.files.get(path).into_iter().flat_map(|it| &it.declarations);
            let is_needed = |declared: &&FoundDeclaration| {
                wanted.contains(path) || declared.uses.iter().any(|used| affected.contains(used))
            };
            scripts.extend(declarations.filter(is_needed).map(Script::Declared));
            if !is_rust(path) && !users.contains_key(path) {
                scripts.push(Script::Alone(path));
            }
        }

        // Files that include each other, and that nothing else uses, have no file at the top.
        let below =
            |path: &PathBuf| self.files.get(path).into_iter().flat_map(|it| &it.uses).collect();
        let tops = affected.iter().copied().filter(|path| !users.contains_key(path));
        let mut covered = reachable(tops, below);
        for path in wanted {
            if !covered.contains(path) {
                covered.extend(reachable([path], below));
                scripts.push(Script::Alone(path));
            }
        }
        scripts
    }
}

fn links(path: &Path, loader: Loader<'_>) -> Links {
    if is_rust(path) {
        let declarations = declarations::read(path, loader);
        let uses = declarations.iter().flat_map(|declared| declared.uses.clone()).collect();
        return Links { uses, declarations };
    }
    // Checking the file reports a failure to read it.
    let (bytes, folder) = (loader.read(path).unwrap_or_default(), path.parent().unwrap_or(path));
    let uses = includes(&bytes).iter().map(|target| canonical(&folder.join(target))).collect();
    Links { uses, declarations: Vec::new() }
}

/// `start`, and all that steps by `next` lead to.
fn reachable<'a>(
    start: impl IntoIterator<Item = &'a PathBuf>,
    next: impl Fn(&PathBuf) -> Vec<&'a PathBuf>,
) -> BTreeSet<&'a PathBuf> {
    let (mut seen, mut open) = (BTreeSet::new(), Vec::from_iter(start));
    while let Some(path) = open.pop() {
        if seen.insert(path) {
            open.extend(next(path));
        }
    }
    seen
}
