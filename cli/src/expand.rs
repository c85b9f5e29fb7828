//! `redis-script expand`

use std::io;
use std::path::Path;

use redis_script_analyzer::canonical;
use redis_script_analyzer::project::{Files, is_rust};

use crate::sent::{self, Built, Entry};
use crate::{Status, print_exactly, say};

/// Fewer digits of a hash might be meant as a name, as `add` is.
const SHORTEST_HASH: usize = 7;

/// How well a word fits an entry, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Name,
    /// `pop` for `Queue::pop`.
    LastSegment,
    Hash,
}

pub(crate) fn run(name: &str) -> io::Result<Status> {
    let is_file = Path::new(name).is_file();
    let scripts = if is_file { in_file(&canonical(name.as_ref())) } else { sent::all()? };
    let mut found = Vec::new();
    for script in &scripts {
        let mut entries = script.entries(true).into_iter();
        if is_file {
            found.extend(entries.next().map(|entry| (Fit::Name, script, entry)));
        } else {
            found.extend(entries.filter_map(|entry| Some((fit(name, &entry)?, script, entry))));
        }
    }
    let best = found.iter().map(|&(fit, ..)| fit).min();
    found.retain(|&(fit, ..)| Some(fit) == best);

    if let Some(failure) = found.iter().find_map(|(_, script, _)| script.failure.as_ref()) {
        say(failure);
        return Ok(Status::Errors);
    }
    let entries: Vec<_> = found.into_iter().map(|(.., entry)| entry).collect();
    match &entries[..] {
        [] if is_file => Err(io::Error::other(format!("`{name}` declares no script"))),
        [] => Err(io::Error::other(format!(
            "`{name}` is no file, and no script's name or hash; `redis-script list` shows those"
        ))),
        [first, rest @ ..] if rest.iter().all(|other| other.text == first.text) => {
            print_exactly(first.text.as_bytes()).map(|()| Status::Clean)
        }
        _ => Err(io::Error::other(format!(
            "`{name}` is ambiguous; give one of these hashes instead:\n{}",
            sent::table(&entries).trim_end()
        ))),
    }
}

/// The scripts that a Rust file declares, or that a Lua file is the whole of.
fn in_file(path: &Path) -> Vec<Built> {
    let files = &Files::on_disk();
    let mut scripts = sent::of_files(&[path.to_owned()].into(), files);
    scripts.retain(|script| script.place().path == path || script.declared_at.path == path);
    if scripts.is_empty() && !is_rust(path) {
        scripts.push(Built::of_file(path, files));
    }
    scripts
}

fn fit(word: &str, entry: &Entry<'_>) -> Option<Fit> {
    let rust_name = entry.rust_name.as_ref().unwrap_or(&entry.name);
    if word == entry.name || word == rust_name {
        Some(Fit::Name)
    } else if rust_name.rsplit("::").next() == Some(word) {
        Some(Fit::LastSegment)
    } else {
        let is_hash = word.len() >= SHORTEST_HASH && entry.sha1.starts_with(&word.to_lowercase());
        is_hash.then_some(Fit::Hash)
    }
}
