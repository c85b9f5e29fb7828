//! Where the servers differ from their documentation, or from what the supported four suggest of the others.

use std::collections::{BTreeMap, BTreeSet};

use test_servers::Release;

use super::commands::{Sighting, authority};
use super::probe::Probe;
use super::{earliest, examples, spell, version};

/// `documented`, corrected by the first Redis that was `seen` to have it. A later release only counts from the
/// second set of checks, so both are kept.
pub(super) fn since(documented: &str, seen: Option<Release>) -> String {
    match (version(documented), seen) {
        (Some(documented), Some(seen)) if earliest(seen) > documented => {
            format!("{}/{}", spell(documented), spell(earliest(seen)))
        }
        _ => documented.to_owned(),
    }
}

/// For each option that an older Redis refuses although it has the command: the first one that takes it.
pub(super) fn first_with_options(
    name: &str,
    sightings: &[Sighting],
    probes: &[Probe],
) -> BTreeMap<String, Release> {
    let examples = examples::of(name, &authority(sightings).docs);
    let first = |words: Vec<String>| {
        let mut redis = probes.iter().filter(|probe| probe.release != Release::Valkey9_1);
        redis.find(|probe| probe.accepts(&words)).map(|probe| probe.release)
    };
    let Some(command) = examples.first().and_then(|shortest| first(shortest.texts())) else {
        return BTreeMap::new();
    };
    let mut options = BTreeMap::<_, Release>::new();
    for example in &examples {
        let tokens =
            example.words[example.own.clone()].iter().filter(|word| word.argument.is_none());
        let tokens: Vec<_> = tokens.collect();
        let Some(release) = (!tokens.is_empty()).then(|| first(example.texts())).flatten() else {
            continue;
        };
        for token in tokens {
            let known = options.entry(token.text.clone()).or_insert(release);
            *known = release.min(*known);
        }
    }
    options.retain(|_, release| *release > command);
    options
}

/// Those of other commands' `tokens` that some server takes after this command too, with their operand counts.
pub(super) fn more_options<'t>(
    name: &str,
    sightings: &[Sighting],
    tokens: &BTreeSet<&'t str>,
    probes: &[Probe],
) -> BTreeMap<&'t str, usize> {
    let Some(call) =
        examples::of(name, &authority(sightings).docs).first().map(examples::Example::texts)
    else {
        return BTreeMap::new();
    };
    let tails = |token: &'t str| [vec![token], vec![token, "1"], vec![token, "0", "-1"]];
    let mut found = BTreeMap::new();
    for probe in probes {
        let Some(&state) = probe.accepting(&call).first() else { continue };
        // A command that takes any word has no options to find.
        if probe.accepts_tails(&call, state, &tails("NONSENSE")).contains(&true) {
            continue;
        }
        let all: Vec<_> = tokens.iter().flat_map(|token| tails(token)).collect();
        for (tail, _) in all
            .iter()
            .zip(probe.accepts_tails(&call, state, &all))
            .filter(|&(_, is_accepted)| is_accepted)
        {
            found.entry(tail[0]).or_insert(tail.len() - 1);
        }
    }
    found
}
