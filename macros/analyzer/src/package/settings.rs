//! A `metadata.redis-script` table.

use toml::de::DeValue;

use crate::{CheckSet, Level, Options, Selector, Version, oldest_server};

/// Whose table it is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Package,
    Workspace,
}

impl Scope {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Package => "package",
            Self::Workspace => "workspace",
        }
    }
}

/// The options that one table gives.
#[derive(Clone, Default)]
pub(super) struct Settings {
    redis: Option<Version>,
    cluster: Option<bool>,
    checks: Option<CheckSet>,
    levels: Vec<(Selector, Level)>,
}

impl Settings {
    pub(super) fn read(metadata: Option<&DeValue<'_>>, scope: Scope) -> Result<Self, String> {
        let mut settings = Self::default();
        let get = |name| metadata?.get(name);
        if get("redis_script").is_some() {
            return Err("write `redis-script` with a hyphen, not `redis_script`".to_owned());
        }
        let Some(table) = get("redis-script") else { return Ok(settings) };
        for (key, value) in table.get_ref().as_table().ok_or("it must be a table")? {
            let key = key.get_ref();
            settings.set(key, value.get_ref(), scope).map_err(|why| format!("`{key}`: {why}"))?;
        }
        Ok(settings)
    }

    fn set(&mut self, key: &str, value: &DeValue<'_>, scope: Scope) -> Result<(), String> {
        match key {
            "redis" => self.redis = Some(oldest_server(value.as_str().unwrap_or_default())?),
            "cluster" => self.cluster = Some(value.as_bool().ok_or("expected `true` or `false`")?),
            "checks" => {
                let number = value.as_integer().ok_or("expected a number without quotes")?;
                self.checks = Some(number.as_str().parse()?);
            }
            "allow" | "warn" if scope == Scope::Workspace => {
                return Err(
                    "a packaged crate loses its workspace and might then not build, so this \
                            belongs in `[package.metadata.redis-script]`"
                        .to_owned(),
                );
            }
            "allow" => self.set_levels(value, Level::Allow)?,
            "warn" => self.set_levels(value, Level::Warn)?,
            "deny" => self.set_levels(value, Level::Deny)?,
            _ => {
                return Err("there is no such key; the keys are `redis`, `cluster`, `checks`, \
                            `allow`, `warn` and `deny`"
                    .to_owned());
            }
        }
        Ok(())
    }

    fn set_levels(&mut self, names: &DeValue<'_>, level: Level) -> Result<(), String> {
        const EXPECTED: &str = "expected a list of checks, such as `[\"unused\"]`";
        for name in names.as_array().ok_or(EXPECTED)? {
            let name = name.get_ref().as_str().ok_or(EXPECTED)?;
            let selector = Selector::parse(name, level)?;
            // TOML keys have no order, so the rule that the last level wins cannot apply.
            if self.levels.iter().any(|&(known, other)| known == selector && other != level) {
                return Err(format!("`{name}` is in another list too"));
            }
            self.levels.push((selector, level));
        }
        Ok(())
    }

    /// Overrides `options` with those that the table gives.
    pub(super) fn apply(self, options: &mut Options) {
        options.redis = self.redis.or(options.redis);
        options.cluster = self.cluster.unwrap_or(options.cluster);
        options.checks = self.checks.unwrap_or(options.checks);
        options.add_levels(self.levels);
    }
}
