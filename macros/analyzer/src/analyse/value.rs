//! What the analysis knows about one Lua value.

use crate::contract::TableName;
use crate::parse::ast::{ExprId, FunctionId};
use crate::server::replies::ReplyShape;
use crate::server::sandbox::Builtin;

bitflags::bitflags! {
    /// The kinds that a value can have.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(crate) struct Kinds: u8 {
        const NIL = 1;
        const FALSE = 1 << 1;
        const TRUE = 1 << 2;
        const NUMBER = 1 << 3;
        const STRING = 1 << 4;
        const TABLE = 1 << 5;
        const FUNCTION = 1 << 6;
        const USERDATA = 1 << 7;
    }

    /// Things that may be true of a value. They add up where paths meet.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(crate) struct Marks: u16 {
        const FROM_KEYS = 1;
        const FROM_ARGV = 1 << 1;
        const FROM_LITERAL = 1 << 2;
        const FROM_CONCAT = 1 << 3;
        const FROM_REPLY = 1 << 4;
        const FROM_ELSEWHERE = 1 << 5;
        /// It depends on what the server supports.
        const PROBE = 1 << 6;
        /// It is false or nil when a key is missing, and nothing has ruled that out.
        const ABSENT = 1 << 7;
        const FRACTION = 1 << 8;
        /// A cursor that `SCAN` returned.
        const CURSOR = 1 << 9;
        /// It came out of `tonumber`.
        const CONVERTED = 1 << 10;
        /// An error reply whose code clients act on.
        const RESERVED = 1 << 11;
        /// A string, or the number in `text or 0`.
        const DEFAULTED = 1 << 12;
        /// Inside a function: it depends on the call.
        const PASSED = 1 << 13;
        /// It depends on the call, and this call may not get here with it.
        const UNSURE = 1 << 14;
    }
}

impl Kinds {
    pub(crate) const BOOLEAN: Self = Self::TRUE.union(Self::FALSE);
    pub(crate) const FALSY: Self = Self::NIL.union(Self::FALSE);
    pub(crate) const TRUTHY: Self = Self::FALSY.complement();
    /// What arithmetic, `..` and commands accept.
    pub(crate) const SCALAR: Self = Self::NUMBER.union(Self::STRING);
    /// Kinds that say all there is to say about a value.
    pub(crate) const BARE: Self = Self::NIL.union(Self::BOOLEAN);

    const TYPES: [(&str, Self); 7] = [
        ("string", Self::STRING),
        ("number", Self::NUMBER),
        ("table", Self::TABLE),
        ("function", Self::FUNCTION),
        ("userdata", Self::USERDATA),
        ("boolean", Self::BOOLEAN),
        ("nil", Self::NIL),
    ];

    /// The kinds for which `type(v)` is `name`. A thread counts as userdata.
    pub(crate) fn of_type(name: &[u8]) -> Self {
        Self::TYPES
            .iter()
            .find(|(known, _)| known.as_bytes() == name)
            .map_or(Self::USERDATA, |&(_, kinds)| kinds)
    }

    /// What `type(v)` is, if it is the same for all the kinds.
    pub(super) fn type_name(self) -> Option<&'static str> {
        let found =
            Self::TYPES.iter().find(|&&(_, kinds)| self.only(kinds) && kinds != Self::USERDATA);
        found.map(|&(name, _)| name)
    }

    /// Whether there is a kind, and every one is among `kinds`.
    pub(crate) fn only(self, kinds: Self) -> bool {
        !self.is_empty() && kinds.contains(self)
    }

    /// `a string or false`
    pub(crate) fn describe(self) -> String {
        let word = |&(name, kinds): &(&str, Self)| match self & kinds {
            Self::NIL => Some("nil".to_owned()),
            Self::FALSE => Some("false".to_owned()),
            some => (!some.is_empty()).then(|| format!("a {name}")),
        };
        Self::TYPES.iter().filter_map(word).collect::<Vec<_>>().join(" or ")
    }
}

impl Marks {
    pub(crate) const SOURCES: Self = Self::from_bits_retain(Self::PROBE.bits() - 1);
    pub(super) const OF_CALL: Self = Self::PASSED.union(Self::UNSURE);
    const INHERITED: Self = Self::PROBE.union(Self::OF_CALL);

    pub(crate) fn of_table(table: TableName) -> Self {
        match table {
            TableName::Keys => Self::FROM_KEYS,
            TableName::Argv => Self::FROM_ARGV,
        }
    }
}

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
    Reply(Subject, &'static ReplyShape),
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
pub(crate) type Subject = Option<usize>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Value<'a> {
    pub(crate) kinds: Kinds,
    pub(crate) marks: Marks,
    pub(crate) constant: Constant<'a>,
    pub(crate) origin: Origin,
}

