//! A command's options, from the argument tree in `COMMAND DOCS`.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use test_servers::Release;

use super::commands::{Sighting, authority};
use super::{has_flag, items, spell, text, version};

/// By token: its operands, and the release that the tree gives for it.
type Options = BTreeMap<String, (usize, (u32, u32))>;

/// The words that say how the arguments are laid out.
pub(super) fn layout(name: &str, sightings: &[Sighting]) -> Vec<String> {
    let main = authority(sightings);
    let arguments = items(&main.docs["arguments"]);
    let leading = arguments.iter().take_while(|argument| is_plain(argument)).count();
    let mut words = Vec::new();
    if is_variadic(sightings) {
        words.push("variadic".to_owned());
    }
    if let [tail] = &arguments[leading..]
        && tail["type"] == "block"
        && tail["flags"] == Json::from(["multiple"])
        && matches!(items(&tail["arguments"]), [first, second] if is_plain(first) && is_plain(second))
        && sightings
            .iter()
            .all(|sighting| items(&sighting.docs["arguments"]).len() <= arguments.len())
    {
        words.push("pairs".to_owned());
    }
    words.push(format!("fixed:{}", name.split('|').count() + leading));

    words
}

/// By token: its operands, and its `since`.
pub(super) fn options(sightings: &[Sighting]) -> BTreeMap<String, (usize, String)> {
    let main = authority(sightings);
    let mut merged = BTreeMap::<String, (usize, String)>::new();
    // The trees of the other releases add nothing, and that of 7.0 lacks options that it has.
    for sighting in sightings.iter().filter(|sighting| Release::ALL.contains(&sighting.release)) {
        let mut options = Options::new();
        collect(items(&sighting.docs["arguments"]), 0, (1, 0), &mut options);
        for (token, (operands, since)) in options {
            // The tree leaves some releases out. Its history, or its absence on 7.2, then tells.
            let is_new = sighting.release > Release::Redis7_2
                && sightings.iter().any(|old| old.release == Release::Redis7_2);
            let mentioned =
                first_mention(&sighting.docs, &token).filter(|_| since == (1, 0)).unwrap_or(since);
            let since = match sighting.release {
                Release::Valkey9_1 if main.release != Release::Valkey9_1 => "valkey".to_owned(),
                _ => spell(if is_new { mentioned.max((7, 4)) } else { mentioned }),
            };
            // The oldest server that has it knows best; the fewest operands are the safest.
            let known = merged.entry(token).or_insert((operands, since));
            known.0 = known.0.min(operands);
        }
    }
    merged
}

pub(super) fn is_variadic(sightings: &[Sighting]) -> bool {
    sightings
        .iter()
        .any(|sighting| items(&sighting.docs["arguments"]).iter().any(repeats_free_form))
}

/// Exactly one free-form word.
fn is_plain(argument: &Json) -> bool {
    argument["token"].is_null()
        && items(&argument["flags"]).is_empty()
        && argument["arguments"].is_null()
}

fn repeats_free_form(argument: &Json) -> bool {
    let repeats =
        has_flag(&argument["flags"], "multiple") && !has_flag(&argument["flags"], "multiple_token");
    repeats || items(&argument["arguments"]).iter().any(repeats_free_form)
}

/// `after` is how many plain words must follow these arguments within their block.
fn collect(arguments: &[Json], after: usize, since: (u32, u32), options: &mut Options) {
    for argument in arguments {
        let since = version(text(&argument["since"])).unwrap_or(since);
        let children = items(&argument["arguments"]);
        let token = text(&argument["token"]).to_uppercase();
        if !token.is_empty()
            && token.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        {
            let own = match text(&argument["type"]) {
                "pure-token" | "oneof" => 0,
                "block" => children.iter().take_while(|child| is_plain(child)).count(),
                _ => 1,
            };
            options.entry(token).or_insert((own + after, since));
        }
        for (index, child) in children.iter().enumerate() {
            // In `MAXLEN [~] threshold`, the threshold is a sibling of the choice of tokens.
            let siblings = children[index + 1..]
                .iter()
                .filter(|sibling| !has_flag(&sibling["flags"], "optional"));
            let is_choice = argument["type"] == "block"
                && child["type"] == "oneof"
                && items(&child["flags"]).is_empty()
                && index == 0;
            let follow = if is_choice {
                siblings.take_while(|sibling| is_plain(sibling)).count()
            } else {
                0
            };
            collect(
                std::slice::from_ref(child),
                if argument["type"] == "oneof" { after } else { follow },
                since,
                options,
            );
        }
    }
}

/// The release whose history entry says that it added the token.
fn first_mention(docs: &Json, token: &str) -> Option<(u32, u32)> {
    let adds = |entry: &&Json| {
        text(&entry[1]).starts_with("Added the ") && text(&entry[1]).contains(&format!("`{token}`"))
    };
    items(&docs["history"]).iter().filter(adds).filter_map(|entry| version(text(&entry[0]))).min()
}
