//! Checks every script under the given folders, and prints the findings and their totals.
//!
//! `cargo run --bin survey -- FOLDER...`

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::ExitCode;

use redis_script_analyzer::{Check, Level};
use redis_script_tools::corpus::Sample;

fn main() -> ExitCode {
    let samples: Vec<_> = std::env::args_os()
        .skip(1)
        .flat_map(|folder| Sample::all_in(&PathBuf::from(folder)))
        .collect();
    let mut totals = BTreeMap::<_, BTreeSet<_>>::new();
    let mut printed = BTreeSet::new();
    for (index, Sample { report, .. }) in samples.iter().enumerate() {
        for (level, finding) in &report.findings {
            totals
                .entry((*level, finding.check.map_or("load", Check::name)))
                .or_default()
                .insert(index);
            // An included file's finding comes up in every script that includes it.
            let message = finding.render(&report.source);
            if printed.insert(message.clone()) {
                println!(
                    "{}: {message}\n",
                    if *level == Level::Deny { "error" } else { "warning" }
                );
            }
        }
    }
    println!("{} scripts", samples.len());
    for ((level, check), scripts) in &totals {
        println!("{level:?} {check}: in {} scripts", scripts.len());
    }
    if samples.is_empty() || totals.keys().any(|&(level, _)| level == Level::Deny) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}
