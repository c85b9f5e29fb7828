//! The analyzer, on Lua text and against what real servers do with that text.

mod blocks;
mod cases;
mod fixes;
mod flow;
mod header;
mod includes;
mod inline;
mod library;
mod manual;
mod messages;
mod names;
mod package;
mod properties;
mod raised;
mod reach;
mod recovery;
mod released;
mod sent;
mod signature;
mod syntax;
mod tables;

use std::fs;
use std::path::Path;

use redis_script_analyzer::contract::Signature;
use redis_script_analyzer::{Check, Loader, Report, check_library, is_library};
use redis_script_tools::cases::parse_options;

fn check(text: &str) -> Report {
    check_with(text, "")
}

fn check_with(text: &str, options: &str) -> Report {
    let loaded = Loader::new(Path::new("")).bytes("test.lua", text.as_bytes());
    if is_library(&loaded.source) {
        return check_library(loaded, &[], &parse_options(options));
    }
    redis_script_analyzer::check(loaded, &Signature::default(), &parse_options(options))
}

/// A temporary folder with these paths and texts.
fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The name of each finding's check.
fn names(report: &Report) -> Vec<&'static str> {
    report
        .findings
        .iter()
        .map(|(_, finding)| finding.check.map_or("unnamed", Check::name))
        .collect()
}

fn rendered(report: &Report) -> String {
    report.findings.iter().map(|(_, finding)| finding.render(&report.source) + "\n").collect()
}

#[track_caller]
fn assert_says(report: &Report, parts: &[&str]) {
    let text = rendered(report);
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
