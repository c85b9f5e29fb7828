//! What each command needs of its keys and does to them, from calling it on keys of every type.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::commands::{Commands, authority};
use super::probe::{Probe, State, TYPES, may_try};
use super::{GENERATED, examples, has_flag, text};

const FORMAT: &str = "\
#
#   <effect on the first key> [<effect on the others>]: <NAME>[+<OPTION>]...
#
# A command is listed again with each option that changes its effect.
# An effect is `none`, or words joined by commas. See `Effect` in effects.rs.
";

pub(super) fn table(commands: &Commands, probes: &[Probe]) -> String {
    let mut by_effect = BTreeMap::<String, Vec<String>>::new();
    for (name, sightings) in commands.iter().filter(|(name, sightings)| may_try(name, sightings)) {
        let examples = examples::of(name, &authority(sightings).docs);
        let Some(call) = examples.first().map(examples::Example::texts) else { continue };
        let Some(plain) = agreed(probes, &call, &[]) else { continue };
        if plain.iter().any(|effect| effect != "none") {
            by_effect.entry(plain.join(" ")).or_default().push(name.to_owned());
        }
        let writes = has_flag(&authority(sightings).info[2], "write");
        // `PERSIST` clears an expiry on purpose, which is not what `overwrites` is listed for.
        let additions = examples::additions(&examples);
        for addition in additions.iter().filter(|it| writes && it.token() != "PERSIST") {
            if let Some(effects) =
                agreed(probes, &addition.to(&call), &plain).filter(|it| *it != plain)
            {
                by_effect
                    .entry(effects.join(" "))
                    .or_default()
                    .push(format!("{name}+{}", addition.token()));
            }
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

/// The effect on each key. Only what all the servers that take the call agree on is knowledge. For a call with an
/// option, `plain` has the effects without it.
fn agreed(probes: &[Probe], call: &[String], plain: &[String]) -> Option<Vec<String>> {
    let keys = ["k1", "k2"].iter().filter(|key| call.iter().any(|word| word == *key)).count();
    let on = |probe| {
        let of_key = |key| effect(probe, call, key, plain.get(key).map_or("", String::as_str));
        (0..keys).map(of_key).collect::<Option<Vec<_>>>()
    };
    let mut seen: Vec<_> = probes.iter().filter_map(on).collect();
    seen.dedup();
    seen.pop().filter(|_| seen.is_empty())
}

/// `None` if the server refuses the call.
fn effect(probe: &Probe, call: &[String], key: usize, plain: &str) -> Option<String> {
    // A condition on the key's value, which is 1, comes out the other way for this value or digest.
    let mut other = call.to_vec();
    if let Some(last) = other.last_mut().filter(|last| *last == "1") {
        *last = "0".repeat(16);
    }
    let call = if plain == "removes" && probe.accepting(call).len() == 1 { &other } else { call };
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
    // After `XX` and its like the key exists as far as the script is concerned, so they count as the plain command.
    if let Some(kind) = plain.split(',').find_map(|word| word.strip_prefix("creates-")) {
        created = vec![kind.to_owned()];
    }
    let expiring = &probe.outcomes(call, &[home], true)[0];
    let removes = |call| probe.outcomes(call, &[home], true)[0]["types"][key] == "none";
    let is_conditional = call.len() > 2 && call[0].starts_with("del") && home[key] == "string";
    let keeps_each_type = types
        .iter()
        .zip(&outcomes)
        .all(|(kind, outcome)| outcome["error"].is_null() && outcome["types"][key] == *kind);
    match &created[..] {
        _ if is_conditional && (call == other || removes(call) != removes(&other)) => {
            words.push("may-remove".to_owned());
        }
        _ if home[key] != "none" && expiring["types"][key] == "none" => {
            // A search that finds nothing removes the key that it stores to.
            words.push(if key == 0 { "removes" } else { "replaces" }.to_owned());
        }
        [only] if only == "none" => {}
        [only] => {
            words.push(format!("creates-{only}"));
            words.extend(keeps_each_type.then(|| "spares".to_owned()));
            words.extend((expiring["ttls"][key] == -1).then(|| "overwrites".to_owned()));
        }
        [] => {}
        _ => words.push("replaces".to_owned()),
    }
    Some(if words.is_empty() { "none".to_owned() } else { words.join(",") })
}
