//! What the analysis knows about one Lua value.

mod history;
mod list;

pub(crate) use history::{Depends, Numeric, Sources};
pub(crate) use list::Values;

use super::likely::Estimate;
use crate::contract::TableName;
use crate::kinds::Kinds;
use crate::parse::ast::{ExprId, FunctionId};
use crate::server::replies::ReplyShape;
use crate::server::sandbox::Builtin;

/// What a value is whenever it is a number or a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Constant<'a> {
    Unknown,
    Number(f64),
    Text(&'a [u8]),
    /// A string that starts so.
    Prefix(&'a [u8]),
}

/// What a value is whenever it is not nil or a boolean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    Unknown,
    /// `KEYS` or `ARGV` itself.
    Entries(TableName),
    /// `KEYS[n]` or `ARGV[n]`.
    Entry(TableName, usize),
    Builtin(&'static Builtin),
    /// The member, named by this expression, that a library lacks.
    Missing(&'static Builtin, ExprId),
    /// A function whose every call is in sight.
    Function(FunctionId),
    /// A constructor's table, unchanged since.
    Table(ExprId, Depth),
    /// A command's reply, or a part of it.
    Reply(AboutKey, &'static ReplyShape),
    /// The iterator of `ipairs` or `pairs`.
    Iterator,
}

/// How much of a constructor is known to be unchanged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Depth {
    All,
    /// The tables inside it may have changed.
    TopLevel,
}

/// The key that a reply is about: an index into `KEYS`, or `None` for any other key.
pub(crate) type AboutKey = Option<usize>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Value<'a> {
    pub(crate) kinds: Kinds,
    pub(crate) constant: Constant<'a>,
    pub(crate) origin: Origin,
    pub(crate) sources: Sources,
    pub(crate) numeric: Numeric,
    pub(crate) depends: Depends,
    /// It is false or nil when a key is missing, and nothing has ruled that out.
    pub(crate) may_be_absent: bool,
    /// It may be an error reply whose code clients act on.
    pub(crate) may_be_reserved: bool,
    pub(crate) estimate: Estimate,
}

impl<'a> Value<'a> {
    /// The value of what never runs.
    pub(crate) const NONE: Self = Self::of(Kinds::empty());
    pub(crate) const NIL: Self = Self::of(Kinds::NIL);
    pub(crate) const UNKNOWN: Self = Self::of(Kinds::all()).coming_from(Sources::ELSEWHERE);

    pub(crate) const fn of(kinds: Kinds) -> Self {
        Self {
            kinds,
            constant: Constant::Unknown,
            origin: Origin::Unknown,
            sources: Sources::empty(),
            numeric: Numeric::empty(),
            depends: Depends::empty(),
            may_be_absent: false,
            may_be_reserved: false,
            estimate: Estimate::UNKNOWN,
        }
    }

    pub(crate) fn number(number: f64) -> Self {
        let is_fraction = number.is_finite() && number.fract() != 0.0;
        let numeric = if is_fraction { Numeric::FRACTION } else { Numeric::empty() };
        let constant = if number.is_nan() { Constant::Unknown } else { Constant::Number(number) };
        Self { constant, numeric, ..Self::of(Kinds::NUMBER) }
    }

    pub(crate) fn text(text: &'a [u8]) -> Self {
        Self {
            constant: Constant::Text(text),
            sources: Sources::LITERAL,
            ..Self::of(Kinds::STRING)
        }
    }

    /// `None` is either.
    pub(crate) fn boolean(truth: Option<bool>) -> Self {
        Self::of(
            truth.map_or(Kinds::BOOLEAN, |truth| if truth { Kinds::TRUE } else { Kinds::FALSE }),
        )
    }

    pub(crate) const fn coming_from(mut self, sources: Sources) -> Self {
        self.sources = self.sources.union(sources);
        self
    }

    pub(crate) fn made(mut self, numeric: Numeric) -> Self {
        self.numeric = self.numeric.union(numeric);
        self
    }

    pub(crate) fn depending(mut self, depends: Depends) -> Self {
        self.depends = self.depends.union(depends);
        self
    }

    /// The number that it always is.
    pub(crate) fn as_number(&self) -> Option<f64> {
        match self.constant {
            Constant::Number(number) if self.kinds == Kinds::NUMBER => Some(number),
            _ => None,
        }
    }

    /// The count or index that it always is.
    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "checked first")]
    pub(crate) fn as_count(&self) -> Option<usize> {
        self.as_number()
            .filter(|number| number.fract() == 0.0 && *number >= 0.0)
            .map(|number| number as usize)
    }

    /// The string that it always is.
    pub(crate) fn as_text(&self) -> Option<&'a [u8]> {
        match self.constant {
            Constant::Text(text) if self.kinds == Kinds::STRING => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is_builtin(&self, path: &str) -> bool {
        matches!(self.origin, Origin::Builtin(builtin) if builtin.path == path)
    }

    /// A value that is either of the two.
    pub(crate) fn join(self, other: Self) -> Self {
        let says_nothing = |value: &Self| {
            Kinds::BARE.contains(value.kinds) && !matches!(value.origin, Origin::Missing(..))
        };
        let (constant, origin) = if says_nothing(&self)
            && (self.kinds.is_empty() || !matches!(other.origin, Origin::Missing(..)))
        {
            (other.constant, other.origin)
        } else if says_nothing(&other)
            && (other.kinds.is_empty() || !matches!(self.origin, Origin::Missing(..)))
        {
            (self.constant, self.origin)
        } else {
            (
                if self.constant == other.constant { self.constant } else { Constant::Unknown },
                if self.origin == other.origin { self.origin } else { Origin::Unknown },
            )
        };
        Self {
            kinds: self.kinds.union(other.kinds),
            constant,
            origin,
            sources: self.sources.union(other.sources),
            numeric: self.numeric.union(other.numeric),
            depends: self.depends.union(other.depends),
            may_be_absent: self.may_be_absent || other.may_be_absent,
            may_be_reserved: self.may_be_reserved || other.may_be_reserved,
            estimate: match (Kinds::BARE.contains(self.kinds), Kinds::BARE.contains(other.kinds)) {
                _ if self.kinds.is_empty() => other.estimate,
                _ if other.kinds.is_empty() => self.estimate,
                (true, false) => other.estimate.or_bare(&self.estimate),
                (false, true) => self.estimate.or_bare(&other.estimate),
                _ => self.estimate.join(&other.estimate),
            },
        }
    }

    /// Whether the two are alike in all but their estimates.
    pub(crate) fn proves_the_same(&self, other: &Self) -> bool {
        let proof = |value: &Self| {
            let Self {
                kinds,
                constant,
                origin,
                sources,
                numeric,
                depends,
                may_be_absent,
                may_be_reserved,
                estimate: _,
            } = *value;
            (kinds, constant, origin, sources, numeric, depends, may_be_absent, may_be_reserved)
        };
        proof(self) == proof(other)
    }

    /// The value when it has one of `kinds`.
    pub(crate) fn narrow(mut self, kinds: Kinds) -> Self {
        self.estimate.gap = self.estimate.gap.filter(|gap| gap.kinds.intersects(kinds));
        let kinds = self.kinds.intersection(kinds);
        if kinds == self.kinds {
            self
        } else if kinds.is_empty() {
            Self::NONE
        } else if Kinds::BARE.contains(kinds) {
            let Self { depends, may_be_absent, estimate, .. } = self;
            Self { depends, may_be_absent, estimate, ..Self::of(kinds) }
        } else if kinds.intersects(Kinds::FALSY) {
            Self { kinds, ..self }
        } else {
            Self { kinds, may_be_absent: false, ..self }
        }
    }
}
