//! `redis-script header`

use std::io;
use std::path::Path;

use redis_script_analyzer::project::Files;
use redis_script_analyzer::{Check, Level, Proposal, Report, canonical};

use crate::check::{check_input, status};
use crate::finding::Finding;
use crate::flags::Flags;
use crate::project::Script;
use crate::{Status, print, say};

pub(crate) fn run(file: &Path) -> io::Result<Status> {
    let checked = if file == Path::new("-") {
        check_input(&Flags::default())
    } else {
        Script::Alone(&canonical(file)).check(&Files::on_disk(), &Flags::default())
    };
    // A header can be proposed for any script that loads and parses, whatever else is wrong with it.
    let is_fatal = |finding: &&Finding| {
        finding.level == Level::Deny
            && matches!(finding.diagnostic.check, None | Some(Check::Syntax))
    };
    if let Some(fatal) = checked.findings.iter().find(is_fatal) {
        say(&fatal.render(&checked.report.source));
        return Ok(status(&checked));
    }

    let Report { source, contract, library, proposals, .. } = &checked.report;
    let name = &source.files[0].name;
    if proposals.is_empty() {
        say(&match (contract, library) {
            (Some(_), _) => format!("`{name}` has a header already"),
            (_, Some(_)) => format!("no function of `{name}` lacks a header"),
            _ => format!("`{name}` reads no keys or arguments, so it needs no header"),
        });
    }
    print(&proposals.iter().map(text).collect::<Vec<_>>().join("\n"))?;
    let prose = proposals.iter().flat_map(|proposal| &proposal.replaces);
    let lines: Vec<_> = prose.map(|&span| source.position(span).1.to_string()).collect();
    if !lines.is_empty() {
        let lines = lines.join(", ");
        say(&format!(
            "note: put this in place of the lines of `{name}` that describe entries in prose: {lines}"
        ));
    }
    Ok(Status::Clean)
}

/// In a library, a first comment says which function's header it is.
fn text(Proposal { function, lines, .. }: &Proposal) -> String {
    let title = function.as_ref().map(|name| format!("-- {}\n", name.escape_debug()));
    title.unwrap_or_default() + &lines.join("\n") + "\n"
}
