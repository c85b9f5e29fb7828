//! `command`: a wrong argument count, or a command that scripts may not call.

use crate::analyse::{CommandCall, Value};
use crate::checks::{Context, Found};
use crate::contract::Shape;
use crate::diagnostic::count;
use crate::kinds::Kinds;
use crate::server::commands::{CommandSpec, Flags};
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for call in cx.commands_but(CommandCall::is_probe) {
        let mut report = |title: String, label: String, help: String| {
            found.push(call.weigh(
                Diagnostic::new(Check::Command, title).at(cx.span(call.expr), label).help(help),
            ));
        };
        if call.words.is_empty() && call.rest.is_none() {
            report(
                "`redis.call` needs a command".into(),
                "no arguments".into(),
                "pass the command's name first".into(),
            );
        }
        let Some(command) = call.command() else { continue };
        if command.flags.contains(Flags::NOSCRIPT) {
            let help = match command.name {
                "MULTI" | "EXEC" | "DISCARD" | "WATCH" | "UNWATCH" => {
                    "remove it: a script is already atomic"
                }
                _ => "send it from the client instead",
            };
            report(
                format!("scripts may not call `{}`", command.spelling()),
                "the server refuses this".into(),
                help.into(),
            );
        } else if let Some(rule) = broken_rule(cx, call, command).filter(|_| !call.is_unsure) {
            let given = call.words.len() - name_length(command);
            let label = format!(
                "{}{}",
                if call.rest.is_some() { "at least " } else { "" },
                count(given, "argument")
            );
            let name = command.spelling();
            report(
                format!("`{name}` {rule}"),
                label,
                format!("`redis-cli help {name}` shows its arguments"),
            );
        }
    }
}

fn name_length(command: &CommandSpec) -> usize {
    1 + usize::from(command.name.contains('|'))
}

/// After their fixed arguments, these take nothing but their documented options.
const ONLY_OPTIONS: [&str; 15] = [
    "SET",
    "GETEX",
    "EXPIRE",
    "PEXPIRE",
    "EXPIREAT",
    "PEXPIREAT",
    "SCAN",
    "HSCAN",
    "SSCAN",
    "ZSCAN",
    "ZRANGE",
    "ZREVRANGE",
    "ZRANGEBYSCORE",
    "ZREVRANGEBYSCORE",
    "ZRANGEBYLEX",
];

fn broken_rule(cx: &Context<'_>, call: &CommandCall<'_>, command: &CommandSpec) -> Option<String> {
    let (given, needed, is_exact) =
        (call.words.len(), command.arity.unsigned_abs(), command.arity > 0);
    if (given < needed && call.rest.is_none()) || (given > needed && is_exact) {
        let needed = count(needed - name_length(command), "argument");
        return Some(format!("takes {}{needed}", if is_exact { "" } else { "at least " }));
    }
    if is_exact {
        return None;
    }
    // These commands' fixed arguments are numbers, cursors or ranges, so an option's name there means that one was
    // left out. `SET` is the exception: its value can be any text.
    if ONLY_OPTIONS.contains(&command.name) && command.name != "SET" {
        let first = 1 + usize::from(!command.keys.is_empty());
        if let Some(option) = (first..command.fixed)
            .find_map(|position| command.option(call.text(position)?))
            .filter(|option| option.is_documented)
        {
            return Some(format!("lacks an argument before `{}`", option.token));
        }
    }
    // After a word that is not known, a later one may be its operand and no option. So stop there.
    let mut next = command.fixed;
    for (position, option) in call.options.iter().copied() {
        if position == next {
            next += 1 + option.operands;
            if next > given && call.rest.is_none() && !may_be_data(call, command, position) {
                return Some(format!(
                    "needs {} after `{}`",
                    count(option.operands, "argument"),
                    option.token
                ));
            }
        }
    }
    let &(word, word_id) = call.words.get(next)?;
    let pairs_from = match command.name {
        _ if command.flags.contains(Flags::PAIRS) => next,
        "ZADD" if is_number(cx, &word) => next,
        "XADD" => match stream_id(call, command, next)? {
            Ok(position) => position + 1,
            Err(rule) => return Some(rule),
        },
        name if ONLY_OPTIONS.contains(&name)
            && (is_number(cx, &word) || word.as_text().is_some_and(|text| !text.contains(&0))) =>
        {
            let options: Vec<_> = command
                .options
                .iter()
                .filter(|option| option.is_documented)
                .map(|option| option.token)
                .collect();
            return Some(format!(
                "expects one of {} where {} stands",
                options.join(", "),
                cx.quote(word_id)
            ));
        }
        _ => return None,
    };
    let is_uneven = given == pairs_from || !(given - pairs_from).is_multiple_of(2);
    (is_uneven && call.rest.is_none()).then(|| "takes its last arguments in pairs".to_owned())
}

/// Whether a word that is spelled like an option may be a key, an ID or a pattern.
fn may_be_data(call: &CommandCall<'_>, command: &CommandSpec, position: usize) -> bool {
    matches!(command.name, "VSIM" | "ARGREP")
        || call.key_positions().0.contains(&position)
        || call.options.iter().any(|&(at, option)| at < position && option.token == "IDS")
}

fn is_number(cx: &Context<'_>, value: &Value<'_>) -> bool {
    value.kinds - Kinds::NIL == Kinds::NUMBER
        || value.as_text().is_some_and(|text| text.first().is_some_and(u8::is_ascii_digit))
        || cx
            .declaration(value)
            .is_some_and(|(_, shape)| matches!(shape, Shape::Integer(..) | Shape::Float))
}

/// The position of `XADD`'s `*`, or the rule that another word there breaks.
fn stream_id(
    call: &CommandCall<'_>,
    command: &CommandSpec,
    after_options: usize,
) -> Option<Result<usize, String>> {
    // `MAXLEN ~ 1000` has one word more than the table's `MAXLEN 1000`.
    let is_approximate =
        after_options > command.fixed && matches!(call.text(after_options - 1), Some(b"~" | b"="));
    let position = after_options + usize::from(is_approximate);
    match call.text(position)? {
        b"*" => Some(Ok(position)),
        word if word.iter().any(u8::is_ascii_digit) => None,
        word if command.option(word).is_some() => None,
        word => Some(Err(format!("expects an ID or `*` where `'{}'` stands", word.escape_ascii()))),
    }
}
