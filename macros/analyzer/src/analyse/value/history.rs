//! How a value came about. Each set holds what is true on some path, and adds up where paths meet.

use crate::contract::TableName;

bitflags::bitflags! {
    /// Where a string may have come from.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(crate) struct Sources: u8 {
        const KEYS = 1;
        const ARGV = 1 << 1;
        const LITERAL = 1 << 2;
        const CONCAT = 1 << 3;
        const REPLY = 1 << 4;
        const ELSEWHERE = 1 << 5;
    }

    /// How a number may have been made.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(crate) struct Numeric: u8 {
        /// By a division, or from a float.
        const FRACTION = 1;
        /// By `SCAN`.
        const CURSOR = 1 << 1;
        /// By `tonumber`.
        const CONVERTED = 1 << 2;
        /// As the number in `text or 0`.
        const DEFAULTED = 1 << 3;
    }

    /// What may decide the value, and so weakens a proof. It passes on to all that is computed from it.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(crate) struct Depends: u8 {
        /// What the server supports.
        const SERVER = 1;
        /// Inside a function: the call.
        const CALL = 1 << 1;
        /// The call, and this call may not get here with it.
        const UNSURE = 1 << 2;
        /// Text from the caller or from stored data, which may hold a line break.
        const FOREIGN = 1 << 3;
    }
}

impl Sources {
    pub(crate) fn of_table(table: TableName) -> Self {
        match table {
            TableName::Keys => Self::KEYS,
            TableName::Argv => Self::ARGV,
        }
    }
}

impl Depends {
    /// What stops mattering when the function returns.
    pub(crate) const OF_CALL: Self = Self::CALL.union(Self::UNSURE);

    pub(crate) fn server_if(is_probe: bool) -> Self {
        if is_probe { Self::SERVER } else { Self::empty() }
    }
}
