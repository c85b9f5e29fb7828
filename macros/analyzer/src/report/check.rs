//! The checks' names and levels.

use super::closest;
use crate::Options;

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

macro_rules! checks {
    ($($variant:ident $name:literal $level:ident,)*) => {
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
        }
    };
}

checks! {
    Syntax "syntax" Deny,
    Numkeys "numkeys" Deny,
    Numargs "numargs" Deny,
    Swapped "swapped" Deny,
    Global "global" Deny,
    UnknownCommand "unknown_command" Deny,
    Command "command" Deny,
    ReadOnly "read_only" Deny,
    Version "version" Deny,
    Types "types" Deny,
    Reply "reply" Deny,
    ReservedError "reserved_error" Deny,
    CrossSlot "cross_slot" Deny,
    UndeclaredKey "undeclared_key" Warn,
    KeyAsValue "key_as_value" Warn,
    Unused "unused" Warn,
    HeaderMismatch "header_mismatch" Warn,
    MissingReturn "missing_return" Warn,
    ConstantCondition "constant_condition" Warn,
    MissingValue "missing_value" Warn,
    TextOrder "text_order" Warn,
    LossyReply "lossy_reply" Warn,
    ExtraValue "extra_value" Warn,
    Escape "escape" Warn,
    Scan "scan" Warn,
    NativeCas "native_cas" Warn,
    AliasedKey "aliased_key" Allow,
}

/// Checks after this one in the list came after the first release. So that what compiled keeps
/// compiling, they may only warn, and `deny(warnings)` leaves them alone.
const LAST_OF_FIRST_RELEASE: Check = Check::AliasedKey;

impl Check {
    /// A level given by name beats one given to `warnings`; of two by name, the later one counts.
    pub(super) fn level(self, options: &Options, doubtful: bool) -> Level {
        let given = |wanted| {
            options
                .levels
                .iter()
                .rfind(|(selector, _)| *selector == wanted)
                .map(|&(_, level)| level)
        };
        let own = match self {
            Self::Syntax => return Level::Deny,
            Self::UndeclaredKey if options.cluster => Level::Deny,
            _ => self.default_level(),
        };
        let own = if doubtful { own.min(Level::Warn) } else { own };
        let as_warning = given(Selector::Warnings).filter(|&level| {
            own == Level::Warn && (level != Level::Deny || self <= LAST_OF_FIRST_RELEASE)
        });
        given(Selector::One(self)).or(as_warning).unwrap_or(own)
    }
}

/// A name inside `allow(…)`, `warn(…)` or `deny(…)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    /// One check.
    One(Check),
    /// Every check that warns.
    Warnings,
}

impl Selector {
    /// Looks up the name that is to be set to `level`.
    ///
    /// # Errors
    /// The text of a warning, when that has no effect.
    pub fn parse(name: &str, level: Level) -> Result<Self, String> {
        match Check::ALL.iter().find(|check| check.name() == name) {
            Some(Check::Syntax) if level != Level::Deny => {
                Err("`syntax` is always an error".to_owned())
            }
            Some(&check) => Ok(Self::One(check)),
            None if name == "warnings" => Ok(Self::Warnings),
            None => {
                let names = || Check::ALL.iter().map(|check| check.name());
                Err(match closest(name, names().chain(["warnings"])) {
                    Some(near) => format!("there is no check `{name}`; did you mean `{near}`?"),
                    None => format!(
                        "there is no check `{name}`; the checks are {}",
                        names().collect::<Vec<_>>().join(", ")
                    ),
                })
            }
        }
    }

    pub(super) fn selects(self, check: Check) -> bool {
        match self {
            Self::One(one) => one == check && check != Check::Syntax,
            Self::Warnings => check.default_level() == Level::Warn,
        }
    }
}
