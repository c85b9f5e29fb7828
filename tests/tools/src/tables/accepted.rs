//! Odd calls that a server accepts, none of which may be called an error.

use std::collections::BTreeSet;

use test_servers::{Program, Release, Server};

use super::commands::{self, authority};
use super::probe::{Probe, may_try};
use super::{examples, grammar};

/// Each command with each of its options, also without operands, twice, and as the name of a key or a value.
/// `None` when a server is missing.
pub fn accepted_calls() -> Option<BTreeSet<Vec<String>>> {
    let releases = [Release::Redis6_2, Release::Redis8_8, Release::Valkey9_1];
    let servers: Vec<_> = releases
        .into_iter()
        .map(|release| Some(Server::start(&Program::of(release)?)))
        .collect::<Option<_>>()?;
    let probes: Vec<_> = servers.iter().map(Probe::new).collect();
    let mut accepted = BTreeSet::new();
    for (name, sightings) in
        commands::collect(&servers).iter().filter(|(name, sightings)| may_try(name, sightings))
    {
        let examples = examples::of(name, &authority(sightings).docs);
        let mut calls = BTreeSet::new();
        for example in &examples {
            let call = example.texts();
            calls.extend((2..=call.len()).map(|length| call[..length].to_vec()));
            calls.insert([&call[..], &call[example.own.clone()]].concat());
        }
        let shortest = examples.first().map(examples::Example::texts).unwrap_or_default();
        for token in grammar::options(sightings).into_keys() {
            for at in name.split('|').count()..=shortest.len() {
                let after = shortest.get(at + 1..).unwrap_or_default();
                calls.insert([&shortest[..at], std::slice::from_ref(&token), after].concat());
            }
        }
        let tails: Vec<Vec<_>> =
            calls.iter().map(|call| call.iter().map(String::as_str).collect()).collect();
        for probe in &probes {
            let Some(&state) = probe.accepting(&shortest).first() else { continue };
            let verdicts = calls.iter().zip(probe.accepts_tails(&[], state, &tails));
            accepted.extend(
                verdicts.filter(|&(_, is_accepted)| is_accepted).map(|(call, _)| call.clone()),
            );
        }
    }
    Some(accepted)
}
