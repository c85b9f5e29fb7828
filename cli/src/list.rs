//! `redis-script list`

use std::io;

use clap::ValueEnum;
use redis_script_analyzer::project::shown;
use serde_json::json;

use crate::sent::{self, Entry};
use crate::{Status, print, say};

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Format {
    /// A table
    #[default]
    Human,
    /// An object a line: sha1, name, file and line
    Json,
}

pub(crate) fn run(format: Format) -> io::Result<Status> {
    let (scripts, with_fred) = (sent::all()?, sent::uses_fred());
    let whole = scripts.iter().filter(|script| script.failure.is_none());
    let entries: Vec<_> = whole.flat_map(|script| script.entries(with_fred)).collect();
    print(&match format {
        Format::Human => sent::table(&entries),
        Format::Json => entries.iter().map(json_line).collect(),
    })?;

    let failures: Vec<_> = scripts.iter().filter_map(|script| script.failure.as_deref()).collect();
    if failures.is_empty() {
        return Ok(Status::Clean);
    }
    say(&(failures.join("\n\n") + "\n\nnote: the scripts with these errors are not listed"));
    Ok(Status::Errors)
}

fn json_line(Entry { sha1, name, place, .. }: &Entry<'_>) -> String {
    let (file, line) = (shown(&place.path), place.start.0);
    json!({ "sha1": sha1, "name": name, "file": file, "line": line }).to_string() + "\n"
}
