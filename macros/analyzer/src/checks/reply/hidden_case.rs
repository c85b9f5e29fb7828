//! `reply`: a case that an earlier one always takes.

use super::fit::{Fit, Received, Wanted};
use crate::analyse::Habits;
use crate::checks::{Context, Found};
use crate::contract::{DeclaredReply, Hole, Pattern, RustType, Shape};
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let Some(DeclaredReply::Enum(cases)) = &cx.input.contract.reply else { return };
    for (index, case) in cases.iter().enumerate() {
        if let Some(earlier) =
            cases[..index].iter().find(|it| covers(cx, &it.pattern, &case.pattern))
        {
            let title = format!(
                "`{}` is never returned, because `{}` comes first",
                case.name, earlier.name
            );
            found.push(
                Diagnostic::new(Check::Reply, title)
                    .at(case.span, "the first case that fits is taken")
                    .at(earlier.span, "and this fits all that the other does")
                    .help("put the narrower case first")
                    .probable(),
            );
        }
    }
}

/// Whether `earlier` takes every reply that `later` takes.
fn covers(cx: &Context<'_>, earlier: &Pattern, later: &Pattern) -> bool {
    let received = match (earlier, later) {
        (Pattern::Error(_), _) | (_, Pattern::Error(_)) => return false,
        (Pattern::Any | Pattern::Hole(Hole { ty: None, .. }), _) => return true,
        (Pattern::Array(earlier), Pattern::Array(later)) => {
            return earlier.len() == later.len()
                && earlier.iter().zip(later).all(|(one, other)| covers(cx, one, other));
        }
        (
            Pattern::Hole(Hole { ty: Some(one), .. }),
            Pattern::Hole(Hole { ty: Some(other), .. }),
        ) => {
            return match (&one.shape, &other.shape) {
                (Shape::Integer(least, greatest), Shape::Integer(low, high)) => {
                    least <= low && high <= greatest
                }
                _ => one.text == other.text,
            };
        }
        (Pattern::Hole(Hole { ty: Some(ty), .. }), _) if !takes_its_whole_shape(ty) => {
            return false;
        }
        (_, Pattern::False) if cx.facts.has(Habits::RESP3) => return false,
        (_, Pattern::Nil | Pattern::False) => Received::Nil,
        (_, &Pattern::Int(int)) => Received::Int(Some(int)),
        // Whether text spells a number of the hole's type is not worked out.
        (Pattern::Hole(Hole { ty: Some(ty), .. }), Pattern::Text(_)) if ty.shape.is_number() => {
            return false;
        }
        (_, Pattern::Text(text)) => Received::Text(Some(text)),
        _ => return false,
    };
    Fit(cx).sent(&received, Wanted::Pattern(earlier))
}

/// A user's type, or `Json<T>`, may refuse anything.
fn takes_its_whole_shape(ty: &RustType) -> bool {
    *ty.shape.present() != Shape::Unknown
        && !ty.text.contains("Json")
        && !ty.text.contains("MsgPack")
}
