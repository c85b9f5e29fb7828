//! What the supported servers offer a script. The tables are data, beside this file.

pub(crate) mod commands;
pub(crate) mod effects;
pub(crate) mod operands;
pub(crate) mod replies;
pub(crate) mod sandbox;
pub(crate) mod time;

use std::fmt;
use std::str::FromStr;

use crate::diagnostic::CheckSet;

/// A Redis release, such as 7.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(u32, u32);

impl Version {
    /// The oldest supported release.
    pub const OLDEST: Self = Self(6, 2);
    pub(crate) const V7_0: Self = Self(7, 0);
    pub(crate) const V8_4: Self = Self(8, 4);
}

impl FromStr for Version {
    type Err = std::num::ParseIntError;

    /// Reads `7`, `7.2` or `7.2.4`. A patch release adds no commands.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.splitn(3, '.').map(str::parse).collect::<Result<Vec<_>, _>>()?;
        Ok(Self(numbers[0], numbers.get(1).copied().unwrap_or(0)))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// Which servers have a command, an option or a global.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Since {
    /// The first set of checks keeps to the release that it `assumed`, even where servers were `seen` to need a later one.
    Redis {
        assumed: Version,
        seen: Version,
    },
    OnlyValkey,
    OnlyOldest,
}

impl Since {
    fn parse(word: &str) -> Option<Self> {
        match word {
            "valkey" => Some(Self::OnlyValkey),
            "only-6.2" => Some(Self::OnlyOldest),
            versions => {
                let (assumed, seen) = versions.split_once('/').unwrap_or((versions, versions));
                Some(Self::Redis { assumed: assumed.parse().ok()?, seen: seen.parse().ok()? })
            }
        }
    }

    pub(crate) const fn redis(version: Version) -> Self {
        Self::Redis { assumed: version, seen: version }
    }

    /// If the server lacks it: the first set of checks that says so.
    pub(crate) fn lacking_on(self, server: Version) -> Option<CheckSet> {
        match self {
            Self::Redis { assumed, .. } if assumed > server => Some(CheckSet::First),
            Self::Redis { seen, .. } => (seen > server).then_some(CheckSet::Second),
            Self::OnlyValkey => Some(CheckSet::First),
            Self::OnlyOldest => (server >= Version::V7_0).then_some(CheckSet::First),
        }
    }

    pub(crate) fn is_everywhere(self) -> bool {
        matches!(self, Self::Redis { assumed, .. } if assumed <= Version::OLDEST)
    }
}

impl fmt::Display for Since {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Redis { seen, .. } => write!(f, "needs Redis {seen}"),
            Self::OnlyValkey => f.write_str("is only in Valkey"),
            Self::OnlyOldest => f.write_str("is gone from later releases"),
        }
    }
}

/// A table's lines, without comments.
fn rows(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}
