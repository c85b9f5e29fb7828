//! A call as a `redis-cli` command line.

use std::fmt::Write;

use crate::command::Command;
use crate::script::Script;

pub(super) fn line(command: &Command) -> String {
    let by_file = command.runs().and_then(|script| by_file(script, command));
    let arguments = by_file.unwrap_or_else(|| spelled_out(&command.with_body()));
    let mut line = String::from("redis-cli");
    for argument in &arguments {
        // Quoting fails only on NUL, which neither form leaves in a word.
        let quoted = shlex::try_quote(argument).unwrap_or_default();
        line.push(' ');
        line.push_str(if argument == "," { "," } else { &quoted });
    }
    line
}

fn by_file(script: &Script, command: &Command) -> Option<Vec<String>> {
    let (keys, args): (Vec<_>, Vec<_>) = (command.keys().collect(), command.args().collect());
    // redis-cli ends the keys at the first comma, and takes a leading dash for an option.
    let misread =
        keys.contains(&&b","[..]) || keys.first().is_some_and(|key| key.starts_with(b"-"));
    if misread || !script.text()?.self_contained {
        return None;
    }
    let comma = (!args.is_empty()).then_some(&b","[..]);
    let line = [b"--eval", script.path.as_bytes()].into_iter().chain(keys).chain(comma).chain(args);
    let printable = |word: &&str| !word.contains(char::is_control);
    line.map(|word| str::from_utf8(word).ok().filter(printable).map(String::from)).collect()
}

/// Every word as a string in redis-cli's own syntax, which can hold any byte.
fn spelled_out(command: &Command) -> Vec<String> {
    let quote = |word: &[u8]| {
        if !word.is_empty() && word.iter().all(u8::is_ascii_alphanumeric) {
            return String::from_utf8_lossy(word).into_owned();
        }
        let mut text = String::from('"');
        for &byte in word {
            _ = match byte {
                b'\n' => text.write_str("\\n"),
                b'"' | b'\\' => write!(text, "\\{}", char::from(byte)),
                b' '..=b'~' => text.write_char(char::from(byte)),
                _ => write!(text, "\\x{byte:02x}"),
            };
        }
        text + "\""
    };
    std::iter::once("--quoted-input".to_owned()).chain(command.words().map(quote)).collect()
}
