//! The macro's options, as flags.

use clap::{ArgMatches, Args};
use redis_script_analyzer::{CheckSet, Level, Options, Selector, Version, oldest_server};

/// These override the options of a package and of a declaration.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Options of the checks")]
pub(crate) struct Flags {
    /// The oldest server to run on, such as 7.0
    #[arg(long, value_name = "VERSION", value_parser = oldest_server)]
    redis: Option<Version>,
    /// Scripts must be safe on a cluster
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    cluster: Option<bool>,
    /// The set of checks that counts in full: 1, 2 or 3. Later sets only warn
    #[arg(long, value_name = "SET")]
    checks: Option<CheckSet>,
    /// The number of keys that each script takes
    #[arg(long, value_name = "N")]
    numkeys: Option<u16>,
    /// Silences these checks, or all `warnings`
    #[arg(long, value_name = "CHECKS", value_delimiter = ',')]
    #[arg(value_parser = |name: &str| Selector::parse(name, Level::Allow))]
    allow: Vec<Selector>,
    /// Makes these checks warnings
    #[arg(long, value_name = "CHECKS", value_delimiter = ',')]
    #[arg(value_parser = |name: &str| Selector::parse(name, Level::Warn))]
    warn: Vec<Selector>,
    /// Makes these checks errors, or all `warnings`
    #[arg(long, value_name = "CHECKS", value_delimiter = ',')]
    #[arg(value_parser = |name: &str| Selector::parse(name, Level::Deny))]
    deny: Vec<Selector>,
    #[arg(skip)]
    levels: Vec<(Selector, Level)>,
}

impl Flags {
    /// Puts the levels in the order in which they were `given`, since the last one wins.
    pub(crate) fn ordered(mut self, given: &ArgMatches) -> Self {
        let mut levels = Vec::new();
        for (flag, names, level) in [
            ("allow", &self.allow, Level::Allow),
            ("warn", &self.warn, Level::Warn),
            ("deny", &self.deny, Level::Deny),
        ] {
            let places = given.indices_of(flag).into_iter().flatten();
            levels.extend(places.zip(names.iter().map(|&name| (name, level))));
        }
        levels.sort_by_key(|&(place, _)| place);
        self.levels = levels.into_iter().map(|(_, level)| level).collect();
        self
    }

    pub(crate) fn lay_over(&self, mut options: Options) -> Options {
        options.redis = self.redis.or(options.redis);
        options.cluster = self.cluster.unwrap_or(options.cluster);
        options.checks = self.checks.unwrap_or(options.checks);
        options.numkeys = self.numkeys.map(usize::from).or(options.numkeys);
        options.add_levels(self.levels.clone());
        options
    }
}
