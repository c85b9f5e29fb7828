//! Calls of a command, spelled from its argument tree in `COMMAND DOCS`, for trying on servers.

use serde_json::Value as Json;

use super::{has_flag, items, text};

/// One word of a call.
#[derive(Clone)]
pub(super) struct Word<'a> {
    pub(super) text: String,
    /// The argument that it gives a value to. A name or an option has none.
    pub(super) argument: Option<&'a Json>,
    /// Where the analysis can find it, as `operands.txt` spells that.
    pub(super) place: Option<String>,
}

/// The shortest call, with one argument added or chosen differently.
pub(super) struct Example<'a> {
    pub(super) words: Vec<Word<'a>>,
    /// The words of that argument.
    pub(super) own: std::ops::Range<usize>,
}

impl Example<'_> {
    /// In lower case, in which alone Redis 6.2 takes a unit of distance.
    pub(super) fn texts(&self) -> Vec<String> {
        self.words.iter().map(|word| word.text.to_lowercase()).collect()
    }
}

/// An option and its operands, and where they go in the shortest call.
pub(super) struct Addition {
    pub(super) at: usize,
    words: Vec<String>,
}

impl Addition {
    pub(super) fn token(&self) -> String {
        self.words[0].to_uppercase()
    }

    /// `call` with this added. It must be like the shortest call up to `at`.
    pub(super) fn to(&self, call: &[String]) -> Vec<String> {
        [&call[..self.at], &self.words, &call[self.at..]].concat()
    }
}

/// Each option that a call may do without, in the order of the documentation.
pub(super) fn additions(examples: &[Example<'_>]) -> Vec<Addition> {
    let mut additions = Vec::<Addition>::new();
    for example in examples {
        let own = example.own.clone();
        let is_added = example.words.len() == examples[0].words.len() + own.len();
        let addition = Addition { at: own.start, words: example.texts()[own.clone()].to_vec() };
        if is_added
            && example.words[own.start].argument.is_none()
            && additions.iter().all(|known| known.token() != addition.token())
        {
            additions.push(addition);
        }
    }
    additions
}

/// Every argument is in one of them. The first has nothing optional. Keys are `k1`, `k2` and so on.
pub(super) fn of<'a>(name: &str, docs: &'a Json) -> Vec<Example<'a>> {
    let arguments = items(&docs["arguments"]);
    let is_lexical = name.contains("LEX");
    let name: Vec<_> = name.split('|').map(token).collect();
    let mut examples = Vec::new();
    for (index, argument) in arguments.iter().enumerate() {
        let earlier = &arguments[..index];
        let before = [name.clone(), shortest(earlier)].concat();
        for mut own in spellings(argument) {
            let is_tail = has_flag(&argument["flags"], "multiple")
                && index + 1 == arguments.len()
                && earlier.iter().skip_while(|other| is_single(other)).all(is_optional);
            let mut option = None;
            for (offset, word) in own.iter_mut().enumerate() {
                word.place = match (word.argument, &option) {
                    (None, _) if word.text.starts_with(char::is_alphabetic) => {
                        option = Some((word.text.clone(), offset));
                        None
                    }
                    (_, Some((token, at))) => Some(format!("{token}.{}", offset - at)),
                    _ if is_tail => Some(format!("each.{}", offset + 1)),
                    _ if has_flag(&argument["flags"], "multiple") => None,
                    _ => earlier.iter().all(is_single).then(|| (before.len() + offset).to_string()),
                };
            }
            let range = before.len()..before.len() + own.len();
            let mut words = [before.clone(), own, shortest(&arguments[index + 1..])].concat();
            let keys =
                words.iter_mut().filter(|word| word.argument.is_some_and(|it| it["type"] == "key"));
            for (number, key) in (1..).zip(keys) {
                key.text = format!("k{number}");
            }
            for word in words
                .iter_mut()
                .filter(|word| is_lexical && word.argument.is_some_and(|it| it["type"] == "string"))
            {
                "(1".clone_into(&mut word.text);
            }
            examples.push(Example { words, own: range });
        }
    }
    examples
}

fn is_optional(argument: &Json) -> bool {
    has_flag(&argument["flags"], "optional")
}

/// Always exactly one word.
fn is_single(argument: &Json) -> bool {
    items(&argument["flags"]).is_empty() && spellings(argument).iter().all(|words| words.len() == 1)
}

fn token<'a>(text: &str) -> Word<'a> {
    Word { text: text.to_uppercase(), argument: None, place: None }
}

fn shortest(arguments: &[Json]) -> Vec<Word<'_>> {
    let required = arguments.iter().filter(|argument| !is_optional(argument));
    required.flat_map(|argument| spellings(argument).swap_remove(0)).collect()
}

/// The ways to give an argument, the shortest first.
fn spellings(argument: &Json) -> Vec<Vec<Word<'_>>> {
    let children = items(&argument["arguments"]);
    let mut all = match text(&argument["type"]) {
        "pure-token" => vec![Vec::new()],
        "oneof" => children.iter().flat_map(spellings).collect(),
        "block" => {
            let mut all = vec![shortest(children)];
            for (index, child) in children.iter().enumerate() {
                let (before, after) = (&children[..index], &children[index + 1..]);
                let others = spellings(child).into_iter().skip(usize::from(!is_optional(child)));
                // `MAXLEN ~ 9` has the operand of `MAXLEN 9`.
                let others = others
                    .filter(|own| !own.iter().any(|word| word.text == "~" || word.text == "="));
                all.extend(others.map(|own| [shortest(before), own, shortest(after)].concat()));
            }
            all
        }
        _ => vec![vec![Word {
            text: value(argument).to_owned(),
            argument: Some(argument),
            place: None,
        }]],
    };
    if let Some(name) = argument["token"].as_str() {
        for words in &mut all {
            words.insert(0, token(name));
        }
    }
    all
}

/// A value that is valid for nearly every argument of its type, and lets no key expire.
fn value(argument: &Json) -> &'static str {
    match (text(&argument["type"]), text(&argument["name"])) {
        ("unix-time", _) => "40000000000000",
        (_, "seconds" | "milliseconds") => "100000",
        (_, "encoding") => "u8",
        _ => "1",
    }
}
