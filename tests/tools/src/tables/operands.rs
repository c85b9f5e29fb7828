//! What each word of a command must be. The servers tell by what they refuse, and the documentation adds units.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::Value as Json;

use super::commands::{Commands, authority};
use super::examples::{self, Addition, Example};
use super::probe::{Probe, may_try};
use super::{GENERATED, text};

const FORMAT: &str = "\
#
#   <NAME> <place>=<kind>[,<trait>]...
#
# A place is a position, `OPTION.n` for an option's nth operand, or `each.n` within a group that repeats to the end.
# See `Takes` and `Traits` in operands.rs.
";

pub(super) fn table(commands: &Commands, probes: &[Probe]) -> String {
    let mut table = format!("{GENERATED}{FORMAT}");
    for (name, sightings) in commands.iter().filter(|(name, sightings)| may_try(name, sightings)) {
        let mut places = BTreeMap::new();
        let examples = examples::of(name, &authority(sightings).docs);
        let additions = examples::additions(&examples);
        for example in &examples {
            for at in example.own.clone() {
                let word = &example.words[at];
                if let (Some(place), Some(argument)) = (&word.place, word.argument)
                    && !places.contains_key(place)
                {
                    places
                        .insert(place.clone(), describe(example, at, argument, &additions, probes));
                }
            }
        }
        if places.values().any(|kind| kind != "key") {
            let words =
                places.iter().filter(|(place, kind)| *kind != "key" || place.starts_with("each"));
            let words: Vec<_> = words.map(|(place, kind)| format!("{place}={kind}")).collect();
            _ = writeln!(table, "{name} {}", words.join(" "));
        }
    }
    table
}

fn describe(
    example: &Example<'_>,
    at: usize,
    argument: &Json,
    additions: &[Addition],
    probes: &[Probe],
) -> String {
    let (documented, name) = (text(&argument["type"]), text(&argument["name"]));
    match (documented, name) {
        ("key", _) => return "key".to_owned(),
        (_, "member" | "field") => return "member".to_owned(),
        _ => {}
    }
    let call = example.texts();
    let with = |word: &str| [&call[..at], &[word.to_owned()], &call[at + 1..]].concat();
    let homes: Vec<_> =
        probes.iter().filter_map(|probe| Some((probe, *probe.accepting(&call).first()?))).collect();
    let succeeds = |(probe, home): &(&Probe, _), call: &[String]| {
        probe.outcomes(call, &[*home], false)[0]["error"].is_null()
    };
    // Whatever some server accepts is accepted.
    let accepts = |word: &str| homes.iter().any(|home| succeeds(home, &with(word)));
    // The bounds of `INCREX` are integers, unless another option makes them floats.
    let is_of_option = example.words[example.own.start].argument.is_none();
    let accepts_beside_others = |word: &str| {
        let mut earlier = additions.iter().filter(|it| is_of_option && it.at <= example.own.start);
        earlier.any(|other| homes.last().is_some_and(|home| succeeds(home, &other.to(&with(word)))))
    };
    let number = match documented {
        "integer" | "unix-time" if homes.is_empty() => "integer",
        "double" if homes.is_empty() => "float",
        _ if homes.is_empty() || accepts("x") => return "text".to_owned(),
        _ if accepts("(x") => "lex",
        // A stream's ID, a bit field's offset, or the name of something that must exist.
        _ if accepts("1-1") || accepts("#1") || (documented == "string" && !accepts("2")) => {
            return "other".to_owned();
        }
        _ if accepts("(1") => "bound",
        _ if accepts("1.5") || accepts_beside_others("1.5") => "float",
        _ => "integer",
    };
    let kind = match (number, name) {
        ("integer", _) if documented == "unix-time" && name.contains("milli") => "at-millis",
        ("integer", _) if documented == "unix-time" => "at-seconds",
        ("integer", "seconds") => "seconds",
        ("integer", "milliseconds" | "ms" | "min-idle-time" | "ttl") => "millis",
        ("integer", "cursor") => "cursor",
        ("integer", "start" | "stop" | "end" | "index" | "min" | "max") => "rank",
        ("integer", "increment" | "decrement") => "amount",
        ("float", _) if call[0].starts_with('z') && name != "weight" => "score",
        _ => number,
    };

    let is_whole = number == "integer" && !homes.is_empty();
    let refuses_negative = is_whole && !accepts("-1");
    let expires = |(probe, home): &(&Probe, _)| {
        probe.outcomes(&call, &[*home], false)[0]["ttls"][0].as_i64() > Some(0)
    };
    let is_time = kind.ends_with("seconds") || kind.ends_with("millis");
    let traits = [
        ("unsigned", refuses_negative),
        ("nonzero", is_whole && !accepts("0")),
        ("expiry", is_time && homes.iter().any(expires)),
        ("field_expiry", is_time && call[0].starts_with('h')),
        (
            "always",
            !homes.is_empty()
                && homes.iter().all(|(probe, _)| {
                    let refused = ["x", "1.5", "-1", "0"].into_iter().filter(|word| !accepts(word));
                    refused.into_iter().all(|word| !probe.accepts(&with(word)))
                }),
        ),
    ];
    let traits = traits.into_iter().filter(|&(_, holds)| holds).map(|(name, _)| name);
    [kind].into_iter().chain(traits).collect::<Vec<_>>().join(",")
}
