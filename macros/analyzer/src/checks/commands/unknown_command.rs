//! `unknown_command`: a command that no supported server has.

use crate::analyse::Lookup;
use crate::checks::{Context, Found};
use crate::diagnostic::closest;
use crate::server::commands;
use crate::{Check, Diagnostic, Fix};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for call in cx.commands_but(|_| false) {
        let (position, prefix) = match call.lookup {
            Lookup::NoSuchCommand => (0, String::new()),
            Lookup::NoSuchSubcommand(container) => (1, format!("{}|", container.name)),
            Lookup::Known(_) | Lookup::Unknown => continue,
        };
        let word = String::from_utf8_lossy(call.text(position).unwrap_or_default());
        let siblings = commands::names()
            .filter_map(|name| name.strip_prefix(&prefix))
            .filter(|name| !name.contains('|'));
        let near = closest(&word, siblings);
        // A script that tests the failure of `redis.pcall` may be asking for a newer command. A typo is still reported.
        let is_typo =
            near.is_some_and(|near| strsim::osa_distance(near, &word.to_uppercase()) == 1);
        if cx.is_examined(call.expr) && !is_typo {
            continue;
        }
        let at = call.words[position].1;
        let respelt = near.filter(|_| cx.chunk.string(at).is_some() && !word.contains(' '));
        let guess = match near {
            _ if word.contains(' ') => "pass each word as an argument of its own\n".to_owned(),
            Some(near) => format!("did you mean `{near}`?\n"),

            None => String::new(),
        };
        found.push(call.weigh(
            Diagnostic::new(
                Check::UnknownCommand,
                format!("no supported server has the command `{}{word}`", prefix.replace('|', " ")),
            )
            .at(cx.span(at), "unknown command")
            .with_fix(respelt.map(|near| Fix::new(cx.span(at), cx.text(at).replace(&*word, near))))
            .help(format!(
                "{guess}if a newer server or a module has it, write `-- allow(unknown_command)` \
                 above the statement"
            ))));
    }
}
