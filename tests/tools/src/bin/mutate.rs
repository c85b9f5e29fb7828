//! Mutates every script under the given folders, and prints the share of mutants that a check reports.
//!
//! `cargo run --release --bin mutate -- [--survivors] FOLDER...`

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use redis_script_analyzer::{Check, Report, Span};
use redis_script_tools::corpus::Sample;
use redis_script_tools::mutate::mutants;

/// What became of one mutant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    /// It is in code that never runs, so it changes no behaviour.
    Unreachable,
    Survived,
    Caught,
}

fn tally(report: &Report) -> HashMap<Option<Check>, usize> {
    let mut tally = HashMap::new();
    // Many edits leave an entry unread, which would flatter the result.
    for (_, finding) in
        report.findings.iter().filter(|(_, finding)| finding.check != Some(Check::Unused))
    {
        *tally.entry(finding.check).or_default() += 1;
    }
    tally
}

fn main() {
    let (flags, folders): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument == "--survivors");
    let mut totals = BTreeMap::<_, BTreeMap<Fate, u32>>::new();
    for sample in folders.iter().flat_map(|folder| Sample::all_in(Path::new(folder))) {
        let (source, Some(contract)) = (&sample.report.source, &sample.report.contract) else {
            continue;
        };
        let (before, mut listed) = (tally(&sample.check_instead(&source.text)), HashSet::new());
        for mutant in mutants(&source.text, contract) {
            let is_dead = sample
                .report
                .behaviour
                .unreachable
                .iter()
                .any(|dead| (dead.start..=dead.end).contains(&mutant.range.start));
            let is_new = |(check, count): (Option<Check>, usize)| {
                count > before.get(&check).copied().unwrap_or(0)
            };
            let fate = match tally(&sample.check_instead(&mutant.apply(&source.text)))
                .into_iter()
                .any(is_new)
            {
                true => Fate::Caught,
                false if is_dead => Fate::Unreachable,
                false => Fate::Survived,
            };
            *totals.entry(mutant.kind).or_default().entry(fate).or_default() += 1;
            let (file, line, _) =
                source.position(Span { start: mutant.range.start, end: mutant.range.end });
            if fate == Fate::Survived
                && !flags.is_empty()
                && listed.insert((mutant.kind, file, line))
            {
                let start = source.text[..mutant.range.start].rfind('\n').map_or(0, |at| at + 1);
                println!(
                    "{:?} {file}:{line}: {}",
                    mutant.kind,
                    mutant.apply(&source.text)[start..].lines().next().unwrap_or_default().trim()
                );
            }
        }
    }
    println!(
        "| Mistake | Mutants | In unreachable code | Caught | Share of the reachable |\n|---|---|---|---|---|"
    );
    for (kind, fates) in totals {
        let [dead, survived, caught] = [Fate::Unreachable, Fate::Survived, Fate::Caught]
            .map(|fate| fates.get(&fate).copied().unwrap_or(0));
        let share = 100.0 * f64::from(caught) / f64::from(caught + survived);
        println!("| {kind:?} | {} | {dead} | {caught} | {share:.1}% |", dead + survived + caught);
    }
}
