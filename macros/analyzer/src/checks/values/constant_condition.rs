//! `constant_condition`: a test that looks as if it could go either way, and cannot.

use std::collections::BTreeMap;

use crate::analyse::{Depends, History, Origin, Sources, Value};
use crate::checks::{Context, Found, is_accidental, is_text_or_default};
use crate::contract::{Form, Shape};
use crate::kinds::Kinds;
use crate::parse::ast::{Assigned, Binary, ExprId, ExprKind, Unary, VarId};
use crate::{Check, Diagnostic};

/// Whether it is an entry or a reply, perhaps converted. People misjudge the kinds of only those.
fn is_surprising(value: &Value<'_>) -> bool {
    value.sources.intersects(Sources::ARGV | Sources::KEYS | Sources::REPLY)
        || value.was(History::CONVERTED)
}

/// One way in which the script tests something.
#[derive(Clone, Copy)]
enum ValueTest {
    /// For truth, as `if x` does.
    Truth,
    /// As `x or default` does.
    Default,
    /// For equality: the whole comparison, and the other side.
    Equals(ExprId, ExprId),
    /// With `<` or its like.
    Order,
}

/// What is tested: a variable, or else whatever is spelled the same.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum TestedValue<'a> {
    Variable(VarId),
    Spelled(&'a str),
}

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    found.extend(
        cx.binaries(|it| matches!(it, Binary::Equal | Binary::NotEqual))
            .filter_map(|it| misplaced_not(cx, it)),
    );
    found.extend(cx.binaries(|it| it == Binary::Or).filter_map(|it| half_a_comparison(cx, it)));
    for tests in tests_by_subject(cx, is_number).values() {
        found.extend(tests.iter().filter_map(|&(id, test)| number_for_truth(cx, id, test, tests)));
    }
    for tests in tests_by_subject(cx, is_surprising).values() {
        found.extend(
            tests.iter().filter_map(|&(id, test)| false_taken_for_nil(cx, id, test, tests)),
        );
        for &(id, test) in tests {
            let value = cx.value(id);
            let (at, finding) = match test {
                ValueTest::Equals(comparison, other) => {
                    (comparison, never_equal(cx, id, other, tests))
                }
                // If the value is also compared, as in `n and n > 0`, the test for truth does no harm.
                _ if tests.iter().any(|(_, other)| {
                    matches!(other, ValueTest::Equals(..) | ValueTest::Order)
                }) =>
                {
                    continue;
                }
                _ => (id, always_true(cx, id, value, test)),
            };
            found.extend(finding.map(|(title, label, help)| {
                Diagnostic::new(Check::ConstantCondition, title).at(cx.span(at), label).help(help)
            }));
        }
    }
}

fn tests_by_subject<'a>(
    cx: &Context<'a>,
    is_wanted: fn(&Value<'_>) -> bool,
) -> BTreeMap<TestedValue<'a>, Vec<(ExprId, ValueTest)>> {
    let mut tests = BTreeMap::<_, Vec<_>>::new();
    let mut add = |id: ExprId, test| {
        if is_wanted(cx.value(id)) {
            let id = cx.chunk.bare(id);
            let subject = cx
                .chunk
                .variable(id)
                .map_or(TestedValue::Spelled(cx.text(id)), TestedValue::Variable);
            tests.entry(subject).or_default().push((id, test));
        }
    };
    let mut conditions = cx.conditions();
    for &(_, kind) in &cx.operations {
        match *kind {
            // In `x and #x > 0`, the test of `x` is needless but does no harm.
            ExprKind::Binary(Binary::And, left, right) if is_applied_to(cx, right, left) => {}
            ExprKind::Unary(Unary::Not, operand) | ExprKind::Binary(Binary::And, operand, _) => {
                conditions.push(operand);
            }
            ExprKind::Binary(Binary::Or, left, _)
                if !matches!(cx.chunk.kind(left), ExprKind::Binary(..)) =>
            {
                add(left, ValueTest::Default);
            }
            _ => {}
        }
    }
    cx.equalities().for_each(|[id, side, other]| add(side, ValueTest::Equals(id, other)));
    cx.orderings().flat_map(|[_, a, b]| [a, b]).for_each(|side| add(side, ValueTest::Order));
    while let Some(condition) = conditions.pop() {
        match *cx.chunk.kind(condition) {
            ExprKind::Binary(Binary::And, _, right) => conditions.push(right),
            ExprKind::Binary(Binary::Or, left, right) => conditions.extend([left, right]),
            _ => add(condition, ValueTest::Truth),
        }
    }
    tests
}

