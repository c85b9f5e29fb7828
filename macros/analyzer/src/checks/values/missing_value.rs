//! `missing_value`: a value that may be absent is used without a guard.

use std::collections::HashSet;

use crate::analyse::Origin;
use crate::analyse::likely::{Absence, Gap};
use crate::checks::context::STORED_LIMIT;
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind, LoopKind, StmtKind, Unary};
use crate::server::operands::Takes;
use crate::{Check, CheckSet, Diagnostic};

/// A place that raises when it gets nil or `false`.
struct Use {
    id: ExprId,
    gap: Option<Gap>,
    action: String,
    /// What could stand in.
    default: Option<&'static str>,
    /// The first set of checks looks at it too.
    is_operator: bool,
}

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let mut uses = operators(cx);
    let mut reported = HashSet::new();
    for it in uses.iter().filter(|it| it.is_operator && is_absent_reply(cx, it.id)) {
        reported.extend(it.gap.map(|gap| gap.at));
        found.push(finding(cx, it, "the key or field does not exist"));
    }
    uses.extend(functions(cx).into_iter().chain(commands(cx)));
    uses.sort_by_key(|it| it.id);
    for it in uses {
        // Only the first use raises.
        let Some(gap) = it.gap.filter(|gap| is_harmful(cx, &it, gap) && reported.insert(gap.at))
        else {
            continue;
        };
        let (when, source) = match gap.why {
            Absence::Reply => ("the key or field does not exist", "this is `false` then"),
            Absence::Item => ("the reply is empty", "this is nil then"),
            Absence::PastTheEnd => ("the loop gets to the last item", "this is nil then"),
            Absence::Entry(_) => ("the caller leaves it out", "this is nil then"),
            Absence::None => ("the caller passes `None`", "`None` arrives as `''`"),
            Absence::Parameter => ("a call leaves it out", "this call does"),
        };
        found.push(
            finding(cx, &it, when).at(cx.cause(gap.at, it.id), source).in_set(CheckSet::Second),
        );
    }
}

/// By the first set's rules, which must not change.
fn is_absent_reply(cx: &Context<'_>, id: ExprId) -> bool {
    let value = cx.value(id);
    value.may_be_absent && matches!(value.origin, Origin::Reply(..))
}

fn is_harmful(cx: &Context<'_>, it: &Use, gap: &Gap) -> bool {
    // What is always missing is an error of `types`.
    let is_always = gap.why != Absence::Parameter && cx.value(it.id).kinds.only(Kinds::FALSY);
    let takes_any_text = !matches!(it.default, Some("0" | "'{}'"));
    !(is_always || (gap.kinds == Kinds::STRING && takes_any_text))
}

fn finding(cx: &Context<'_>, it: &Use, when: &str) -> Diagnostic {
    let finding =
        Diagnostic::new(Check::MissingValue, format!("{} a value that may be missing", it.action))
            .at(cx.span(it.id), format!("this raises when {when}"));
    let text = cx.text(it.id);
    match it.default {
        _ if it.gap.is_some_and(|gap| gap.kinds == Kinds::STRING) => {
            finding.help("compare it with `''` first")
        }
        Some(default) if !cx.facts.spreads(it.id) => finding
            .help(format!("give it a default, `(value or {default})`, or test it first"))
            .fix(cx.span(it.id), format!("({text} or {default})")),
        _ => finding.help("test it first"),
    }
}

