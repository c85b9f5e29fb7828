//! `operand`: a word that its command refuses, or takes for something else.

use super::operand_order;
use crate::analyse::{CommandCall, Meaning, Risks, Text, Value, to_number};
use crate::checks::{Context, Found, is_accidental};
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;
use crate::server::operands::{Operand, Takes, Traits};
use crate::server::time::TimeKind;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for call in cx.commands() {
        if let Some(exchange) = operand_order::exchanged(cx, call) {
            found.push(exchange);
            continue;
        }
        let takes_number =
            |operand: &Operand| operand.takes.is_number() || operand.takes == Takes::Lex;
        for (_, operand, value, id) in call.described().filter(|it| takes_number(&it.1)) {
            let word = Word { cx, call, operand, value, id };
            found.extend(word.refused().or_else(|| word.mistaken()).or_else(|| word.risky()));
        }
    }
}

struct Word<'c> {
    cx: &'c Context<'c>,
    call: &'c CommandCall<'c>,
    operand: Operand,
    value: Value<'c>,
    id: ExprId,
}

/// Whether no server takes the constant there.
pub(super) fn is_refused(value: &Value<'_>, Operand { takes, traits }: Operand) -> bool {
    let is_out_of_range = |number: f64| {
        (number < 0.0 && traits.contains(Traits::UNSIGNED))
            || (number == 0.0 && traits.contains(Traits::NONZERO))
    };
    match (value.text, takes) {
        (_, Takes::Lex) if value.kinds == Kinds::NUMBER => true,
        _ if value.kinds != Kinds::STRING => value.as_number().is_some_and(|number| {
            takes.is_integer() && (number.fract() != 0.0 || is_out_of_range(number))
        }),
        (Text::Whole([first, ..]) | Text::Start([first, ..]), Takes::Lex) => {
            !b"[(-+".contains(first)
                || value
                    .as_text()
                    .is_some_and(|text| text.ends_with(b"inf") && b"-+".contains(first))
        }
        (Text::Start([b'[', ..]), _) => true,
        (Text::Start([b'(', ..]), _) => takes != Takes::Bound,
        // Some commands take these for the first and the last position.
        (Text::Whole(b"" | b"-" | b"+"), _) => false,
        (Text::Whole(text), _) if takes.is_integer() => {
            let digits = text
                .trim_ascii()
                .strip_prefix(b"-")
                .or(text.strip_prefix(b"+"))
                .unwrap_or(text.trim_ascii());
            !digits.iter().all(u8::is_ascii_digit)
                || value.number.constant().is_some_and(is_out_of_range)
        }
        (Text::Whole(text), _) => {
            let number = text.strip_prefix(b"(").filter(|_| takes == Takes::Bound).unwrap_or(text);
            !number.is_empty() && to_number(number).is_none()
        }
        _ => false,
    }
}

