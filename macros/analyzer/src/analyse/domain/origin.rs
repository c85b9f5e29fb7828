//! Which thing a value is.

use super::{Domain, Id, agreed};
use crate::contract::TableName;
use crate::parse::ast::{ExprId, FunctionId, VarId};
use crate::server::replies::ReplyShape;
use crate::server::sandbox::Builtin;

/// Which thing a value is, or where it came from. It says nothing of the paths on which the value is nil or a boolean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// It is always nil or a boolean.
    Bare,
    /// `KEYS` or `ARGV` itself.
    Entries(TableName),
    /// `KEYS[n]` or `ARGV[n]`.
    Entry(TableName, usize),
    Builtin(&'static Builtin),
    /// The nil from a member that does not exist, such as `math.round`: the library, and the member's name.
    Missing(&'static Builtin, ExprId),
    /// One of the script's functions, all of whose calls the analysis can follow.
    Function(FunctionId),
    /// The module table that this variable declares.
    Module(VarId),
    /// The iterator of `ipairs` or `pairs`.
    Iterator,
    /// A constructor's table. If this is proven, the table has not changed since.
    Table(ExprId, Depth),
    /// A command's reply, or a part of it. The number is the index of its key, if that is in `KEYS`.
    Reply(Option<usize>, &'static ReplyShape),
    /// A document from `cjson.decode`.
    Decoded,
    /// `#t` for the table with this identity, give or take a constant.
    LengthOf(Id),
    /// The counter of a loop over that table.
    CounterOf(Id),
    Unknown,
}

/// How much of a constructor is known to be unchanged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Depth {
    All,
    /// The tables inside it may have changed.
    TopLevel,
}

impl Domain for Origin {
    fn join(&self, other: &Self) -> Self {
        match (*self, *other) {
            (Self::Missing(..), Self::Bare) | (Self::Bare, Self::Missing(..)) => Self::Unknown,
            (Self::Bare, origin) | (origin, Self::Bare) => origin,
            _ => agreed(*self, other, Self::Unknown),
        }
    }
}

impl Origin {
    /// The origin to use when it is only a guess. One that decides which code runs, such as a function, must be
    /// proven, and so becomes `Unknown`.
    pub(crate) fn guessed(self) -> Self {
        match self {
            Self::Table(..)
            | Self::Reply(..)
            | Self::Decoded
            | Self::LengthOf(_)
            | Self::CounterOf(_) => self,
            _ => Self::Unknown,
        }
    }
}