fn operators(cx: &Context<'_>) -> Vec<Use> {
    let mut uses = Vec::new();
    let mut add = |id: ExprId, action: &str, default, is_operator| {
        let gap = cx.estimate(id).gap;
        if gap.is_some() || (is_operator && is_absent_reply(cx, id)) {
            uses.push(Use { id, gap, action: action.to_owned(), default, is_operator });
        }
    };
    for &(id, kind) in &cx.operations {
        let (left, right, action, default) = match *kind {
            _ if !cx.is_live(id) => continue,
            ExprKind::Binary(Binary::Arithmetic(_), left, right) => {
                (left, right, "arithmetic on", "0")
            }
            ExprKind::Unary(Unary::Minus, operand) => (operand, operand, "arithmetic on", "0"),
            ExprKind::Binary(Binary::Order(_), left, right) => {
                (left, right, "a comparison of", "0")
            }
            ExprKind::Binary(Binary::Concat, left, right) => {
                (left, right, "concatenation of", "''")
            }
            ExprKind::Unary(Unary::Length, operand) => {
                add(operand, "the length of", None, false);
                continue;
            }
            ExprKind::Index(table, key) => {
                add(table, "indexing of", None, false);
                if cx.chunk[id].is_target
                    && cx.estimate(key).gap.is_some_and(|gap| gap.kinds == Kinds::NIL)
                {
                    add(key, "a store under", None, false);
                }
                continue;
            }
            ExprKind::Call(ref call) if call.method.is_some() => {
                add(call.callee, "a method of", None, false);
                continue;
            }
            _ => continue,
        };
        add(left, action, Some(default), true);
        add(right, action, Some(default), true);
    }
    for (_, statement) in cx.statements() {
        if let StmtKind::Loop(repeated) = statement
            && let LoopKind::Numeric(_, bounds) = &repeated.kind
        {
            for &bound in bounds.iter().filter(|&&bound| cx.is_live(bound)) {
                add(bound, "a loop up to", Some("0"), false);
            }
        }
    }
    uses
}

fn functions(cx: &Context<'_>) -> Vec<Use> {
    let mut uses = Vec::new();
    for call in &cx.library_calls {
        let (count, default) = match call.path.split_once('.').unwrap_or(("", call.path)) {
            ("math" | "bit", _) => (usize::MAX, Some("0")),
            ("string", "format") | ("struct", _) => (usize::MAX, None),
            ("string", _) => (2, Some("''")),
            ("cjson", "decode") => (1, Some("'{}'")),
            ("cmsgpack", "unpack")
            | ("table", _)
            | ("", "ipairs" | "pairs" | "unpack" | "next") => (1, None),
            _ => continue,
        };
        let mut add = |id, gap: Option<Gap>, default| {
            let action = gap.map(|_| format!("`{}` gets", call.path));
            uses.extend(action.map(|action| Use { id, gap, action, default, is_operator: false }));
        };
        for &id in call.args.iter().take(count) {
            add(id, cx.estimate(id).gap, default);
        }
        if let ("table.concat", Some(list)) =
            (call.path, call.args.first().and_then(|&it| cx.contents(it)))
        {
            list.items
                .iter()
                .take(STORED_LIMIT)
                .for_each(|&(item, id)| add(id, item.gap, Some("''")));
            // A table of `HMGET` or `MGET` has `false` for each missing name.
            add(call.args[0], list.gap_of_items(), None);
        }
    }
    uses
}

fn commands(cx: &Context<'_>) -> Vec<Use> {
    let mut uses = Vec::new();
    for call in cx.commands() {
        // Only a hole inside a list is passed on. A list that ends early is `unpack`'s finding.
        let unpacked = call
            .unpacked
            .iter()
            .flat_map(|it| &it.items)
            .map(|item| item.gap.filter(|gap| gap.kinds == Kinds::FALSE));
        let words = call.words.iter().map(|(word, id)| (word.estimate.gap, *id));
        for (position, (gap, id)) in
            words.chain(unpacked.zip(call.rest.iter().map(|it| it.1).cycle())).enumerate()
        {
            if gap.is_some() {
                let takes =
                    call.operands.iter().find(|&&(at, _)| at == position).map(|(_, it)| it.takes);
                let default = takes.is_some_and(Takes::is_number).then_some("0");
                let name =
                    call.command().map_or("a command".to_owned(), |_| format!("`{}`", call.name()));
                uses.push(Use {
                    id,
                    gap,
                    action: format!("{name} gets"),
                    default,
                    is_operator: false,
                });
            }
        }
    }
    uses
}