impl Word<'_> {
    fn finding(&self, problem: &str, label: &str) -> Diagnostic {
        let (name, wanted) = (self.call.name(), self.operand.takes.describe());
        let title = format!("`{name}` takes {wanted}, but {} {problem}", self.cx.quote(self.id));
        Diagnostic::new(Check::Operand, title).at(self.cx.span(self.id), label).probable()
    }

    fn refused(&self) -> Option<Diagnostic> {
        let Operand { takes, traits } = self.operand;
        // `command` reports an option that comes too early.
        let is_option = self
            .value
            .as_text()
            .zip(self.call.command())
            .is_some_and(|(word, it)| it.option(word).is_some());
        if is_option || !is_refused(&self.value, self.operand) {
            return None;
        }
        let is_score = matches!(
            self.value.text,
            Text::Whole([b'(', ..] | [.., b'i', b'n', b'f']) | Text::Start([b'(', ..])
        );
        let help = match takes {
            Takes::Rank if is_score => {
                "for a range of scores, use `ZRANGE … BYSCORE` or a command that ends in `BYSCORE`"
                    .to_owned()
            }
            Takes::Lex => {
                "write `'[' .. member` to include a member, or `'(' .. member` to leave it out"
                    .to_owned()
            }
            _ => format!("`redis-cli help {}` shows its arguments", self.call.name()),
        };
        let least = match (traits.contains(Traits::UNSIGNED), traits.contains(Traits::NONZERO)) {
            (true, true) => " above 0",
            (true, false) => " that is not negative",
            (false, true) => " other than 0",
            (false, false) => "",
        };
        let is_proven = traits.contains(Traits::ALWAYS)
            && !self.call.is_unsure
            && !is_accidental(&self.value)
            && self.call.has_adjoining_options();
        let title = format!(
            "`{}` takes {}{least} where {} stands",
            self.call.name(),
            takes.describe(),
            self.cx.quote(self.id)
        );
        let finding = Diagnostic::new(Check::Operand, title)
            .at(self.cx.span(self.id), "the server refuses this");
        Some(self.call.weigh(finding.help(help).probable_if(!is_proven)))
    }

    /// A value that is meant for another kind of place.
    fn mistaken(&self) -> Option<Diagnostic> {
        let (value, takes) = (&self.value, self.operand.takes);
        let is_declared_number =
            self.cx.declaration(&self.value).is_some_and(|(_, shape)| shape.is_number());
        Some(match takes {
            Takes::Lex if is_declared_number => self
                .finding("is a number", "the server refuses this")
                .help("write `'[' .. value`, or use a range of scores"),
            Takes::Time(..) if value.meaning == Meaning::Text && !value.time.is_known() => self
                .finding("is declared as text", "the server refuses what is no number")
                .help("check the index, or declare it as a number"),
            Takes::Rank if value.time.is_instant() || value.meaning == Meaning::Score => self
                .finding("is a time or a score", "this counts items, whatever their scores")
                .help("use `ZRANGE … BYSCORE`, or a command that ends in `BYSCORE`"),
            Takes::Rank if self.is_count_as_last() => self
                .finding(
                    "is a count",
                    "a range includes its last position, so this takes one item more",
                )
                .help("subtract 1, and leave the command out for a count of 0"),
            _ => return None,
        })
    }

    /// `LRANGE key 0 limit`, or `LRANGE key first first + limit`.
    fn is_count_as_last(&self) -> bool {
        let mut ranks = self.call.described().filter(|it| it.1.takes == Takes::Rank);
        let (Some((.., first, _)), Some((.., last))) = (ranks.next(), ranks.next()) else {
            return false;
        };
        let count = &self.value;
        // A script that compares the reply's length with the count takes one more on purpose, to see if there is one.
        let both = [self.cx.value(self.call.expr).id, count.id];
        let is_compared = |[_, a, b]: [ExprId; 3]| {
            both.iter().all(|&id| id == self.cx.value(a).id || id == self.cx.value(b).id)
        };
        last == self.id
            && count.meaning == Meaning::Count
            && first.id != count.id
            && first.number.constant().map_or(first.inputs.meets(count.inputs), |it| it == 0.0)
            && !self.cx.orderings().any(is_compared)
    }

    /// Whether a negative position would be a mistake here. A start such as `(page - 1) * size` is left alone.
    fn is_rank_that_minds_sign(&self) -> bool {
        let is_start = self
            .call
            .operands
            .first()
            .is_some_and(|&(at, _)| self.call.word(at).is_some_and(|it| it.1 == self.id));
        self.operand.takes == Takes::Rank && (!is_start || self.value.inputs.has_reply())
    }

    fn risky(&self) -> Option<Diagnostic> {
        let (number, Operand { takes, traits }) = (self.value.number, self.operand);
        // `math.ceil(unpack(t))` would drop all values but the first, so that gets no fix.
        let wrap = |finding: Diagnostic, call: &str| {
            if self.cx.facts.spreads(self.id) {
                return finding;
            }
            finding.fix(self.cx.span(self.id), format!("{call}{})", self.cx.text(self.id)))
        };
        let expires = traits.intersects(Traits::EXPIRY | Traits::FIELD_EXPIRY);
        let effect = |refusal| {
            if traits.contains(refusal) {
                "the script fails here then"
            } else {
                "then it expires at once"
            }
        };
        let because = |risks, finding: Diagnostic, label: &str| {
            let source = self.cx.cause(number.source_of(risks), self.id);
            let declared = self.cx.declaration(&self.value).and_then(|(entry, _)| entry.span);
            finding.at(source, label).at(declared, "declared here")
        };

        let mut zero = Risks::empty();
        zero.set(Risks::ZERO_MEANT | Risks::ZERO_ROUNDED, expires);
        if traits.contains(Traits::NONZERO) {
            zero |= Risks::ZERO_MEANT | Risks::ZERO_ROUNDED | Risks::ZERO_CLAMPED;
        }
        let minds_sign = expires || traits.contains(Traits::UNSIGNED);
        Some(if number.has(Risks::FRACTION) && takes.is_integer() {
            let finding = self.finding(
                "may have a fraction",
                "the script fails here then: `value is not an integer`",
            );
            let finding = because(Risks::FRACTION, finding, "the fraction comes from here");
            let round = if matches!(takes, Takes::Time(_, TimeKind::Duration)) {
                "math.ceil"
            } else {
                "math.floor"
            };
            let or_else = if takes == Takes::Amount {
                ", or use `INCRBYFLOAT` or `HINCRBYFLOAT`"
            } else {
                ""
            };
            wrap(finding.help(format!("round it with `{round}`{or_else}")), &format!("{round}("))
        } else if number.has(Risks::INFINITE) && takes.is_integer() {
            because(
                Risks::INFINITE,
                self.finding("may be infinite", "after a division by 0, the script fails here"),
                "the divisor may be 0",
            )
            .help("test the divisor first, or declare it as `NonZeroU32`")
        } else if number.has(Risks::NO_EXPIRY) && minds_sign {
            because(
                Risks::NO_EXPIRY,
                self.finding("may be negative", effect(Traits::UNSIGNED)),
                "-1 for a key without an expiry, and -2 for a missing key",
            )
            .help("use it only `if ttl > 0`")
        } else if number.has(Risks::NEGATIVE_MEANT) && minds_sign {
            because(
                Risks::NEGATIVE_MEANT,
                self.finding("may be negative", effect(Traits::UNSIGNED)),
                "",
            )
            .help("use it only if it is above 0")
        } else if number.has(zero) {
            let finding =
                because(zero, self.finding("may be 0", effect(Traits::NONZERO)), "this may be 0");
            if number.has(Risks::ZERO_MEANT) {
                finding.help("use it only if it is above 0")
            } else {
                wrap(
                    finding
                        .help("round up with `math.ceil`, or give it a minimum: `math.max(1, …)`"),
                    "math.max(1, ",
                )
            }
        } else if number.has(Risks::DIFFERENCE) && (minds_sign || self.is_rank_that_minds_sign()) {
            let label = if takes == Takes::Rank {
                "a negative position counts from the end"
            } else {
                effect(Traits::UNSIGNED)
            };
            because(
                Risks::DIFFERENCE,
                self.finding("may be negative", label),
                "nothing makes sure that this is positive",
            )
            .help("use it only if it is above 0")
        } else {
            return None;
        })
    }
}
