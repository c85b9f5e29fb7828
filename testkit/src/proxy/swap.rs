//! Puts the probed text, or its hash, in the place of a known script's.

use std::sync::{Arc, Mutex};

use redis_script_analyzer::contract::PerTable;

use crate::lock::lock;
use crate::resp::Frame;
use crate::scripts::{self, Script, Shape};
use crate::trace::{Call, Callee};

/// The known libraries that were sent to this server, oldest first.
pub(super) type Libraries = Mutex<Vec<Arc<Script>>>;

/// What a request does with scripts.
#[derive(Default)]
pub(super) struct Swapped {
    pub(super) call: Option<Call>,
    /// The script whose probed hash the reply may hold.
    pub(super) script: Option<Arc<Script>>,
}

/// `name` is the request's command, in upper case.
pub(super) fn swap(name: &[u8], request: &mut Frame, libraries: &Libraries) -> Swapped {
    let is_about_scripts = [&b"EVAL"[..], b"FCALL", b"SCRIPT", b"FUNCTION"];
    // An inline command has quotes and escapes, which `words` does not read.
    if request.kind() != b'*' || !is_about_scripts.iter().any(|start| name.starts_with(start)) {
        return Swapped::default();
    }
    let mut words: Vec<_> = request.words().collect();
    let is = |word: &[u8], expected: &str| word.eq_ignore_ascii_case(expected.as_bytes());
    let running = |callee, script: Option<_>, rest: &[_]| Swapped {
        call: values(rest).map(|values| Call { callee, script: script.clone(), values }),
        script,
    };
    let swapped = match (name, &mut words[1..]) {
        (b"EVAL" | b"EVAL_RO", [text, rest @ ..]) => {
            running(Callee::Text(scripts::sha1(text).into()), swap_text(text), rest)
        }
        (b"EVALSHA" | b"EVALSHA_RO", [hash, rest @ ..]) => {
            running(Callee::Hash(hash.clone()), swap_hash(hash), rest)
        }
        (b"FCALL" | b"FCALL_RO", [function, rest @ ..]) => {
            let library = lock(libraries).iter().rfind(|it| has(it, function)).cloned();
            Swapped { script: None, ..running(Callee::Function(function.clone()), library, rest) }
        }
        (b"SCRIPT", [action, text]) if is(action, "LOAD") => {
            Swapped { call: None, script: swap_text(text) }
        }
        (b"SCRIPT", [action, hashes @ ..]) if is(action, "EXISTS") => {
            for hash in hashes {
                swap_hash(hash);
            }
            Swapped::default()
        }
        (b"FUNCTION", [action, .., text]) if is(action, "LOAD") => {
            if let Some(library) = swap_text(text) {
                let mut libraries = lock(libraries);
                libraries.retain(|other| !Arc::ptr_eq(other, &library));
                libraries.push(library);
            }
            Swapped::default()
        }
        _ => return Swapped::default(),
    };
    *request = Frame::request(&words);
    swapped
}

fn swap_text(text: &mut Vec<u8>) -> Option<Arc<Script>> {
    let script = scripts::by_text(text)?;
    if let Some(probed) = &script.probed {
        *text = probed.text.clone().into();
    }
    Some(script)
}

fn swap_hash(hash: &mut Vec<u8>) -> Option<Arc<Script>> {
    let script = scripts::by_hash(hash)?;
    if let Some(probed) = &script.probed {
        *hash = probed.sha1.clone().into();
    }
    Some(script)
}

fn has(library: &Script, function: &[u8]) -> bool {
    match &library.shape {
        Shape::Library { suffix: Some(suffix), .. } => function.ends_with(suffix.as_bytes()),
        _ => library.function(function).is_some(),
    }
}

/// Splits `numkeys key… arg…`. The server refuses a call for which this fails.
fn values(words: &[Vec<u8>]) -> Option<PerTable<Vec<Vec<u8>>>> {
    let (count, rest) = words.split_first()?;
    let (keys, argv) = rest.split_at_checked(str::from_utf8(count).ok()?.parse().ok()?)?;
    Some(PerTable { keys: keys.to_vec(), argv: argv.to_vec() })
}