impl<'a> Value<'a> {
    /// The value of what never runs.
    pub(crate) const NONE: Self = Self::of(Kinds::empty());
    pub(crate) const NIL: Self = Self::of(Kinds::NIL);
    pub(crate) const UNKNOWN: Self =
        Self { marks: Marks::FROM_ELSEWHERE, ..Self::of(Kinds::all()) };

    pub(crate) const fn of(kinds: Kinds) -> Self {
        Self { kinds, marks: Marks::empty(), constant: Constant::Unknown, origin: Origin::Unknown }
    }

    pub(crate) fn number(number: f64) -> Self {
        let marks = if number.is_finite() && number.fract() != 0.0 {
            Marks::FRACTION
        } else {
            Marks::empty()
        };
        let constant = if number.is_nan() { Constant::Unknown } else { Constant::Number(number) };
        Self { kinds: Kinds::NUMBER, marks, constant, origin: Origin::Unknown }
    }

    pub(crate) fn text(text: &'a [u8]) -> Self {
        Self {
            kinds: Kinds::STRING,
            marks: Marks::FROM_LITERAL,
            constant: Constant::Text(text),
            origin: Origin::Unknown,
        }
    }

    /// `None` is either.
    pub(crate) fn boolean(truth: Option<bool>) -> Self {
        Self::of(
            truth.map_or(Kinds::BOOLEAN, |truth| if truth { Kinds::TRUE } else { Kinds::FALSE }),
        )
    }

    pub(crate) fn marked(self, marks: Marks) -> Self {
        Self { marks: self.marks.union(marks), ..self }
    }

    /// The marks that pass on to whatever is computed from it.
    pub(crate) fn inherited(&self) -> Marks {
        self.marks.intersection(Marks::INHERITED)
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
        let (kinds, marks) = (self.kinds.union(other.kinds), self.marks.union(other.marks));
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
        Self { kinds, marks, constant, origin }
    }

    /// The value when it has one of `kinds`.
    pub(crate) fn narrow(self, kinds: Kinds) -> Self {
        let kinds = self.kinds.intersection(kinds);
        if kinds == self.kinds {
            self
        } else if kinds.is_empty() {
            Self::NONE
        } else if Kinds::BARE.contains(kinds) {
            Self::of(kinds).marked(self.marks.intersection(Marks::INHERITED.union(Marks::ABSENT)))
        } else if kinds.intersects(Kinds::FALSY) {
            Self { kinds, ..self }
        } else {
            Self { kinds, marks: self.marks.difference(Marks::ABSENT), ..self }
        }
    }
}

/// A list of values, as a call takes or returns.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values<'a> {
    /// Each with the expression that gave it.
    pub(crate) fixed: Vec<(Value<'a>, ExprId)>,
    /// Any number of these follow.
    pub(crate) rest: Option<(Value<'a>, ExprId)>,
}

impl<'a> Values<'a> {
    pub(crate) fn one(value: Value<'a>, from: ExprId) -> Self {
        Self { fixed: vec![(value, from)], rest: None }
    }

    pub(crate) fn any_number_of(value: Value<'a>, from: ExprId) -> Self {
        Self { fixed: Vec::new(), rest: Some((value, from)) }
    }

    /// What a variable at `index` would receive.
    pub(crate) fn get(&self, index: usize) -> Value<'a> {
        match (self.fixed.get(index), self.rest) {
            (Some(&(value, _)), _) => value,
            (None, Some((value, _))) => value.join(Value::NIL),
            (None, None) => Value::NIL,
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Value<'a>> {
        self.fixed.iter().chain(&self.rest).map(|&(value, _)| value)
    }

    pub(crate) fn skip(mut self, count: usize) -> Self {
        self.fixed.drain(..count.min(self.fixed.len()));
        self
    }

    pub(crate) fn map(mut self, mut change: impl FnMut(Value<'a>) -> Value<'a>) -> Self {
        for (value, _) in self.fixed.iter_mut().chain(&mut self.rest) {
            *value = change(*value);
        }
        self
    }

    /// A list that is either of the two. Beyond the shorter one, even the length is unknown.
    pub(crate) fn join(self, other: Self) -> Self {
        let (mut short, long) =
            if self.fixed.len() <= other.fixed.len() { (self, other) } else { (other, self) };
        for (mine, theirs) in short.fixed.iter_mut().zip(&long.fixed) {
            mine.0 = mine.0.join(theirs.0);
        }
        let surplus =
            long.fixed[short.fixed.len()..].iter().chain(&long.rest).chain(&short.rest).copied();
        short.rest = surplus.reduce(|(first, from), (next, _)| (first.join(next), from));
        short
    }
}
