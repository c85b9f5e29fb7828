//! Lua's kinds of value.

bitflags::bitflags! {
    /// The kinds that a value can have.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    pub(crate) fn type_name(self) -> Option<&'static str> {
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
