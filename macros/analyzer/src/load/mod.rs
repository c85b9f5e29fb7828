//! Reads a script and the files that it includes.

mod include;
mod source;

use std::fs;
use std::io::{self, Read};
use std::path::Path;

pub use source::{File, LineRun, Source};

use crate::Diagnostic;

/// The most text that is checked, includes counted.
const SIZE_LIMIT: usize = 2 << 20;

/// After a failure, the source holds enough to show it.
pub(crate) type Loaded = (Source, Option<Diagnostic>);

pub(crate) fn file(root: &Path, name: &str) -> Loaded {
    match read(&root.join(name)) {
        Ok(bytes) => expand(root, name, &bytes),
        Err(error) => {
            let failure = Diagnostic::unnamed(format!("cannot read `{name}`: {error}"))
                .note(format!("tried `{}`", root.join(name).display()))
                .help("the path is relative to the folder that holds the package's `Cargo.toml`");
            (Source::default(), Some(failure))
        }
    }
}

pub(crate) fn text(root: &Path, name: &str, text: &str) -> Loaded {
    expand(root, name, text.as_bytes())
}

fn expand(root: &Path, name: &str, bytes: &[u8]) -> Loaded {
    let mut expander = include::Expander::new(root);
    let failure = expander.add(name.to_owned(), bytes).err();
    (expander.source, failure)
}

/// Stops one byte past the limit, so that a huge file is refused quickly.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
