//! What a parameter's type says about the text that a script receives.

use syn::Type;

use super::types::{Shape, bare, first_argument};
use crate::server::time::{TimeKind, TimeMeasure, Unit};

/// One key or argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sent {
    pub(crate) content: Content,
    /// It is an `Option`.
    pub(crate) is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Content {
    Unknown,
    Integer {
        least: i128,
        greatest: i128,
        may_be_zero: bool,
    },
    Float,
    /// `Seconds` or `Millis`
    Time(TimeMeasure),
    Text,
}

impl Sent {
    pub(crate) const UNKNOWN: Self = Self { content: Content::Unknown, is_optional: false };

    /// The values that a `ty` sends: one, or one for each field of a tuple.
    pub(super) fn all_of(ty: &Type) -> Vec<Self> {
        match bare(ty) {
            Type::Tuple(tuple) => tuple.elems.iter().map(Self::of).collect(),
            ty => vec![Self::of(ty)],
        }
    }

    fn of(ty: &Type) -> Self {
        let (name, argument) = name_and_argument(bare(ty)).unwrap_or_default();
        let content = match (name.as_str(), argument) {
            ("Option", Some(inner)) => return Self { is_optional: true, ..Self::of(inner) },
            ("Text", Some(inner)) => Self::of(inner).content,
            ("Seconds" | "Millis", _) => {
                let unit = if name == "Seconds" { Unit::Seconds } else { Unit::Millis };
                let kind = argument.and_then(name_and_argument).map(|(name, _)| name);
                let is_instant = kind.is_some_and(|name| name == "SystemTime");
                let kind = if is_instant { TimeKind::Instant } else { TimeKind::Duration };
                Content::Time(TimeMeasure::new(unit, kind))
            }
            ("NonZero", Some(inner)) => Content::of(&Shape::of(inner), false),
            _ => match name.strip_prefix("NonZero") {
                Some(integer) => {
                    let integer = syn::parse_str(&integer.to_lowercase());
                    integer.map_or(Content::Unknown, |ty| Content::of(&Shape::of(&ty), false))
                }
                None => Content::of(&Shape::of(ty), true),
            },
        };
        Self { content, is_optional: false }
    }
}

impl Content {
    fn of(shape: &Shape, may_be_zero: bool) -> Self {
        match *shape {
            Shape::Integer(least, greatest) => Self::Integer { least, greatest, may_be_zero },
            Shape::Float => Self::Float,
            Shape::Text => Self::Text,
            _ => Self::Unknown,
        }
    }
}

/// The `Millis` and the `T` of `path::Millis<T>`.
fn name_and_argument(ty: &Type) -> Option<(String, Option<&Type>)> {
    let Type::Path(path) = bare(ty) else { return None };
    let last = path.path.segments.last()?;
    Some((last.ident.to_string(), first_argument(last)))
}