/// Whether `id` starts by measuring or converting `subject`.
fn is_applied_to(cx: &Context<'_>, id: ExprId, subject: ExprId) -> bool {
    let operand = cx.text(id).strip_prefix('#').or(cx.text(id).strip_prefix("tonumber("));
    operand.is_some_and(|operand| operand.starts_with(cx.text(subject)))
}

/// Whether `id` is `text or 0`, or a variable that never holds anything else.
fn is_number_only_by_default(cx: &Context<'_>, id: ExprId) -> bool {
    let is_constant = |variable: VarId| cx.chunk[variable].assigned == Assigned::Never;
    is_text_or_default(cx.value(id)) && cx.chunk.variable(id).is_none_or(is_constant)
}

/// Whether some `or` falls back to `id`: `(text or 0) == 0` is a way to ask if the text is missing.
fn is_a_default(cx: &Context<'_>, id: ExprId) -> bool {
    let number = cx.value(id).as_number();
    cx.operations_with_top_level().iter().any(|&(_, kind)| match *kind {
        ExprKind::Binary(Binary::Or, _, default) => {
            cx.text(default) == cx.text(id)
                || (number.is_some() && cx.value(default).as_number() == number)
        }
        _ => false,
    })
}

/// Finds `reply[1] == nil` where a missing value arrives as `false`. The item is nil only past the reply's end.
fn false_taken_for_nil(
    cx: &Context<'_>,
    id: ExprId,
    test: ValueTest,
    tests: &[(ExprId, ValueTest)],
) -> Option<Diagnostic> {
    let (value, ValueTest::Equals(comparison, other)) = (cx.value(id), test) else { return None };
    let sees_false = |&(_, test): &(ExprId, ValueTest)| match test {
        ValueTest::Equals(_, with) => cx.value(with).kinds == Kinds::FALSE,
        test => !matches!(test, ValueTest::Order),
    };
    let is_mistaken = matches!(cx.chunk.kind(other), ExprKind::Nil)
        && matches!(value.origin, Origin::Reply(_, shape) if shape.may_be_absent())
        && value.kinds.contains(Kinds::FALSY)
        && !value.was(History::PLACEHOLDER | History::PROTECTED)
        && !tests.iter().any(sees_false);
    is_mistaken.then(|| {
        Diagnostic::new(Check::ConstantCondition, format!("{} never equals `nil`", cx.quote(id)))
            .at(cx.span(comparison), "a missing value is `false` in a script, not nil")
            .help("test it with `if not value`")
            .fix(cx.span(other), "false")
            .probable()
    })
}

/// Whether it is a number that may be 0: always, or as an item of a reply or the reply of `redis.pcall`.
fn is_number(value: &Value<'_>) -> bool {
    let is_replied = matches!(value.origin, Origin::Reply(_, shape) if shape.kinds == Kinds::NUMBER)
        && !value.was(History::PLACEHOLDER);
    (value.kinds == Kinds::NUMBER || is_replied)
        && (value.number.low..=value.number.high).contains(&0.0)
}

