//! One call of a script or a function, and its lines in the trace.

use std::sync::Arc;

use redis_script_analyzer::contract::{PerTable, TableName};

use super::log::{Command, Run};
use super::reply::outcome;
use crate::quote::{printable, quoted};
use crate::resp::Frame;
use crate::scripts::{Labels, Script, Shape};

const SHOWN_VALUES: usize = 12;

pub(crate) struct Call {
    pub(crate) callee: Callee,
    /// The declaration of its script or its library.
    pub(crate) script: Option<Arc<Script>>,
    pub(crate) values: PerTable<Vec<Vec<u8>>>,
}

/// What the request names.
pub(crate) enum Callee {
    /// A script by its hash, which the server may not have.
    Hash(Vec<u8>),
    /// A script by its text, of which this is the hash.
    Text(Vec<u8>),
    Function(Vec<u8>),
}

impl Call {
    pub(super) fn has_probes(&self) -> bool {
        self.script.as_ref().is_some_and(|script| script.probed.is_some()) && !self.is_marker()
    }

    /// Whether the server lacked the code. The client then sends that, and calls again.
    pub(super) fn was_missing(&self, reply: &Frame) -> bool {
        match self.callee {
            Callee::Hash(_) => reply.0.starts_with(b"-NOSCRIPT No matching script"),
            Callee::Text(_) => false,
            Callee::Function(_) => reply.0 == b"-ERR Function not found\r\n",
        }
    }

    /// A batch calls a function that is named by a library's suffix alone, to see if that is loaded.
    fn is_marker(&self) -> bool {
        matches!(
            (&self.callee, self.script.as_ref().map(|script| &script.shape)),
            (Callee::Function(name), Some(Shape::Library { suffix: Some(suffix), .. }))
                if name == suffix.as_bytes()
        )
    }

    /// Its lines, unless it is none of the user's calls.
    pub(super) fn describe(&self, run: Option<Run>, reply: Option<Frame>) -> Option<String> {
        if self.is_marker() {
            return None;
        }
        let mut lines = Vec::new();
        match (self.script.as_ref().map(|script| (script, &script.probed)), run) {
            (None, _) => lines.push("(not traced: this workspace does not declare it)".to_owned()),
            (Some((_, None)), _) => {
                lines.push("(not traced: Lua's limits leave no room)".to_owned());
            }
            (Some(_), None) => lines.push("(not traced: its commands were not seen)".to_owned()),
            (Some((script, Some(probed))), Some(Run { commands, has_more })) => {
                lines.extend(commands.iter().map(|command| command_line(command, script)));
                lines.extend(has_more.then(|| "(its later commands are not traced)".to_owned()));
                let note = "(commands that it runs through `redis.call` as a value are not traced)";
                lines.extend(probed.may_miss_commands.then(|| note.to_owned()));
            }
        }
        lines.push(reply.map_or_else(|| "no reply was seen".to_owned(), |reply| outcome(&reply)));

        Some(format!("{}\n    {}\n", self.heading(), lines.join("\n    ")))
    }

    /// As in `unlock(lock = 'door', token = 'bob')`.
    fn heading(&self) -> String {
        let (Callee::Hash(handle) | Callee::Text(handle) | Callee::Function(handle)) = &self.callee;
        let unknown = PerTable::default();
        let (name, labels) = match self.script.as_deref() {
            Some(Script { name, shape: Shape::Script(labels), .. }) => (name.clone(), labels),
            Some(script) => match script.function(handle) {
                Some((function, labels)) => (format!("{}::{function}", script.name), labels),
                None => (printable(handle), &unknown),
            },
            None => (printable(handle), &unknown),
        };
        let values = TableName::BOTH.map(|table| named(table, &labels[table], &self.values[table]));
        format!("{name}({})", values.concat().join(", "))
    }
}

/// `name = 'value'` for each entry. Those that have no name are shown as a list.
fn named(table: TableName, labels: &Labels, values: &[Vec<u8>]) -> Vec<String> {
    let values = &values[..values.len().saturating_sub(labels.hidden)];
    let single = labels.single.iter().zip(values);
    let mut shown: Vec<_> =
        single.map(|(name, value)| format!("{name} = {}", quoted(value))).collect();
    let rest = &values[shown.len()..];
    if labels.list.is_some() || !rest.is_empty() {
        let mut items: Vec<_> = rest.iter().take(SHOWN_VALUES).map(|value| quoted(value)).collect();
        items.extend((rest.len() > SHOWN_VALUES).then(|| format!("... ({} items)", rest.len())));
        let name = match (&labels.list, shown.len()) {
            (Some(name), _) => name.clone(),
            (None, 0) => table.lua().to_owned(),
            (None, before) => format!("{}[{}..]", table.lua(), before + 1),
        };
        shown.push(format!("{name} = {{{}}}", items.join(", ")));
    }
    shown
}

/// As in `lock.lua:3: GET 'door' -> 'ann'`.
fn command_line(Command { place, words, reply }: &Command, script: &Script) -> String {
    let place = script.places.get(place.wrapping_sub(1)).map_or("?", String::as_str);
    // The command's name reads better without its quotes.
    let name = words.strip_prefix('\'').and_then(|rest| rest.split_once('\''));
    let name = name.filter(|(name, _)| name.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let (name, rest) = name.unwrap_or(("", words));
    format!("{place}: {name}{rest} -> {}", reply.as_deref().unwrap_or("raised an error"))
}
