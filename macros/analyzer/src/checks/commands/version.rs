//! `version`: something that the server named by `redis =` does not have.

use crate::analyse::Origin;
use crate::checks::{Context, Found};
use crate::parse::ast::ExprKind;
use crate::server::{Since, Version};
use crate::{Check, CheckSet, Diagnostic, Span};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let Some(oldest) = cx.input.options.redis else { return };
    let lacks = |since, what: &dyn Fn() -> String, at| lacking(oldest, since, what, at);

    let syntax = [
        (
            if cx.entry.is_library { "a library" } else { "a shebang" },
            cx.input.shebang.map(|shebang| shebang.span),
        ),
        ("`...` outside a function", cx.chunk.top_level_vararg),
        ("`[[` inside `[[ ]]`", cx.input.lexed.nested_bracket),
    ];
    for (what, at) in syntax {
        if let Some(at) = at {
            found.extend(lacks(Since::redis(Version::V7_0), &|| what.to_owned(), at));
        }
    }

    for call in cx.commands() {
        let Some(command) = call.command() else { continue };
        let mut require = |since, what: &dyn Fn() -> String, position: usize| {
            found.extend(
                lacks(since, what, cx.span(call.words[position].1)).map(|it| call.weigh(it)),
            );
        };
        require(command.since, &|| format!("`{}`", command.spelling()), 0);
        if command.since.lacking_on(oldest) != Some(CheckSet::First) {
            for &(position, option) in &call.options {
                require(
                    option.since,
                    &|| format!("`{} … {}`", command.spelling(), option.token),
                    position,
                );
            }
        }
    }

    // Reading a global that a server lacks raises; a missing member is nil until it is called.
    for &(id, kind) in cx.operations.iter().filter(|&&(id, _)| cx.is_live(id)) {
        let used = match kind {
            ExprKind::Global(_) => id,
            ExprKind::Call(call) if matches!(cx.chunk.kind(call.callee), ExprKind::Index(..)) => {
                call.callee
            }
            _ => continue,
        };
        if let Origin::Builtin(builtin) = cx.value(used).origin {
            found.extend(lacks(builtin.since, &|| format!("`{}`", builtin.path), cx.span(used)));
        }
    }
}

/// The finding for `what`, unless the `oldest` server has it.
pub(super) fn lacking(
    oldest: Version,
    since: Since,
    what: &dyn Fn() -> String,
    at: Span,
) -> Option<Diagnostic> {
    let set = since.lacking_on(oldest)?;
    let help = match since {
        Since::Redis { seen: version, .. } => {
            format!("raise the option to `redis = \"{version}\"`, or do without")
        }
        Since::OnlyValkey | Since::OnlyOldest => {
            "do without, or remove the `redis` option".to_owned()
        }
    };
    let title = format!("{} {since}, but the script is declared `redis = \"{oldest}\"`", what());
    let finding = Diagnostic::new(Check::Version, title).at(at, format!("not in Redis {oldest}"));
    Some(finding.help(help).in_set(set))
}