/// Finds `if #list then` and its like. A command's proven number is left to `always_true`, which is in set 1.
fn number_for_truth(
    cx: &Context<'_>,
    id: ExprId,
    test: ValueTest,
    tests: &[(ExprId, ValueTest)],
) -> Option<Diagnostic> {
    let value = cx.value(id);
    let is_reply =
        matches!(value.proven_origin(), Origin::Reply(..)) && value.kinds == Kinds::NUMBER;
    let mut comparisons =
        tests.iter().filter(|it| matches!(it.1, ValueTest::Equals(..) | ValueTest::Order));
    let is_negated =
        |it: &(_, &_)| matches!(*it.1, ExprKind::Unary(Unary::Not, it) if cx.chunk.bare(it) == id);
    let is_harmless = if matches!(cx.chunk.kind(id), ExprKind::Unary(..) | ExprKind::Binary(..)) {
        // `#list and #list > 0`
        comparisons.any(|it| cx.span(it.0).start.abs_diff(cx.span(id).end) <= " and ".len())
    } else {
        // A variable's test may be a precaution: if it is compared too, if a helper's other callers may pass nil,
        // or if `not tonumber(text)` checks the input.
        comparisons.next().is_some()
            || (value.depends.contains(Depends::CALL) && !value.is_length())
            || (value.was(History::CONVERTED | History::PROTECTED)
                && cx.operations.iter().any(is_negated))
    };
    (matches!(test, ValueTest::Truth) && !is_reply && !is_harmless).then(|| {
        Diagnostic::new(Check::ConstantCondition, format!("{} is always true", cx.quote(id)))
            .at(cx.span(id), "this is a number, and in Lua 0 is true")
            .help("compare it: `> 0` or `~= 0`")
            .probable()
    })
}

/// `mode == 'a' or 'b'`
fn half_a_comparison(cx: &Context<'_>, [_, mut left, right]: [ExprId; 3]) -> Option<Diagnostic> {
    if let ExprKind::Binary(Binary::Or, _, last) = *cx.chunk.kind(left) {
        left = last;
    }
    let ExprKind::Binary(Binary::Equal | Binary::NotEqual, _, other) = *cx.chunk.kind(left) else {
        return None;
    };
    let is_alike = matches!(
        (cx.chunk.kind(other), cx.chunk.kind(right)),
        (ExprKind::String(_), ExprKind::String(_)) | (ExprKind::Number(_), ExprKind::Number(_))
    );
    is_alike.then(|| {
        Diagnostic::new(Check::ConstantCondition, format!("{} is always true", cx.quote(right)))
            .at(cx.span(right), "this is not compared with anything")
            .help("repeat the comparison: `x == a or x == b`")
            .probable()
    })
}

/// `not a == b` is `(not a) == b`.
fn misplaced_not(cx: &Context<'_>, [id, left, right]: [ExprId; 3]) -> Option<Diagnostic> {
    let is_misplaced = matches!(cx.chunk[left].kind, ExprKind::Unary(Unary::Not, _))
        && cx.value(right).kinds.only(!Kinds::BOOLEAN);
    is_misplaced.then(|| {
        let title = format!("a boolean never equals {}", cx.quote(right));
        Diagnostic::new(Check::ConstantCondition, title)
            .at(cx.span(id), "`not` applies to the left side alone")
            .help("write `a ~= b`, or `not (a == b)`")
    })
}

