//! The checks' names, levels and sets.

use std::str::FromStr;

/// What a finding does to the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Nothing.
    Allow,
    /// A warning.
    Warn,
    /// An error.
    Deny,
}

/// All that one release reports. As with editions, a later set counts only once the user asks for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckSet {
    /// `checks = 1`
    #[default]
    First = 1,
    /// `checks = 2`
    Second = 2,
    /// `checks = 3`
    Third = 3,
}

impl FromStr for CheckSet {
    type Err = &'static str;

    fn from_str(number: &str) -> Result<Self, Self::Err> {
        match number {
            "1" => Ok(Self::First),
            "2" => Ok(Self::Second),
            "3" => Ok(Self::Third),
            _ => Err("this release has the sets of checks 1, 2 and 3"),
        }
    }
}

macro_rules! checks {
    ($($variant:ident $name:literal $level:ident $set:ident,)*) => {
        /// A kind of mistake.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Check {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Check {
            /// Every check.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that messages and options use.
            #[must_use]
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The level without any option.
            #[must_use]
            pub fn default_level(self) -> Level {
                match self {
                    $(Self::$variant => Level::$level,)*
                }
            }

            /// The earliest set that has any of its findings.
            #[must_use]
            pub fn set(self) -> CheckSet {
                match self {
                    $(Self::$variant => CheckSet::$set,)*
                }
            }
        }
    };
}

checks! {
    Syntax "syntax" Deny First,
    Numkeys "numkeys" Deny First,
    Numargs "numargs" Deny First,
    Swapped "swapped" Deny First,
    Global "global" Deny First,
    UnknownCommand "unknown_command" Deny First,
    Command "command" Deny First,
    ReadOnly "read_only" Deny First,
    Version "version" Deny First,
    Types "types" Deny First,
    Reply "reply" Deny First,
    ReservedError "reserved_error" Deny First,
    CrossSlot "cross_slot" Deny First,
    Registration "registration" Deny First,
    UndeclaredKey "undeclared_key" Warn First,
    KeyAsValue "key_as_value" Warn First,
    Unused "unused" Warn First,
    HeaderMismatch "header_mismatch" Warn First,
    MissingReturn "missing_return" Warn First,
    ConstantCondition "constant_condition" Warn First,
    MissingValue "missing_value" Warn Third,
    TextOrder "text_order" Warn First,
    LossyReply "lossy_reply" Warn First,
    ExtraValue "extra_value" Warn First,
    Escape "escape" Warn First,
    Scan "scan" Warn First,
    NativeCas "native_cas" Warn First,
    AliasedKey "aliased_key" Allow First,
    Operand "operand" Deny Second,
    Unit "unit" Warn Third,
    Precision "precision" Warn Third,
    LossyJson "lossy_json" Warn Third,
    Unpack "unpack" Warn Third,
    TableShape "table_shape" Warn Third,
    Loop "loop" Warn Third,
    KeyType "key_type" Warn Third,
    LostExpiry "lost_expiry" Warn Third,
    SameMember "same_member" Warn Third,
    IgnoredError "ignored_error" Warn Third,
    RaisedError "raised_error" Warn Third,
    Name "name" Deny Third,
    SameKey "same_key" Warn Third,
    HashField "hash_field" Warn Third,
    Shadowed "shadowed" Warn Third,
}
