//! The command table, from `COMMAND`, `COMMAND DOCS`, and trying each command in a read-only script.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;
use test_servers::{Release, Server};

use super::probe::{Probe, may_try};
use super::{GENERATED, ask, grammar, has_flag, items, keys, observed, spell, text, version};

const FORMAT: &str = "\
#
#   <NAME or NAME|SUBCOMMAND> <arity> <since> <word>...
#
# The arity counts the name, and is a minimum when negative. `since` is the first Redis in which a script
# can call it, `valkey` or `only-6.2`. In `7.0/7.2` the servers show the second, and the first set of checks
# keeps to the first. Positions count from the name, which is 0.
#   write, noscript, container, variadic, pairs, more_keys   see `Flags` in commands.rs
#   range:<first>:<last>:<step>, counted:<at>:<step>, streams   a run of keys
#   fixed:<words before any option>, <OPTION>:<operands>:<since>
#   <OPTION>:<operands>   an option that a server takes and no documentation has
";

/// What one server says about one command.
pub(super) struct Sighting {
    pub(super) release: Release,
    /// Its entry in `COMMAND`.
    pub(super) info: Json,
    pub(super) docs: Json,
    is_write: bool,
}

pub(super) type Commands = BTreeMap<String, Vec<Sighting>>;

pub(super) fn collect(servers: &[Server]) -> Commands {
    let mut commands = Commands::new();
    for server in servers {
        let (release, docs) =
            (server.program.release.expect("a supported release"), ask(server, "COMMAND DOCS"));
        let mut con = server.connect();
        for top in items(&ask(server, "COMMAND")) {
            let top_docs = &docs[text(&top[0])];
            let subcommands =
                items(&top[9]).iter().map(|info| (info, &top_docs["subcommands"][text(&info[0])]));
            for (info, docs) in subcommands.chain([(top, top_docs)]) {
                let is_write = has_flag(&info[2], "write")
                    || (release != Release::Redis6_2 && is_refused_as_write(info, &mut con));
                let sighting =
                    Sighting { release, info: info.clone(), docs: docs.clone(), is_write };
                commands.entry(text(&info[0]).to_uppercase()).or_default().push(sighting);
            }
        }
    }
    commands
}

/// `COMMAND` no longer shows which other commands count as writes, `PUBLISH` for one.
fn is_refused_as_write(info: &Json, con: &mut redis::Connection) -> bool {
    if has_flag(&info[2], "admin") || has_flag(&info[2], "noscript") {
        return false;
    }
    let mut words: Vec<_> = text(&info[0]).split('|').collect();
    words.resize(
        usize::try_from(arity(info).unsigned_abs()).unwrap_or_default().max(words.len()),
        "1",
    );
    let script =
        "local reply = redis.pcall(unpack(ARGV)) return type(reply) == 'table' and reply.err or ''";
    let error: String =
        redis::cmd("EVAL_RO").arg(script).arg(0).arg(words).query(con).expect("a reply");
    error.contains("Write commands are not allowed")
}

fn arity(info: &Json) -> i64 {
    info[1].as_i64().expect("an arity")
}

/// The newest Redis that has it describes it; Valkey does where no Redis has it.
pub(super) fn authority(sightings: &[Sighting]) -> &Sighting {
    let redis = sightings.iter().rfind(|sighting| sighting.release != Release::Valkey9_1);
    redis.unwrap_or(&sightings[0])
}

pub(super) fn table(commands: &Commands, probes: &[Probe]) -> String {
    let options: Vec<_> = commands
        .iter()
        .filter(|(name, sightings)| may_try(name, sightings))
        .flat_map(|(_, sightings)| grammar::options(sightings).into_keys())
        .collect();
    let tokens = options.iter().map(String::as_str).collect();
    let rows =
        commands.iter().map(|(name, sightings)| row(name, sightings, &tokens, probes) + "\n");
    format!("{GENERATED}{FORMAT}{}", rows.collect::<String>())
}

fn row(name: &str, sightings: &[Sighting], tokens: &BTreeSet<&str>, probes: &[Probe]) -> String {
    let main = authority(sightings);
    // Whatever some server accepts is accepted.
    let least =
        sightings.iter().map(|sighting| arity(&sighting.info).abs()).min().unwrap_or_default();
    let is_exact = sightings.iter().all(|sighting| arity(&sighting.info) == least);
    let mut words =
        vec![name.to_owned(), if is_exact { least } else { -least }.to_string(), since(sightings)];

    let is_container = sightings.iter().any(|sighting| !items(&sighting.info[9]).is_empty());
    let mut recent = sightings
        .iter()
        .filter(|sighting| sighting.release != Release::Redis6_2 || sightings.len() == 1);
    let flags = [
        ("write", !is_container && recent.all(|sighting| sighting.is_write)),
        ("noscript", sightings.iter().all(is_noscript)),
        ("container", is_container),
    ];
    words.extend(flags.into_iter().filter(|&(_, is_set)| is_set).map(|(flag, _)| flag.to_owned()));
    words.extend(keys::runs(&main.info));
    if !is_exact && !is_container && !sightings.iter().all(is_noscript) {
        words.extend(grammar::layout(name, sightings));
        words.extend(option_words(name, sightings, tokens, probes));
    }
    words.join(" ")
}

fn option_words(
    name: &str,
    sightings: &[Sighting],
    tokens: &BTreeSet<&str>,
    probes: &[Probe],
) -> Vec<String> {
    let documented = grammar::options(sightings);
    let (mut seen, mut more) = (BTreeMap::new(), BTreeMap::new());
    if may_try(name, sightings) {
        seen = observed::first_with_options(name, sightings, probes);
        if !grammar::is_variadic(sightings) {
            more = observed::more_options(name, sightings, tokens, probes);
        }
    }
    more.retain(|token, _| !documented.contains_key(*token));
    let documented = documented.iter().map(|(token, (operands, since))| {
        format!("{token}:{operands}:{}", observed::since(since, seen.get(token).copied()))
    });
    documented.chain(more.iter().map(|(token, operands)| format!("{token}:{operands}"))).collect()
}

fn is_noscript(sighting: &Sighting) -> bool {
    has_flag(&sighting.info[2], "noscript")
}

fn since(sightings: &[Sighting]) -> String {
    let main = authority(sightings);
    let on = |release| sightings.iter().find(|sighting| sighting.release == release);
    let documented = version(text(&main.docs["since"])).unwrap_or((1, 0));
    // Where an old server forbids it in scripts, the next release is the first that might not.
    let allowed = match (on(Release::Redis6_2), on(Release::Redis7_2)) {
        _ if is_noscript(main) => (1, 0),
        (_, Some(old)) if is_noscript(old) => (7, 4),
        (Some(old), _) if is_noscript(old) => (7, 0),
        _ => (1, 0),
    };
    let since = match main.release {
        Release::Valkey9_1 => "valkey".to_owned(),
        Release::Redis6_2 => "only-6.2".to_owned(),
        _ if on(Release::Redis6_2).is_some() => spell(documented.min((6, 2)).max(allowed)),
        _ => spell(documented.max(allowed)),
    };
    // Redis 6.2 lists no subcommands, so their absence there says nothing.
    let seen = sightings.iter().find(|sighting| !is_noscript(sighting)).filter(|first| {
        !is_noscript(main)
            && (first.release > Release::Redis7_0 || !text(&first.info[0]).contains('|'))
    });
    observed::since(&since, seen.map(|first| first.release))
}
