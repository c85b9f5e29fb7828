//! Finds the scripts that some files are a part of.
//!
//! A Lua file does not say who includes or declares it, so this reads the whole project around it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use redis_script_analyzer::project::{
    Files, FoundDeclaration, Place, declarations_in, is_rust, surroundings,
};
use redis_script_analyzer::{canonical, includes};

/// Something to check.
#[derive(Clone, Copy)]
pub(crate) enum Script<'a> {
    /// A Rust declaration with its Lua, which is checked as the build checks it.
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
    links: BTreeMap<PathBuf, Links>,
}

impl Project {
    /// Reads the projects that these canonical paths are in.
    pub(crate) fn around<'a>(
        paths: impl IntoIterator<Item = &'a PathBuf>,
        files: &Files<'_>,
    ) -> Self {
        let mut project = Self::default();
        project.read(surroundings(paths, files), files);
        project
    }

    /// Reads these files even if they were read before, and then any unread ones that they use.
    pub(crate) fn read(&mut self, mut paths: BTreeSet<PathBuf>, files: &Files<'_>) {
        while !paths.is_empty() {
            let read: Vec<_> =
                paths.into_par_iter().map(|path| (links(&path, files), path)).collect();
            paths = read.iter().flat_map(|(links, _)| links.uses.clone()).collect();
            self.links.extend(read.into_iter().map(|(links, path)| (path, links)));
            paths.retain(|path| !self.links.contains_key(path));
        }
    }

    /// The file, and all that a chain of includes and declarations links it with, in either direction.
    pub(crate) fn connected(&self, path: &Path) -> BTreeSet<PathBuf> {
        let mut neighbours = BTreeMap::<&PathBuf, Vec<&PathBuf>>::new();
        for (user, links) in &self.links {
            neighbours.entry(user).or_default().extend(&links.uses);
            links.uses.iter().for_each(|used| neighbours.entry(used).or_default().push(user));
        }
        let start = self.links.get_key_value(path).map(|(path, _)| path);
        reachable(start, |path| neighbours[path].clone()).into_iter().cloned().collect()
    }

    /// The scripts to check so that each of `wanted` is checked, in a fixed order.
    ///
    /// A file that is declared or included is checked through its users, and not alone.
    pub(crate) fn scripts<'a>(&'a self, wanted: &'a BTreeSet<PathBuf>) -> Vec<Script<'a>> {
        let mut users = BTreeMap::<&PathBuf, Vec<&PathBuf>>::new();
        for (path, links) in &self.links {
            links.uses.iter().for_each(|used| users.entry(used).or_default().push(path));
        }
        let affected = reachable(wanted, |path| users.get(path).cloned().unwrap_or_default());
        let mut scripts = Vec::new();
        for &path in &affected {
            let declarations = self.links.get(path).into_iter().flat_map(|it| &it.declarations);
            let is_needed = |declared: &&FoundDeclaration| {
                wanted.contains(path) || declared.uses.iter().any(|used| affected.contains(used))
            };
            scripts.extend(declarations.filter(is_needed).map(Script::Declared));
            if !is_rust(path) && !users.contains_key(path) {
                scripts.push(Script::Alone(path));
            }
        }

        // In a cycle of includes every file has a user, so none was picked above. Pick one of each cycle.
        let below =
            |path: &PathBuf| self.links.get(path).into_iter().flat_map(|it| &it.uses).collect();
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

fn links(path: &Path, files: &Files<'_>) -> Links {
    if is_rust(path) {
        let declarations = declarations_in(path, files);
        let uses = declarations.iter().flat_map(|declared| declared.uses.clone()).collect();
        return Links { uses, declarations };
    }
    // If the file cannot be read, that is reported later, when it is checked.
    let (bytes, folder) =
        (files.loader.read(path).unwrap_or_default(), path.parent().unwrap_or(path));
    let uses = includes(&bytes).iter().map(|target| canonical(&folder.join(target))).collect();
    Links { uses, declarations: Vec::new() }
}

/// The paths in `start`, and all that can be reached from them by following `next`.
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
