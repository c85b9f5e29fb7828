//! What the sandbox's functions make of estimates.

use super::{Estimate, Gap, Id, Inputs, Number, Risks, Role, TableLayout, Unpacked};
use crate::analyse::flow::function;
use crate::analyse::{Analyser, Value, Values};
use crate::kinds::Kinds;
use crate::parse::ast::{Arithmetic, ExprId};

impl<'a> Analyser<'a> {
    /// The first result of the call at `at`, where the function decides it.
    pub(crate) fn estimate_builtin(
        &mut self,
        at: ExprId,
        path: &str,
        args: &Values<'a>,
    ) -> Option<Estimate> {
        let first = args.get(0).estimate;
        let inputs =
            args.fixed.iter().fold(Inputs::NONE, |all, (arg, _)| all.and(arg.estimate.inputs));
        let other = self.likely.unknown(inputs);
        if let Some(name) = path.strip_prefix("math.") {
            return Some(self.math(at, name, args, other));
        }
        Some(match path {
            "tonumber" => {
                let gap = first.gap.map(|gap| Gap { kinds: Kinds::NIL, ..gap });
                let role = if matches!(first.role, Role::Text | Role::FalseIfMissing) {
                    Role::Unknown
                } else {
                    first.role
                };
                Estimate { gap, role, table: None, ..first }
            }
            "tostring" => Estimate { gap: None, table: None, key: Id::NONE, ..first },
            "table.getn" => first.length(),
            "string.format" => formatted(args, other),
            "next" => {
                if let Some(table) = first.table {
                    self.facts[table].is_peeked = true;
                }
                other
            }
            "table.insert" => {
                let &(item, from) = args.fixed.get(1..)?.last()?;
                self.append(&first, item.estimate, from);
                if args.fixed.len() > 2 {
                    self.facts[first.table?].in_place = 0;
                }
                other
            }
            "table.remove" | "table.sort" => {
                self.disturb(
                    &first,
                    if path == "table.sort" { Risks::all() } else { Risks::UNBOUNDED },
                );
                other
            }
            // A helper that loads a record is a sign that the project itself decides what is in it.
            "cjson.decode"
                if inputs.has_reply() && matches!(self.frame.role, function::ResultUse::Helper) =>
            {
                other
            }
            "cjson.decode" => self.new_table(other, TableLayout::Decoded, Number::NATURAL, at),
            "redis.error_reply" | "redis.status_reply" => {
                Estimate { role: Role::Error(at), ..other }
            }
            "redis.call" | "redis.pcall" | "pcall" | "xpcall" | "assert" | "ipairs" | "pairs"
            | "unpack" | "select" => return None,
            _ => other,
        })
    }

    /// What `unpack` spreads, unless its arguments make it a slice.
    pub(crate) fn estimate_unpack(&mut self, at: ExprId, args: &Values<'a>) -> Option<Unpacked> {
        let [list, from, to] = [0, 1, 2].map(|index| args.get(index));
        let mut list = list.estimate;
        let from = if from.kinds == Kinds::NIL { 1.0 } else { from.estimate.number.constant()? };
        if to.kinds != Kinds::NIL && to.estimate.id != list.id {
            return None;
        }
        if from > 1.0 {
            list.number.risks.remove(Risks::EMPTY);
        }
        Some(self.unpack(&list, from, at))
    }

    fn math(&mut self, at: ExprId, name: &str, args: &Values<'a>, other: Estimate) -> Estimate {
        let (first, second) = (args.get(0).estimate, args.get(1).estimate);
        let Number { low, high, .. } = first.number;
        let id = first.id.and(0, Estimate::text(name.as_bytes()).id);
        let role = if first.role == Role::Thousandfold { first.role } else { Role::Unknown };
        let like_first = Estimate { id, time: first.time, role, ..other };
        match name {
            "floor" => {
                let mut number = first
                    .number
                    .without(Risks::FRACTION | Risks::SMALL)
                    .within(low.floor(), high.floor());
                if first.has(Risks::FRACTION) && first.has(Risks::SMALL) && !first.time.is_instant()
                {
                    number = number.risking(Risks::ZERO_ROUNDED, at);
                }
                Estimate { number, ..like_first }
            }
            "ceil" => {
                let number = first
                    .number
                    .without(Risks::FRACTION | Risks::SMALL)
                    .within(low.ceil(), high.ceil());
                Estimate { number, ..like_first }
            }
            "abs" => Estimate {
                number: first
                    .number
                    .within(low.max(0.0), high.max(-low))
                    .without(Risks::DIFFERENCE),
                ..like_first
            },
            "max" | "min" => {
                let all = args.fixed.iter().map(|(arg, _)| arg);
                let pick = |one: Estimate, other: &Value<'_>| {
                    extreme(name == "max", &one, &other.estimate, at)
                };
                let picked = all.skip(1).fold(first, pick);
                Estimate { number: picked.number, time: picked.time, ..other }
            }
            "pow" => self.compute(at, Arithmetic::Power, &first, &second),
            "fmod" | "mod" => self.compute(at, Arithmetic::Modulo, &first, &second),
            "random" => {
                let number = match args.fixed.len() {
                    0 => Number::between(0.0, 1.0).risking(Risks::FRACTION | Risks::SMALL, at),
                    1 => Number::between(1.0, high.max(1.0)),
                    _ if low == 0.0 && high == 0.0 => {
                        Number::NATURAL.risking(Risks::ZERO_FIRST, at)
                    }
                    _ => Number::between(low, second.number.high.max(low)),
                };
                Estimate { number, inputs: other.inputs.and(Inputs::OTHER), ..other }
            }
            "sqrt" | "exp" | "log" | "log10" => {
                Estimate { number: Number::ANY.risking(Risks::FRACTION, at), ..other }
            }
            _ => other,
        }
    }
}

/// `math.max` or `math.min` of two.
fn extreme(is_max: bool, one: &Estimate, other: &Estimate, at: ExprId) -> Estimate {
    let (a, b, either) = (one.number, other.number, one.join(other));
    let number = if is_max {
        // The other one is a minimum, even where its value is unknown.
        let floor = a.constant().or(b.constant());
        let number = if floor.is_some() {
            either.number
        } else {
            either.number.keeping(Risks::FRACTION | Risks::INFINITE)
        };
        let number = number.within(a.low.max(b.low), a.high.max(b.high)).without(Risks::DIFFERENCE);
        if floor == Some(0.0) { number.risking(Risks::ZERO_CLAMPED, at) } else { number }
    } else {
        let number = either.number.without(Risks::INFINITE | Risks::WIDE | Risks::UNBOUNDED);
        number.within(a.low.min(b.low), a.high.min(b.high))
    };
    Estimate { number, ..either }
}

/// A format that is one number alone keeps what is known of that number.
fn formatted(args: &Values<'_>, other: Estimate) -> Estimate {
    let value = args.get(1).estimate;
    let number = match args.get(0).as_text() {
        Some(b"%d" | b"%i" | b"%.0f" | b"%.f") => value.number.without(Risks::FRACTION),
        Some([b'%', b'f'] | [b'%', b'.', b'1'..=b'9', b'f']) => {
            value.number.risking(Risks::FRACTION, None)
        }
        _ => return other,
    };
    Estimate { number, time: value.time, ..other }
}
