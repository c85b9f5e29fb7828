//! The counts for a person: a table by file, and then the Lua that never ran.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use redis_script_analyzer::project::{Counted, shown};

use super::counts::{Coverage, FileCounts, Share};

pub(super) fn text(coverage: &Coverage) -> String {
    let missed: String = coverage.files.iter().map(|(path, file)| missed(path, file)).collect();
    table(coverage) + if missed.is_empty() { "" } else { "\nnever ran:\n" } + &missed
}

fn table(coverage: &Coverage) -> String {
    let mut rows: Vec<_> =
        coverage.files.iter().map(|(path, file)| (shown(path), file.shares())).collect();
    let total = [0, 1].map(|column| rows.iter().map(|(_, shares)| shares[column]).sum());
    rows.push(("total".to_owned(), total));

    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let row = |(name, shares): (String, [Share; 2])| {
        let [lines, branches] = shares.map(|it| format!("{}/{}", it.ran, it.all));
        let both: Share = shares.into_iter().sum();
        format!("{name:width$} {lines:>9} {branches:>9} {both:>7}\n")
    };
    let heading = format!("{:width$} {:>9} {:>9} {:>7}\n", "file", "lines", "branches", "ran");
    [heading].into_iter().chain(rows.into_iter().map(row)).collect()
}

fn missed(path: &Path, file: &FileCounts) -> String {
    let (name, lines) = (shown(path), file.lines());
    if lines.values().all(|&count| count == 0) {
        return format!("{name}: all of its Lua\n");
    }
    let mut remarks = BTreeMap::<_, Vec<_>>::new();
    for (&((line, _), counted), _) in file.0.iter().filter(|&(_, &count)| count == 0) {
        let remarks = remarks.entry(line).or_default();
        let remark = match counted {
            _ if lines.get(&line) == Some(&0) => continue,
            // A branch before it on its line says why.
            Counted::Statement if !remarks.is_empty() => continue,
            Counted::Statement => "a part of this line",
            Counted::Then => "the case that it is true",
            Counted::Else => "the case that it is false",
            Counted::And => "the right side of `and`",
            Counted::Or => "the right side of `or`",
        };
        remarks.push(remark);
    }

    let text = fs::read_to_string(path).unwrap_or_default();
    let text: Vec<_> = text.trim_start_matches('\u{feff}').lines().collect();
    let describe = |(line, remarks): (usize, Vec<&str>)| {
        let lua = text.get(line - 1).unwrap_or(&"").trim().replace(char::is_control, " ");
        let remarks =
            if remarks.is_empty() { String::new() } else { format!("  <- {}", remarks.join(", ")) };
        format!("{name}:{line}: {lua}{remarks}\n")
    };
    remarks.into_iter().map(describe).collect()
}
