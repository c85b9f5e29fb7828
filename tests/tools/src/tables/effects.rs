//! What each command needs of its keys and does to them, from calling it on keys of every type.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::commands::{Commands, authority};
use super::probe::{Probe, State, TYPES, may_try};
use super::{GENERATED, examples, text};

const FORMAT: &str = "\
#
#   <effect on the first key> [<effect on the others>]: <NAME>...
#
# An effect is `none`, or words joined by commas. See `Effect` in effects.rs.
";

pub(super) fn table(commands: &Commands, probes: &[Probe]) -> String {
    let mut by_effect = BTreeMap::<String, Vec<&str>>::new();
    for (name, sightings) in commands.iter().filter(|(name, sightings)| may_try(name, sightings)) {
        let Some(example) = examples::of(name, &authority(sightings).docs).into_iter().next()
        else {
            continue;
        };
        let call = example.texts();
        let keys = ["k1", "k2"].iter().filter(|key| call.iter().any(|word| word == *key)).count();
        let on = |probe| (0..keys).map(|key| effect(probe, &call, key)).collect::<Option<Vec<_>>>();
        let mut seen: Vec<_> = probes.iter().filter_map(on).collect();
        seen.dedup();
        // Only what all the servers agree on is knowledge.
        if let [effects] = &seen[..]
            && effects.iter().any(|effect| effect != "none")
        {
            by_effect.entry(effects.join(" ")).or_default().push(name);
        }
    }
    let mut table = format!("{GENERATED}{FORMAT}");
    for (effect, names) in &by_effect {
        for names in names.chunks(8) {
            _ = writeln!(table, "{effect}: {}", names.join(" "));
        }
    }
    table
}

/// `None` if the server refuses the call.
fn effect(probe: &Probe, call: &[String], key: usize) -> Option<String> {
    let homes = probe.accepting(call);
    let home = *homes.first()?;
    let with = |mut state: State, kind| {
        state[key] = kind;
        state
    };
    let type_after =
        |state| text(&probe.outcomes(call, &[state], false)[0]["types"][key]).to_owned();

    let types = &TYPES[..6];
    let outcomes =
        probe.outcomes(call, &types.iter().map(|kind| with(home, kind)).collect::<Vec<_>>(), false);
    let fitting = types
        .iter()
        .zip(&outcomes)
        .filter(|(_, outcome)| !text(&outcome["error"]).contains("WRONGTYPE"));
    let mut words = Vec::new();
    if let [(only, _)] = fitting.collect::<Vec<_>>()[..] {
        words.push(format!("needs-{only}"));
    }

    let mut created: Vec<_> = homes
        .iter()
        .filter(|home| home[0] != "none")
        .map(|&home| type_after(with(home, "none")))
        .collect();
    created.dedup();
    let expiring = &probe.outcomes(call, &[home], true)[0];
    match &created[..] {
        _ if home[key] != "none" && expiring["types"][key] == "none" => {
            words.push("removes".to_owned());
        }
        [only] if only == "none" => {}
        [only] => {
            words.push(format!("creates-{only}"));
            words.extend((expiring["ttls"][key] == -1).then(|| "overwrites".to_owned()));
        }
        [] => {}
        _ => words.push("replaces".to_owned()),
    }
    Some(if words.is_empty() { "none".to_owned() } else { words.join(",") })
}
