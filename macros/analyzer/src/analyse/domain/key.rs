//! What one run has done to a key so far.

use super::Domain;
use crate::parse::ast::ExprId;
use crate::server::effects::KeyTypes;

/// What has happened to one key so far. Each `ExprId` is a command that ran on some path to here.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct KeyState {
    /// The types that the paths have used it as.
    pub(crate) types: KeyTypes,
    pub(crate) typed_by: Option<ExprId>,
    /// The command that set an expiry which nothing has cleared since.
    pub(crate) expiry: Option<ExprId>,
    /// The command that set an expiry while the key may not have existed.
    pub(crate) early_expiry: Option<ExprId>,
    /// The command that left the key without an expiry, as a plain `SET` does.
    pub(crate) overwrite: Option<ExprId>,
    /// The command that made the key, if it was missing.
    pub(crate) write: Option<ExprId>,
    pub(crate) certain: Certain,
}

bitflags::bitflags! {
    /// What holds on every path to here.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct Certain: u16 {
        /// A command has needed or given it a type.
        const TYPED = 1;
        /// A write has cleared its expiry.
        const OVERWRITTEN = 1 << 1;
        const EXPIRES = 1 << 2;
        const EXISTS = 1 << 3;
        /// A test, and not a write, has shown that it exists.
        const FOUND = 1 << 4;
        /// A test has shown it missing, though the script may have made it since.
        const WAS_MISSING = 1 << 5;
        /// It has been trimmed or measured, so all its items fit `unpack`.
        const SHORT = 1 << 6;
    }
}

impl Domain for KeyState {
    fn join(&self, other: &Self) -> Self {
        Self {
            types: self.types | other.types,
            typed_by: self.typed_by.max(other.typed_by),
            expiry: self.expiry.max(other.expiry),
            early_expiry: self.early_expiry.max(other.early_expiry),
            overwrite: self.overwrite.max(other.overwrite),
            write: self.write.max(other.write),
            certain: self.certain & other.certain,
        }
    }
}

impl KeyState {
    pub(crate) fn is(&self, certain: Certain) -> bool {
        self.certain.contains(certain)
    }
}