/// A title, a label and a help line.
type Wording = (String, &'static str, String);

fn always_true(
    cx: &Context<'_>,
    id: ExprId,
    value: &Value<'_>,
    test: ValueTest,
) -> Option<Wording> {
    let title = format!("{} is always true", cx.quote(id));
    let (label, help) = match (value.proven_origin(), cx.declaration(value)) {
        (Origin::Reply(..), _)
            if value.kinds == Kinds::NUMBER && matches!(test, ValueTest::Truth) =>
        {
            ("the reply is a number, and in Lua 0 is true", "compare it: `== 1` or `> 0`")
        }
        (_, Some((entry, Shape::Bool))) if entry.form == Form::One => {
            ("a `bool` arrives as '1' or '0', and both are true", "compare it: `== '1'`")
        }
        (_, Some((entry, Shape::Option(_)))) if entry.form == Form::One => (
            "`None` arrives as '', which is true",
            "compare it with `''`, or leave `None` out with `ARGV[n?]` or `#[omit]`",
        ),
        _ => return None,
    };
    value.kinds.only(Kinds::TRUTHY).then(|| (title, label, help.to_owned()))
}

fn never_equal(
    cx: &Context<'_>,
    id: ExprId,
    other_id: ExprId,
    tests: &[(ExprId, ValueTest)],
) -> Option<Wording> {
    let (value, other) = (cx.value(id), cx.value(other_id));
    let title = format!("{} never equals {}", cx.quote(id), cx.quote(other_id));
    let declared =
        cx.declaration(value).filter(|(entry, _)| entry.form == Form::One).map(|(_, shape)| shape);
    if declared == Some(&Shape::Bool) && matches!(other.as_text(), Some(b"true" | b"false")) {
        return Some((title, "a `bool` arrives as '1' or '0'", "compare it with `'1'`".to_owned()));
    }
    let is_text_and_number = value.kinds == Kinds::STRING && other.kinds == Kinds::NUMBER;
    let only_by_default = is_number_only_by_default(cx, id)
        && other.kinds.difference(Kinds::NIL) == Kinds::NUMBER
        && !is_a_default(cx, other_id);
    if value.kinds.is_empty()
        || other.kinds.is_empty()
        || (value.kinds.intersects(other.kinds) && !only_by_default)
        || is_accidental(other)
        || (value.depends.contains(Depends::UNSURE) && !is_text_and_number)
    {
        return None;
    }
    // `x == 1 or x == '1'`, and `x == nil or x == false`, cover the real case too.
    let is_covered = |kinds: Kinds, by_truth: bool| {
        tests.iter().any(|&(_, test)| match test {
            ValueTest::Equals(_, with) => cx.value(with).kinds.intersects(kinds & value.kinds),
            ValueTest::Truth | ValueTest::Default => by_truth,
            ValueTest::Order => false,
        })
    };
    let (label, help) = match (value.kinds, other.kinds) {
        _ if only_by_default && !is_covered(Kinds::STRING, false) => {
            ("it is a string whenever the value exists", "write `tonumber(value) or default`")
        }
        (kinds, Kinds::NIL) if kinds.contains(Kinds::FALSE) && !is_covered(Kinds::FALSE, true) => {
            ("a missing value is `false` in a script, not nil", "test it with `if not value`")
        }
        (_, Kinds::NIL)
            if matches!(declared, Some(Shape::Option(_))) && !is_covered(Kinds::STRING, false) =>
        {
            (
                "`None` arrives as '', not nil",
                "compare it with `''`, or leave `None` out with `ARGV[n?]` or `#[omit]`",
            )
        }
        (_, kinds)
            if kinds.only(Kinds::FALSY)
                && !matches!(declared, Some(Shape::Bool))
                && value.kinds != Kinds::NUMBER =>
        {
            return None;
        }
        (_, Kinds::NIL) => return None,
        _ if is_covered(Kinds::TRUTHY, false) => return None,
        (kinds, _) if kinds.contains(Kinds::TABLE) && other.kinds.contains(Kinds::STRING) => (
            "the reply is a table, such as `{ok = 'OK'}`",
            "compare its field, `reply.ok`, or test the reply for truth",
        ),
        (_, kinds) if kinds.only(Kinds::BOOLEAN) => (
            "it is never a boolean",
            "compare a reply with `1` or `0`, and an argument with `'1'` or `'0'`",
        ),
        (kinds, _) if (kinds | other.kinds).contains(Kinds::SCALAR) => {
            ("a string never equals a number", "convert the string with `tonumber`")
        }
        _ => return None,
    };
    // Both sides may be entries or replies, and one warning is enough.
    let is_second = other_id < id && is_surprising(other) && !value.kinds.contains(Kinds::TABLE);
    (!is_second).then(|| (title, label, help.to_owned()))
}
