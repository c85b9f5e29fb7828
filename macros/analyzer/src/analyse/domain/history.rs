//! How a value came about. Each flag is true on at least one path.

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

    /// What may have happened to the value.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(crate) struct History: u16 {
        /// It went through `tonumber`.
        const CONVERTED = 1;
        /// It is `text or 0`, and so a string or a number.
        const TEXT_OR_NUMBER = 1 << 1;
        /// It is an error reply whose code clients retry on, such as `MOVED`.
        const RESERVED = 1 << 2;
        /// It is `value or 5`, where the value may be missing.
        const DEFAULTED = 1 << 3;
        /// It is a nil or a boolean that the script made itself, as `local reply` does, and not one from a command.
        const PLACEHOLDER = 1 << 4;
        /// It was built by `redis.error_reply`, `redis.status_reply` or `{err = …}`.
        const BUILT_REPLY = 1 << 5;
        /// `redis.pcall` returned it, so it may be a failure.
        const PROTECTED = 1 << 6;
        /// It has text from the caller or from stored data, which may hold a line break.
        const FOREIGN = 1 << 7;
        /// It is what `cjson.decode` returned, or a part of that.
        const DOCUMENT = 1 << 8;
        /// It is a part of a decoded document, and so may be `cjson.null`.
        const FIELD = 1 << 9;
        /// It is the text of an entry or a reply, which nothing has converted.
        const TEXT = 1 << 10;
        /// It is `text or '0'`, and so probably spells a number.
        const NUMERAL = 1 << 11;
    }

    /// What may decide the value, and so weakens a proof. It passes to all that is computed from the value.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(crate) struct Depends: u8 {
        /// What the server supports.
        const SERVER = 1;
        /// Which call of the current helper is being analysed.
        const CALL = 1 << 1;
        /// Like `CALL`, but past a branch that this call may not take. In `f(false, nil)`, the nil may
        /// never get to `if flag then return delay * 2 end`.
        const UNSURE = 1 << 2;
    }
}

impl History {
    /// The flags that say how the value got its kinds. A guess about a value never sets them.
    pub(crate) const PROVEN: Self =
        Self::CONVERTED.union(Self::TEXT_OR_NUMBER).union(Self::RESERVED);
}

impl Depends {
    /// What stops mattering when the helper returns.
    pub(crate) const OF_CALL: Self = Self::CALL.union(Self::UNSURE);

    pub(crate) fn server_if(is_probe: bool) -> Self {
        if is_probe { Self::SERVER } else { Self::empty() }
    }
}
