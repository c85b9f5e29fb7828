//! Where a command's keys stand, from the key specifications in `COMMAND`.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::commands::{Commands, authority};
use super::{GENERATED, has_flag, items, text};

const FORMAT: &str = "\
# Where plain commands have their keys: a run (see `Run` in keys.rs), then the commands that have it.
";

/// The words for the command table. `more_keys` stands for a specification that they cannot express.
pub(super) fn runs(info: &Json) -> Vec<String> {
    let run = |specification: &Json| {
        let (start, rule) =
            (&specification["begin_search"]["spec"], &specification["find_keys"]["spec"]);
        if has_flag(&specification["flags"], "not_key") {
            return None;
        }
        if start["keyword"] == "STREAMS" {
            return Some("streams".to_owned());
        }
        let (first, step) = (start["index"].as_i64()?, rule["keystep"].as_i64()?);
        match text(&specification["find_keys"]["type"]) {
            "range" if rule["limit"] == 0 => {
                let last = rule["lastkey"].as_i64()?;
                Some(format!("range:{first}:{}:{step}", if last < 0 { last } else { first + last }))
            }
            "keynum" if rule["keynumidx"] == 0 && rule["firstkey"] == 1 => {
                Some(format!("counted:{first}:{step}"))
            }
            _ => None,
        }
    };
    let mut runs: Vec<_> = items(&info[8])
        .iter()
        .map(|specification| run(specification).unwrap_or_else(|| "more_keys".to_owned()))
        .collect();
    runs.dedup();
    runs
}

/// The runtime's own, smaller table.
pub(super) fn table(commands: &Commands) -> String {
    let mut by_run = BTreeMap::<String, Vec<&str>>::new();
    for (name, sightings) in commands {
        // `MIGRATE` may have an empty string where its key is.
        for run in runs(&authority(sightings).info)
            .into_iter()
            .filter(|run| run != "more_keys" && name != "MIGRATE")
        {
            by_run.entry(run.replace(':', " ")).or_default().push(name);
        }
    }
    let rows = by_run.iter().flat_map(|(run, names)| {
        names.chunks(10).map(move |names| format!("{run}: {}\n", names.join(" ")))
    });
    format!("{GENERATED}{FORMAT}{}", rows.collect::<String>())
}
