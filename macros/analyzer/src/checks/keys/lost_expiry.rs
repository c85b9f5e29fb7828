//! `lost_expiry`: a key ends up without the expiry that the script means it to have.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::analyse::{Certain, CommandCall, History, Id, KeyUse, Origin};
use crate::checks::{Context, Found};
use crate::parse::ast::{ExprId, StmtKind};
use crate::server::effects::KeyChange;
use crate::server::operands::Traits;
use crate::{Check, Diagnostic, Span};

/// The commands that set one key's expiry.
#[derive(Default)]
struct Expiries {
    /// The index of the last command that gives the key its expiry after the write, as `EXPIRE` does.
    last_renewal: Option<usize>,
    /// A command that sets the expiry, on a path where the key was found missing.
    for_new_key: Option<ExprId>,
}

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    only_changed(cx, found);
    let uses = || {
        let calls = cx.facts.commands.iter().enumerate();
        calls.flat_map(|(index, call)| call.keys.iter().map(move |key| (index, call, key)))
    };
    let mut all = BTreeMap::<Id, Expiries>::new();
    for (index, call, key) in uses().filter(|(.., key)| key.sets_expiry) {
        let (expiries, before) = (all.entry(key.id).or_default(), key.before);
        if before.is(Certain::WAS_MISSING) {
            expiries.for_new_key = Some(call.expr);
        } else if key.effect.creates.is_none() || before.overwrite.is_some() {
            expiries.last_renewal = Some(index);
        }
    }
    // A script that reads the reply of `EXPIRE` knows that the key may be missing.
    let unread: HashSet<_> = cx
        .statements()
        .filter(|_| !all.is_empty())
        .filter_map(|(_, it)| if let StmtKind::Call(call) = *it { Some(call) } else { None })
        .collect();
    for (index, call, key) in uses() {
        let (expiries, before) = (all.get(&key.id), key.before);
        let is_renewed = expiries.is_some_and(|it| it.last_renewal > Some(index));
        let overwrites = key.effect.change == Some(KeyChange::Overwrites) && !key.sets_expiry;
        if let Some(write) = before.overwrite.filter(|_| before.is(Certain::OVERWRITTEN))
            && (call.is("TTL") || call.is("PTTL"))
        {
            let title = "an expiry is read after a write that clears it";
            let finding = Diagnostic::new(Check::LostExpiry, title)
                .at(cx.span(call.expr), "this is always -1");
            found.push(keep(cx, finding.at(cx.span(write), "this clears the expiry"), write));
        } else if is_renewed || key.sets_expiry {
        } else if overwrites
            && let Some(expiry) = before.expiry.or_else(|| only_when_new(call, key, expiries?))
        {
            let title = format!("`{}` clears the key's expiry", call.name());
            let finding = Diagnostic::new(Check::LostExpiry, title)
                .at(cx.span(call.expr), "after this, the key stays for ever")
                .at(cx.cause(expiry, call.expr), "the expiry is set here");
            found.push(keep(cx, finding, call.expr));
        } else if key.effect.creates.is_some()
            && !before.is(Certain::EXISTS)
            && let Some(expiry) = before.early_expiry.filter(|expiry| unread.contains(expiry))
            && expiries.is_none_or(|it| it.for_new_key.is_none_or(|other| other == expiry))
        {
            found.push(
                Diagnostic::new(Check::LostExpiry, "an expiry is set before the key exists")
                    .at(cx.span(expiry), "on a missing key, this does nothing")
                    .at(cx.span(call.expr), "so a key that this makes stays for ever")
                    .help("set the expiry after the write"),
            );
        }
    }
}

/// `EXPIRE … GT` and `XX` only change an expiry. Finds a key that the script may make, and gives no other expiry.
fn only_changed(cx: &Context<'_>, found: &mut Found) {
    let (mut writes, mut cared_for, mut changes) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
    for call in &cx.facts.commands {
        let traits = Traits::EXPIRY | Traits::FIELD_EXPIRY;
        let expires = call.operands.iter().any(|it| it.1.traits.intersects(traits));
        // A script that reads the expiry knows that there may be none.
        let reads_expiry = call.name().ends_with("TTL") || call.name().ends_with("EXPIRETIME");
        let option = ["GT", "XX"].into_iter().find(|it| call.has_option(it));
        for key in &call.keys {
            match option.filter(|_| expires && key.effect.creates.is_none()) {
                Some(option) => changes.push((call, key.id, option)),
                None if expires || key.sets_expiry || reads_expiry => _ = cared_for.insert(key.id),
                None if key.effect.change == Some(KeyChange::Overwrites)
                    || (key.effect.creates.is_some() && !key.before.is(Certain::EXISTS)) =>
                {
                    writes.entry(key.id).or_insert(call.expr);
                }
                None => {}
            }
        }
    }
    for (call, key, option) in changes.into_iter().filter(|it| !cared_for.contains(&it.1)) {
        let Some(&write) = writes.get(&key) else { continue };
        let title = format!("`{} … {option}` never sets a first expiry", call.name());
        found.push(
            Diagnostic::new(Check::LostExpiry, title)
                .at(cx.span(call.expr), "where there is no expiry yet, this does nothing")
                .at(cx.cause(write, call.expr), "so what this makes stays for ever")
                .help("send the command with `NX` first"),
        );
    }
}

/// For `if count then SET key count + 1 else SETEX … end`: the `SETEX`, whose expiry the `SET` clears.
fn only_when_new(call: &CommandCall<'_>, key: &KeyUse, expiries: &Expiries) -> Option<ExprId> {
    let own = call.words[key.position].0.inputs_as_key().replied();
    let value = call.words.get(key.position + 1)?.0;
    // A script that writes a value back unchanged means to clear the expiry.
    let is_unchanged = matches!(value.origin, Origin::Reply(..)) && !value.was(History::CONVERTED);
    let is_update = value.inputs.meets(own) && !is_unchanged;
    expiries.for_new_key.filter(|_| is_update && !key.before.is(Certain::WAS_MISSING))
}

fn keep(cx: &Context<'_>, finding: Diagnostic, write: ExprId) -> Diagnostic {
    let finding = finding.help("keep it with `SET … KEEPTTL`, or set it again after the write");
    match *cx.chunk.arguments(write) {
        [name, _, .., last]
            if cx.chunk.string(name).is_some_and(|name| name.eq_ignore_ascii_case(b"SET"))
                && !cx.facts.spreads(last) =>
        {
            let end = cx.span(last).end;
            finding.fix(Span::new(end, end), ", 'KEEPTTL'")
        }
        _ => finding,
    }
}
