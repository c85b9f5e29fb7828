//! `command`: a wrong argument count, or a command that scripts may not call.

use super::{Context, Found};
use crate::analyse::{CommandCall, Kinds};
use crate::contract::Shape;
use crate::report::count;
use crate::server::commands::{Command, Flags};
use crate::{Check, Diagnostic};

pub(super) fn check(cx: &Context<'_>, found: &mut Found) {
    for call in cx.live_commands() {
        let mut report = |title: String, label: String, help: String| {
            found.push(
                Diagnostic::new(Check::Command, title).at(cx.span(call.expr), label).help(help),
            );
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
        } else if let Some(rule) = broken_rule(cx, call, command) {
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

fn name_length(command: &Command) -> usize {
    1 + usize::from(command.name.contains('|'))
}

fn broken_rule(cx: &Context<'_>, call: &CommandCall<'_>, command: &Command) -> Option<String> {
    let (given, needed, is_exact) =
        (call.words.len(), command.arity.unsigned_abs(), command.arity > 0);
    if (given < needed && call.rest.is_none()) || (given > needed && is_exact) {
        return Some(format!(
            "takes {}{}",
            if is_exact { "" } else { "at least " },
            count(needed - name_length(command), "argument")
        ));
    }
    if call.rest.is_some() || is_exact {
        return None;
    }
    // Only where every word before it is accounted for is the last one certainly an option.
    let mut after_options = command.fixed;
    for (position, option) in call.options() {
        if position == after_options {
            after_options += 1 + option.operands;
            if after_options > given {
                return Some(format!(
                    "needs {} after `{}`",
                    count(option.operands, "argument"),
                    option.token
                ));
            }
        }
    }
    let pairs_from = pairs_start(cx, call, command, after_options)?;
    (given == pairs_from || !(given - pairs_from).is_multiple_of(2))
        .then(|| "takes its last arguments in pairs".to_owned())
}

/// Where the field and value pairs certainly start.
fn pairs_start(
    cx: &Context<'_>,
    call: &CommandCall<'_>,
    command: &Command,
    after_options: usize,
) -> Option<usize> {
    match command.name {
        _ if command.flags.contains(Flags::PAIRS) => Some(command.fixed),
        "ZADD" => {
            let (score, _) = call.words.get(after_options)?;
            let is_declared_number = cx
                .declaration(score)
                .is_some_and(|(_, shape)| matches!(shape, Shape::Integer(..) | Shape::Float));
            (score.kinds == Kinds::NUMBER || is_declared_number).then_some(after_options)
        }
        // `MAXLEN ~ 1000 *` has one more word than the table's `MAXLEN 1000 *`.
        "XADD" => {
            let id = after_options
                + usize::from(
                    matches!(call.text(after_options - 1), Some(b"~" | b"="))
                        && after_options > command.fixed,
                );
            (call.text(id)? == b"*").then_some(id + 1)
        }
        _ => None,
    }
}
