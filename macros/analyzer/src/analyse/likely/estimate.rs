//! What one value probably is.

use super::{Id, Inputs, Number, Risks, TableId};
use crate::contract::TableName;
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;
use crate::server::meanings::ItemOrder;
use crate::server::time::TimeMeasure;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub(crate) id: Id,
    pub(crate) inputs: Inputs,
    /// The number that it is or spells. For a table, its length.
    pub(crate) number: Number,
    pub(crate) time: TimeMeasure,
    pub(crate) gap: Option<Gap>,
    pub(crate) role: Role,
    pub(crate) table: Option<TableId>,
    /// The key that is there if this reply is, or whose size it is.
    pub(crate) key: Id,
}

/// A value may be missing, and nothing has ruled that out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub(crate) why: Absence,
    /// What the value is then: nil, `false`, or the empty string.
    pub(crate) kinds: Kinds,
    pub(crate) at: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Absence {
    /// The key, field or member does not exist.
    Reply,
    /// An item of a reply that is empty.
    Item,
    /// The item after a table's last.
    PastTheEnd,
    /// The caller left out an entry of this table.
    Entry(TableName),
    /// The caller passed `None`.
    None,
    /// A call of a helper left out this parameter.
    Parameter,
}

/// What the script has a value for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Unknown,
    /// An entry that is declared as text.
    Text,
    /// Its name says that every digit counts.
    Identifier,
    /// Its name says that it is a score.
    Ranking,
    /// Of a reply in which members and scores take turns.
    Member,
    Score,
    /// Each item of such a reply, or of `HGETALL`, in turn.
    EitherOfPair(ItemOrder),
    Cursor,
    /// `value or 0`, which has the identity of `value`.
    Defaulted,
    /// A reply, or an item of one, that is never nil.
    FalseIfMissing,
    /// The second item of `TIME`, which has one to six digits.
    Microseconds,
    /// Times 1000, so probably milliseconds.
    Thousandfold,
    /// `#table`, or that give or take.
    Length(Option<TableId>),
    /// Of a loop, over this table if that is known.
    Counter(Option<TableId>),
    /// The outcome of this condition.
    Test(ExprId),
    /// What this `redis.error_reply` or `{err = …}` built.
    Error(ExprId),
    /// What this `redis.pcall` returned.
    Attempt(ExprId),
}

impl Absence {
    /// A test of anything with these inputs may have ruled it out.
    pub(super) fn evidence(self, inputs: Inputs) -> Inputs {
        match self {
            Self::Reply | Self::Item => inputs.of_replies(),
            Self::Entry(table) => Inputs::length(table),
            Self::PastTheEnd => Inputs::OTHER,
            Self::None | Self::Parameter => inputs,
        }
    }
}

impl Estimate {
    pub(crate) const UNKNOWN: Self = Self {
        id: Id::NONE,
        inputs: Inputs::NONE,
        number: Number::ANY,
        time: TimeMeasure::UNKNOWN,
        gap: None,
        role: Role::Unknown,
        table: None,
        key: Id::NONE,
    };

    pub(super) fn number(number: f64, at: ExprId) -> Self {
        let id = Id::NUMBER.with(number.to_bits());
        Self { id, number: Number::exactly(number, at), ..Self::UNKNOWN }
    }

    pub(super) fn text(text: &[u8]) -> Self {
        let (mut id, mut rest) = (Id::TEXT, text);
        while let [byte, tail @ ..] = rest {
            (id, rest) = (id.with(u64::from(*byte) << 1), tail);
        }
        let number = match text {
            [b'0'..=b'9' | b'-' | b'+', ..] => Number::spelled(text),
            _ => Number::ANY,
        };
        Self { id, number, ..Self::UNKNOWN }
    }

    /// The tests that are followed exactly have this identity. For a reply, those of its siblings are too.
    pub(super) fn tested_as(&self) -> Id {
        let is_reply = self.gap.is_some_and(|gap| gap.why == Absence::Reply);
        if is_reply && self.key != Id::NONE { self.key } else { self.id }
    }

    pub(crate) fn has(&self, risks: Risks) -> bool {
        self.number.has(risks)
    }

    pub(crate) fn or_missing(self, why: Absence, kinds: Kinds, at: ExprId) -> Self {
        Self { gap: Some(Gap { why, kinds, at }), ..self }
    }

    /// A value that is this, or else nil or a boolean.
    pub(crate) fn or_bare(&self, bare: &Self) -> Self {
        // What a later test shows of this value may not be what brought it here.
        let id = if self.table.is_some() || self.id == bare.id {
            self.id
        } else {
            self.id.and(1, self.id)
        };
        let role = if self.role == Role::FalseIfMissing && self.id != bare.id {
            Role::Unknown
        } else {
            self.role
        };
        Self { id, role, gap: self.gap.or(bare.gap), ..*self }
    }

    /// A value that is either of the two.
    pub(crate) fn join(&self, other: &Self) -> Self {
        let is_same = self.id == other.id;
        Self {
            id: if is_same { self.id } else { self.id.and(0, other.id) },
            inputs: self.inputs.and(other.inputs),
            number: self.number.join(&other.number),
            time: self.time.join(other.time),
            gap: self.gap.or(other.gap),
            role: match (self.role, other.role) {
                (error @ Role::Error(_), _) | (_, error @ Role::Error(_)) => error,
                // A default changes no value's purpose.
                (role, Role::Unknown)
                    if other.inputs == Inputs::NONE && role.outlives_a_default() =>
                {
                    role
                }
                (role, other) if role == other => role,
                _ => Role::Unknown,
            },
            table: if self.table == other.table { self.table } else { None },
            key: if is_same { self.key } else { Id::NONE },
        }
    }
}

impl Role {
    fn outlives_a_default(self) -> bool {
        matches!(self, Self::Identifier | Self::Member | Self::Score | Self::Thousandfold)
    }
}
