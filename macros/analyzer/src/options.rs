//! What the user asks of the checks, in an attribute, a manifest or on the command line.

use std::time::Duration;

use crate::diagnostic::closest;
use crate::{Check, CheckSet, Level, Version};

/// The options of one script.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `numkeys = 2`
    pub numkeys: Option<usize>,
    /// `cluster`
    pub cluster: bool,
    /// `redis = "7.0"`
    pub redis: Option<Version>,
    /// `checks = 2`
    pub checks: CheckSet,
    /// `once`: how long the server remembers a token.
    pub once: Option<Duration>,
    /// `fixed_names`: a library is loaded under the names that it spells.
    pub fixed_names: bool,
    /// `allow(…)`, `warn(…)` and `deny(…)`, in the order written.
    pub levels: Vec<(Selector, Level)>,
}

impl Options {
    /// Adds the levels of a place that overrides all earlier ones, as a declaration does its package.
    pub fn add_levels(&mut self, levels: Vec<(Selector, Level)>) {
        // `deny(warnings)` here also raises a check that an earlier place set to `warn`; likewise `allow`.
        if let Some(&(_, level)) = levels.iter().rfind(|(name, _)| *name == Selector::Warnings) {
            let warnings = self.levels.iter_mut().filter(|(_, given)| *given == Level::Warn);
            warnings.for_each(|(_, given)| *given = level);
        }
        self.levels.extend(levels);
    }

    /// The level that was last given to `selector`.
    pub(crate) fn level_of(&self, selector: Selector) -> Option<Level> {
        self.levels.iter().rfind(|(given, _)| *given == selector).map(|&(_, level)| level)
    }
}

/// Reads the value of the option `redis`.
///
/// # Errors
/// What is wrong with it.
pub fn oldest_server(text: &str) -> Result<Version, String> {
    match text.parse() {
        Ok(version) if version >= Version::OLDEST => Ok(version),
        Ok(_) => Err(format!("the oldest supported server is Redis {}", Version::OLDEST)),
        Err(_) => Err("expected a Redis version in quotes, such as \"7.0\"".to_owned()),
    }
}

/// A name inside `allow(…)`, `warn(…)` or `deny(…)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

/// The names in a comment `allow(a, b)`. If more text follows and no name is a check's, it is prose.
pub(crate) fn allowed_names(comment: &str) -> Option<Vec<&str>> {
    let rest = comment
        .trim_start_matches(|c: char| c == '-' || c.is_whitespace())
        .strip_prefix("allow")?;
    let (list, after) = rest.trim_start().strip_prefix('(')?.split_once(')')?;
    let names: Vec<_> = list.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
    let is_check = |name: &&str| Selector::parse(name, Level::Deny).is_ok();
    (after.trim().is_empty() || names.iter().any(is_check)).then_some(names)
}
