//! Whether the script has reason to believe that a key exists.
//!
//! A guard on a variable is followed exactly, elsewhere. This is the looser knowledge that keeps
//! `missing_value` quiet: after `EXISTS`, a write, or a test of one field, the other reads of that
//! key are probably safe.

use std::collections::{HashMap, HashSet};

use crate::analyse::value::AboutKey;
use crate::analyse::{Analyser, Origin, Value};
use crate::parse::ast::{ExprId, VarId};
use crate::server::commands::CommandSpec;
use crate::server::replies::ReplyContents;

/// These leave a key no likelier to exist.
const REMOVERS: [&str; 7] = ["DEL", "UNLINK", "HDEL", "EXPIRE", "PEXPIRE", "EXPIREAT", "PEXPIREAT"];

#[derive(Default)]
pub(crate) struct Presence {
    touched: HashSet<AboutKey>,
    /// The one variable whose guard has tested a key, or `None` once anything else has.
    tested: HashMap<AboutKey, Option<VarId>>,
}

impl Presence {
    pub(crate) fn after_command<'a>(
        &mut self,
        command: &CommandSpec,
        subject: AboutKey,
        reply: Value<'a>,
    ) -> Value<'a> {
        let Origin::Reply(_, shape) = reply.origin else {
            self.touched.insert(subject);
            return reply;
        };
        let part = if let ReplyContents::Each(item) = &shape.contents { item } else { shape };
        if !part.may_be_absent() {
            if !REMOVERS.contains(&command.name) {
                self.touched.insert(subject);
            }
        } else if self.touched.contains(&subject) || self.tested.contains_key(&subject) {
            self.tested.insert(subject, None);
        }
        self.trusted(reply, None)
    }

    pub(crate) fn trust(&mut self, subject: AboutKey) {
        self.touched.insert(subject);
    }

    /// Clears the doubt about a value if something other than a guard on `holder` tested its key.
    pub(crate) fn trusted<'a>(&self, mut value: Value<'a>, holder: Option<VarId>) -> Value<'a> {
        if let Origin::Reply(subject, _) = value.origin
            && value.may_be_absent
            && self.tested.get(&subject).is_some_and(|&tester| tester.is_none() || tester != holder)
        {
            value.may_be_absent = false;
        }
        value
    }
}

impl<'a> Analyser<'a> {
    /// Notes that the script looks at whether `id`, which has `value`, is there.
    pub(crate) fn note_test(&mut self, id: ExprId, value: Value<'a>) {
        self.note_look(id);
        if let Origin::Reply(subject, _) = value.origin {
            let is_guard = |&variable: &VarId| {
                self.frame.in_condition && self.chunk[variable].owner == self.frame.function
            };
            let tester = self.chunk.variable(id).filter(is_guard);
            let known = self.presence.tested.entry(subject).or_insert(tester);
            *known = known.filter(|_| *known == tester);
        }
    }
}
