//! Tells a `redis.pcall` that asks what the server can do from one that is meant to succeed.

use super::{Context, is_accidental};
use crate::analyse::{Caller, CommandCall, History, Reach};
use crate::parse::ast::{ExprId, ExprKind};
use crate::{CheckSet, Diagnostic};

impl<'a> Context<'a> {
    /// The `redis.pcall` of `reply.err`, `reply.ok` or `type(reply)`.
    pub(super) fn examines(&self, kind: &ExprKind<'_>) -> Option<ExprId> {
        let reply = match *kind {
            ExprKind::Index(reply, key)
                if matches!(self.chunk.string(key), Some(b"err" | b"ok")) =>
            {
                reply
            }
            ExprKind::Call(ref call) if self.value(call.callee).is_builtin("type") => {
                *call.args.first()?
            }
            _ => return None,
        };
        self.pcall_of(reply)
    }

    /// The `redis.pcall` whose reply `id` is.
    pub(crate) fn pcall_of(&self, id: ExprId) -> Option<ExprId> {
        self.value(id).made_at.filter(|_| self.value(id).was(History::PROTECTED))
    }

    pub(crate) fn is_examined(&self, pcall: ExprId) -> bool {
        self.examined.contains(&pcall)
    }

    /// The live commands that are meant to succeed. A `redis.pcall` is left out if the script looks for
    /// its failure and `may_probe` says that it could be asking what the server supports.
    pub(crate) fn commands_but(
        &self,
        may_probe: impl Fn(&CommandCall<'a>) -> bool,
    ) -> impl Iterator<Item = &'a CommandCall<'a>> {
        self.facts.commands.iter().filter(move |call| match call.caller {
            Caller::Call => matches!(call.reach, Reach::Live),
            Caller::Pcall => {
                let is_unsure = call.words.first().is_some_and(|(name, _)| is_accidental(name));
                self.is_live(call.expr)
                    && !is_unsure
                    && !(self.is_examined(call.expr) && may_probe(call))
            }
        })
    }

    /// The commands whose failure the script does not expect.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &'a CommandCall<'a>> {
        self.commands_but(|_| true)
    }
}

impl CommandCall<'_> {
    /// Under `redis.pcall` a wrong command fails, and the script goes on.
    pub(crate) fn weigh(&self, finding: Diagnostic) -> Diagnostic {
        match self.caller {
            Caller::Call => finding,
            Caller::Pcall => finding.in_set(CheckSet::Third).unproven().note(
                "`redis.pcall` hides the failure: the command does nothing, and the script goes on",
            ),
        }
    }
}
