//! Lists the Lua and Rust files of a folder. All paths are canonical.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::files::Files;
use super::place::{HERE, checkout_root, package_root};
use crate::canonical;

/// In rising order of precedence.
const IGNORE_FILES: [&str; 3] = [".git/info/exclude", ".gitignore", ".ignore"];

/// Whether it ends in `.rs`.
#[must_use]
pub fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

/// Whether it ends in `.lua`.
#[must_use]
pub fn is_lua(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

/// The files under `folder` and under the folders that it links to, without hidden and ignored ones.
#[must_use]
pub fn walk(folder: &Path, files: &Files<'_>) -> Vec<Result<PathBuf, ignore::Error>> {
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    let mut folders = vec![folder.to_owned()];
    // A linked folder may lie outside the project, and is still walked with this project's top.
    let top = project_root(folder, files);
    while let Some(folder) = folders.pop() {
        for entry in walker(&folder, &top).build() {
            match entry {
                Ok(link) if link.path_is_symlink() && link.path().is_dir() => {
                    let target = canonical(link.path());
                    // A link to a folder above itself, such as `..`, is a loop.
                    if !link.path().starts_with(&target) && seen.insert(target.clone()) {
                        folders.push(target);
                    }
                }
                Ok(entry) => found.extend(source_file(&entry).map(Ok)),
                Err(error) => found.push(Err(error)),
            }
        }
    }
    found
}

fn source_file(entry: &ignore::DirEntry) -> Option<PathBuf> {
    let path = entry.path();
    let is_source = (is_lua(path) || is_rust(path)) && !path.is_dir();
    is_source.then(|| if entry.path_is_symlink() { canonical(path) } else { path.to_owned() })
}

fn project_root(folder: &Path, files: &Files<'_>) -> PathBuf {
    let root = checkout_root(folder).map(Path::to_owned).or_else(|| workspace_root(folder, files));
    root.unwrap_or_else(|| HERE.clone())
}

/// Obeys the ignore files from `top` down, and none from above it or from the user's git settings.
fn walker(folder: &Path, top: &Path) -> WalkBuilder {
    let mut walker = WalkBuilder::new(folder);
    // With `require_git`, a `.gitignore` does not reach into a nested checkout, as in git.
    walker.parents(false).git_global(false).require_git(checkout_root(folder).is_some());
    let above: Vec<_> = folder.ancestors().skip(1).take_while(|it| it.starts_with(top)).collect();
    for parent in above.into_iter().rev() {
        for name in IGNORE_FILES {
            // It fails if there is no such file.
            _ = walker.current_dir(parent).add_ignore(parent.join(name));
        }
    }
    // Cargo marks its build folder with this tag, and keeps copies of packages there.
    walker.filter_entry(|entry| {
        entry.file_type().is_some_and(|it| it.is_file())
            || !entry.path().join("CACHEDIR.TAG").exists()
    });
    walker
}

/// These files, and all that could include or declare one of them.
pub fn surroundings<'a>(
    paths: impl IntoIterator<Item = &'a PathBuf>,
    files: &Files<'_>,
) -> BTreeSet<PathBuf> {
    let mut found: BTreeSet<_> = paths.into_iter().cloned().collect();
    let folders: BTreeSet<_> = found.iter().filter_map(|path| path.parent()).collect();
    let (mut projects, mut nearby) = (BTreeSet::new(), BTreeSet::new());
    for folder in folders {
        match workspace_root(folder, files).or_else(|| checkout_root(folder).map(Path::to_owned)) {
            Some(root) => _ = projects.insert(root),
            // The folder above might be a whole disk, so these two are read without their subfolders.
            None => nearby.extend(folder.ancestors().take(2).map(Path::to_owned)),
        }
    }
    for root in projects {
        found.extend(walk(&root, files).into_iter().flatten());
    }
    for folder in nearby {
        let entries = walker(&folder, &HERE).max_depth(Some(1)).build();
        found.extend(entries.flatten().filter_map(|entry| source_file(&entry)));
    }
    found
}

/// The folder of the Cargo workspace around `folder`, or of its package if that is in none.
#[must_use]
pub fn workspace_root(folder: &Path, files: &Files<'_>) -> Option<PathBuf> {
    let package = package_root(folder)?;
    let manifests = files.packages.read(package).map(|it| it.manifests).unwrap_or_default();
    Some(canonical(manifests.first().and_then(|outermost| outermost.parent()).unwrap_or(package)))
}
