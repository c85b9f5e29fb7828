//! Checks every script under the given folders with the newest set of checks, and prints the findings and their
//! totals. With `--new`, it leaves out those of earlier sets.
//!
//! `cargo run --bin survey -- [--new] FOLDER...`

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::ExitCode;

use redis_script_analyzer::{Check, CheckSet, Level};
use redis_script_tools::corpus::Sample;
use redis_script_tools::newest_set;

/// One check's findings at one level.
#[derive(Default)]
struct Total {
    findings: usize,
    scripts: BTreeSet<usize>,
}

fn main() -> ExitCode {
    let (flags, folders): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument == "--new");
    let least = if flags.is_empty() { CheckSet::First } else { newest_set() };
    let samples: Vec<_> =
        folders.iter().flat_map(|folder| Sample::all_in(Path::new(folder))).collect();
    let mut totals = BTreeMap::<_, Total>::new();
    let mut printed = BTreeSet::new();
    for (index, Sample { root, report, .. }) in samples.iter().enumerate() {
        for (level, finding) in report.findings.iter().filter(|(_, finding)| finding.set >= least) {
            let total =
                totals.entry((*level, finding.check.map_or("load", Check::name))).or_default();
            total.scripts.insert(index);
            // An included file's finding comes up in every script that includes it.
            let message = finding.render(&report.source);
            if printed.insert((root, message.clone())) {
                total.findings += 1;
                let level = if *level == Level::Deny { "error" } else { "warning" };
                println!("{level} in {}: {message}\n", root.display());
            }
        }
    }
    let with_findings: BTreeSet<_> = totals.values().flat_map(|total| &total.scripts).collect();
    println!("{} scripts, {} with a finding", samples.len(), with_findings.len());
    for ((level, check), Total { findings, scripts }) in &totals {
        println!("{level:?} {check}: {findings} in {} scripts", scripts.len());
    }
    if samples.is_empty() || totals.keys().any(|&(level, _)| level == Level::Deny) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}
