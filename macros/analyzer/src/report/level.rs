//! Whether a finding is an error, a warning or allowed.

use super::Allowed;
use crate::{Check, CheckSet, Diagnostic, Level, Options, Selector};

/// The level for a user who asks for the set `asked`.
pub(super) fn level(
    finding: &Diagnostic,
    allowed: &Allowed,
    options: &Options,
    asked: CheckSet,
) -> Level {
    let highest = if finding.set <= asked { Level::Deny } else { Level::Warn };
    let unless_given = if finding.is_proven { highest } else { Level::Warn };
    let Some(check) = finding.check.filter(|&check| check != Check::Syntax) else {
        return unless_given;
    };
    let in_lua = |selector| allowed.covers(selector, finding.span());
    // In the first set, the comment also beats `deny(name)` and `cluster`.
    let beats_options = asked == CheckSet::First && check.default_level() == Level::Warn;
    if in_lua(Selector::One(check)) || (in_lua(Selector::Warnings) && beats_options) {
        return Level::Allow;
    }
    let own = match check {
        Check::UndeclaredKey if options.cluster => Level::Deny,
        _ => check.default_level(),
    };
    let is_first_set = asked.max(finding.set) == CheckSet::First;
    let level = match (options.level_of(Selector::One(check)), own.min(unless_given)) {
        (Some(by_name), _) => by_name,
        (None, Level::Warn) if in_lua(Selector::Warnings) && !is_first_set => Level::Allow,
        (None, Level::Warn) => options.level_of(Selector::Warnings).unwrap_or(Level::Warn),
        (None, own) => own,
    };
    level.min(highest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use CheckSet::{First, Second};
    use Level::{Allow, Deny, Warn};

    #[test]
    fn a_later_set_only_warns_until_it_is_asked_for() {
        let old = Diagnostic::new(Check::Types, "");
        let (proof, guess) = (old.clone().in_set(Second), old.clone().in_set(Second).unproven());
        let types = Selector::One(Check::Types);
        for (finding, given, expected) in [
            (&old, None, [Deny, Deny]),
            (&proof, None, [Warn, Deny]),
            (&proof, Some((types, Deny)), [Warn, Deny]),
            (&proof, Some((types, Allow)), [Allow, Allow]),
            (&proof, Some((Selector::Warnings, Allow)), [Allow, Deny]),
            (&guess, None, [Warn, Warn]),
            (&guess, Some((Selector::Warnings, Deny)), [Warn, Deny]),
        ] {
            let options = Options { levels: given.into_iter().collect(), ..Options::default() };
            let levels =
                [First, Second].map(|set| level(finding, &Allowed::default(), &options, set));
            assert_eq!(levels, expected, "{given:?}");
        }
    }
}
