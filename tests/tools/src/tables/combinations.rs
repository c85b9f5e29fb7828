//! The options that a server takes one at a time and refuses together.

use std::fmt::Write;

use test_servers::Release;

use super::commands::{Commands, authority};
use super::examples::{self, Addition};
use super::probe::{Probe, may_try};
use super::{GENERATED, earliest, spell};

const FORMAT: &str = "\
#
#   <NAME> <OPTION>+<OPTION>:<the first Redis that takes both, or `never`>...
";

pub(super) fn table(commands: &Commands, probes: &[Probe]) -> String {
    let mut table = format!("{GENERATED}{FORMAT}");
    for (name, sightings) in commands.iter().filter(|(name, sightings)| may_try(name, sightings)) {
        let examples = examples::of(name, &authority(sightings).docs);
        let additions = examples::additions(&examples);
        if additions.len() < 2 {
            continue;
        }
        let shortest = examples[0].texts();
        let takers: Vec<Vec<_>> = additions
            .iter()
            .map(|one| probes.iter().filter(|it| it.accepts(&one.to(&shortest))).collect())
            .collect();
        let mut words = Vec::new();
        for (index, one) in additions.iter().enumerate() {
            for (other, its_takers) in additions.iter().zip(&takers).skip(index + 1) {
                let both = takers[index]
                    .iter()
                    .filter(|probe| its_takers.iter().any(|it| it.release == probe.release));
                if let Some(since) = verdict(&shortest, [one, other], both.copied()) {
                    words.push(format!("{}+{}:{since}", one.token(), other.token()));
                }
            }
        }
        if !words.is_empty() {
            _ = writeln!(table, "{name} {}", words.join(" "));
        }
    }
    table
}

/// `None` when the oldest server that has both options takes them together.
fn verdict<'p>(
    shortest: &[String],
    [one, other]: [&Addition; 2],
    mut servers: impl Iterator<Item = &'p Probe>,
) -> Option<String> {
    let mut calls = vec![one.to(&other.to(shortest))];
    calls.extend((one.at == other.at).then(|| other.to(&one.to(shortest))));
    let takes_both = |probe: &&Probe| calls.iter().any(|call| probe.accepts(call));
    servers.next().filter(|oldest| !takes_both(oldest))?;
    Some(match servers.find(takes_both).map(|probe| probe.release) {
        None => "never".to_owned(),
        Some(Release::Valkey9_1) => "valkey".to_owned(),
        Some(release) => spell(earliest(release)),
    })
}
