//! What a command's reply probably is.

use super::number::UNPACKABLE;
use super::{Absence, Certain, Estimate, Id, Inputs, Number, Risks, Role, TableLayout};
use crate::analyse::{Analyser, Caller, CommandCall};
use crate::kinds::Kinds;
use crate::server::meanings::{ItemOrder, Meaning};
use crate::server::operands::Takes;

impl<'a> Analyser<'a> {
    /// Also notes in the call how it found its keys.
    pub(crate) fn estimate_reply(&mut self, call: &mut CommandCall<'a>) -> Estimate {
        call.keys = self.touch_keys(call);
        let words = call.words.iter().chain(&call.rest);
        let inputs = words.fold(Inputs::NONE, |all, (word, _)| all.and(word.estimate.inputs));
        let inputs = if inputs == Inputs::NONE { Inputs::OTHER } else { inputs };
        let mut reply = self.likely.unknown(inputs.replied());
        if let Some(meaning) = meaning(call) {
            reply = self.meant(call, meaning, reply, inputs);
        }
        if call.caller == Caller::Pcall {
            (reply.role, reply.gap) = (Role::Attempt(call.expr), None);
        }
        reply
    }

    fn meant(
        &mut self,
        call: &CommandCall<'a>,
        meaning: Meaning,
        mut reply: Estimate,
        asked: Inputs,
    ) -> Estimate {
        let at = call.expr;
        let (key, state) = call.keys.first().map(|key| (key.id, key.before)).unzip();
        let (key, state) = (key.unwrap_or(Id::NONE), state.unwrap_or_default());
        // A key or field whose name the server gave is probably there.
        let exists = state.is_written || state.certain.contains(Certain::EXISTS);
        let may_be_missing = !exists && !asked.has_reply();
        let is_filtered = matches!(meaning, Meaning::Page(_));
        let sample = if exists && !is_filtered {
            Number::NATURAL
        } else {
            Number::NATURAL.risking(Risks::EMPTY, at)
        };
        match meaning {
            Meaning::Size | Meaning::Count => {
                let role =
                    if meaning == Meaning::Size { Role::Length(None) } else { Role::Unknown };
                let number = Number::NATURAL.risking(Risks::ZERO_ALLOWED, at);
                Estimate { number, role, key, ..reply }
            }
            Meaning::Fraction => {
                let is_fraction =
                    call.words.iter().any(|(word, _)| word.estimate.has(Risks::FRACTION));
                reply.number.risks.set(Risks::FRACTION, is_fraction);
                reply
            }
            Meaning::Expiry(time) => {
                let number = Number::between(-2.0, f64::INFINITY);
                let number = if state.expiry.is_some() {
                    number
                } else {
                    number.risking(Risks::NO_EXPIRY, at)
                };
                Estimate { number, time, key, ..reply }
            }
            // RESP3 leaves only integers as they are.
            _ if self.facts.resp3 => reply,
            Meaning::Clock => {
                reply.inputs = Inputs::CLOCK;
                self.new_table(reply, TableLayout::Clock, Number::exactly(2.0, at), at)
            }
            Meaning::Optional => {
                (reply.key, reply.role) = (key, Role::FalseIfMissing);
                if may_be_missing {
                    reply.or_missing(Absence::Reply, Kinds::FALSE, at)
                } else {
                    reply
                }
            }
            Meaning::Slots => {
                let layout = TableLayout::Slots { key, may_be_missing };
                self.new_table(reply, layout, Number::NATURAL.at_least(1.0), at)
            }
            Meaning::List(items) | Meaning::Sample(items) => {
                let is_open = matches!(meaning, Meaning::List(_))
                    && !state.certain.contains(Certain::SHORT)
                    && !is_limited(call);
                let length = if is_open {
                    sample.risking(Risks::UNBOUNDED | sample.risks, at)
                } else {
                    sample
                };
                let items = if call.has_option("WITHSCORES") { ItemOrder::Scores } else { items };
                let layout = if call.has_only_known_options() {
                    TableLayout::List(items)
                } else {
                    TableLayout::Nested
                };

                let layout = if call.is("XRANGE") || call.is("XREVRANGE") {
                    self.events(at)
                } else {
                    layout
                };
                let list = self.new_table(reply, layout, length, at);
                // `ZRANGE key 0 -1` is as good as `EXISTS`, and a page of it is not.
                Estimate { key: if is_open { key } else { Id::NONE }, ..list }
            }
            Meaning::Page(items) => {
                self.note_scan();
                let items = if call.has_option("NOVALUES") || call.has_option("NOSCORES") {
                    ItemOrder::Alike
                } else {
                    items
                };
                let second =
                    Estimate { id: reply.id.and(0, Estimate::number(2.0, at).id), ..reply };
                let list = self.new_table(second, TableLayout::List(items), sample, at).table;
                self.new_table(
                    reply,
                    list.map_or(TableLayout::Nested, TableLayout::Page),
                    Number::exactly(2.0, at),
                    at,
                )
            }
        }
    }
}

fn meaning(call: &CommandCall<'_>) -> Option<Meaning> {
    if call.is("SET") && call.has_option("GET") {
        return Some(Meaning::Optional);
    }
    call.command()?.meaning(call.rest.is_none().then(|| call.words.len() - 1))
}

/// Whether the call bounds how much it returns, or may do so.
fn is_limited(call: &CommandCall<'_>) -> bool {
    let number = |position: usize| {
        call.words.get(position).map_or(Number::ANY, |(word, _)| word.estimate.number)
    };
    let is_small = |count: Number| count.high >= 0.0 && count.low <= UNPACKABLE;
    let mut ranks = call.operands.iter().filter(|(_, operand)| operand.takes == Takes::Rank);
    if let (Some(&(start, _)), Some(&(stop, _))) = (ranks.next(), ranks.next()) {
        let (start, stop) = (number(start), number(stop));
        return is_small(stop) || start.constant().is_none_or(|start| start < 0.0);
    }
    let limit = call.options.iter().find(|(_, option)| matches!(option.token, "LIMIT" | "COUNT"));
    limit.map_or(!call.has_only_known_options(), |&(at, option)| {
        is_small(number(at + option.operands))
    })
}
