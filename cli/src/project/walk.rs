//! Lists the Lua and Rust files of a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use redis_script_analyzer::{Package, canonical};

use crate::place::package_root;

pub(crate) fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

/// The canonical paths of the files under a canonical `folder`, without hidden and ignored ones.
pub(crate) fn walk(
    folder: &Path,
    depth: Option<usize>,
) -> impl Iterator<Item = Result<PathBuf, ignore::Error>> + use<> {
    let mut builder = WalkBuilder::new(folder);
    // Cargo marks its build folder with this tag, and keeps copies of packages there.
    builder.require_git(false).max_depth(depth).filter_entry(|entry| {
        entry
            .file_type()
            .is_none_or(|it| !it.is_dir() || !entry.path().join("CACHEDIR.TAG").exists())
    });
    let is_wanted = |path: &Path| {
        let is_lua = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("lua"));
        (is_lua || is_rust(path)) && !path.is_dir()
    };
    builder.build().filter_map(move |entry| match entry {
        Ok(entry) if !is_wanted(entry.path()) => None,
        Ok(link) if link.path_is_symlink() => Some(Ok(canonical(link.path()))),
        Ok(file) => Some(Ok(file.into_path())),
        Err(error) => Some(Err(error)),
    })
}

/// These files, and all that could include or declare one of them.
pub(super) fn surroundings<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> BTreeSet<PathBuf> {
    let mut files: BTreeSet<_> = paths.into_iter().cloned().collect();
    let folders: BTreeSet<_> = files.iter().filter_map(|path| path.parent()).collect();
    let mut walks = BTreeSet::new();
    for folder in folders {
        match project_root(folder) {
            Some(root) => _ = walks.insert((root, None)),
            // With no sign of a project, the folder above might be a whole disk.
            None => walks.extend(folder.ancestors().take(2).map(|it| (it.to_owned(), Some(1)))),
        }
    }
    for (folder, depth) in walks {
        files.extend(walk(&folder, depth).flatten());
    }
    files
}

/// The Cargo workspace around a folder or, failing that, the git checkout.
fn project_root(folder: &Path) -> Option<PathBuf> {
    let Some(package) = package_root(folder) else {
        return folder.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned);
    };
    let manifests = Package::read(package).map(|package| package.manifests).unwrap_or_default();
    Some(canonical(manifests.first().and_then(|outermost| outermost.parent()).unwrap_or(package)))
}
