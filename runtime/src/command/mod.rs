//! One command, as it is handed to a client.

mod keys;
mod packed;
mod routing;
mod state;

use std::borrow::Cow;
use std::fmt;

use redis::Cmd;

pub use packed::Mark;
#[cfg(feature = "fred-10")]
pub(crate) use packed::words_of;
pub(crate) use packed::{Digits, Packed, Packer};
pub(crate) use state::StateChange;

use crate::script::{Function, Script, ScriptText};

/// The command's name, the script's hash or body, and the number of keys.
const WORDS_BEFORE_KEYS: usize = 3;

/// One command for a [`Transport`](crate::client::Transport) to send.
///
/// A real transport needs [`words`](Self::words) and, on a cluster,
/// [`routing_key`](Self::routing_key). A fake one for tests can match on [`name`](Self::name),
/// [`keys`](Self::keys) and [`args`](Self::args). `Debug` prints no keys or arguments.
#[derive(Clone)]
pub struct Command {
    purpose: Purpose,
    storage: Storage,
}

#[derive(Clone, Copy)]
enum Purpose {
    Run {
        script: &'static Script,
        key_count: usize,
        has_body: bool,
    },
    Load(&'static Script),
    /// Asks whether the server has this function, and does not run it.
    Probe(&'static Script),
    Plain,
}

#[derive(Clone)]
enum Storage {
    Packed(Packed),
    /// A command without keys, and the key whose primary it is for.
    Routed(Box<(Packed, Vec<u8>)>),
    /// The only form that an async connection of the `redis` crate takes.
    #[cfg_attr(not(feature = "aio"), expect(dead_code))]
    Cmd(Cmd),
}

impl Command {
    /// All that is to be sent: the command's name, such as `EVALSHA`, and then its arguments.
    #[inline]
    pub fn words(&self) -> impl Iterator<Item = &[u8]> {
        let (packed, cmd) = match &self.storage {
            Storage::Packed(packed) => (Some(packed), None),
            Storage::Routed(routed) => (Some(&routed.0), None),
            Storage::Cmd(cmd) => (None, Some(cmd)),
        };
        let in_cmd = cmd.into_iter().flat_map(Cmd::args_iter).filter_map(|word| match word {
            redis::Arg::Simple(bytes) => Some(bytes),
            _ => None,
        });
        packed.map(Packed::words).unwrap_or_default().chain(in_cmd)
    }

    /// The key by whose slot a cluster client must pick the node. Without one, any node will do.
    ///
    /// It is one of the [`words`](Self::words), except in a `FUNCTION` command. A client that cannot
    /// route such a command may send it to every primary, and join the replies to `FUNCTION LIST`.
    #[must_use]
    pub fn routing_key(&self) -> Option<&[u8]> {
        match (self.purpose, &self.storage) {
            (Purpose::Run { key_count: 1.., .. } | Purpose::Probe(_), _) => {
                self.words().nth(WORDS_BEFORE_KEYS)
            }
            (_, Storage::Routed(routed)) => Some(&routed.1),
            _ => self.slot_keys().first().copied(),
        }
    }

    /// The name of the script's Rust function, or `None` for a command that runs no script.
    #[must_use]
    pub fn name(&self) -> Option<&'static str> {
        self.runs().map(|script| script.name)
    }

    /// The script's `KEYS`. A command that runs no script has none.
    #[inline]
    pub fn keys(&self) -> impl Iterator<Item = &[u8]> {
        self.words().skip(WORDS_BEFORE_KEYS).take(self.key_count().unwrap_or(0) - self.extras())
    }

    /// The script's `ARGV`. For another command, all the words after its name.
    pub fn args(&self) -> impl Iterator<Item = &[u8]> {
        let words = self.words().take(self.size().0 - self.extras());
        words.skip(self.key_count().map_or(1, |count| WORDS_BEFORE_KEYS + count))
    }
}

impl Command {
    /// The `EVALSHA` of the values in `packer`, of which the first `key_count` are keys.
    #[inline]
    pub(crate) fn run(script: &'static Script, packer: Packer, key_count: usize) -> Self {
        let purpose = Purpose::Run { script, key_count, has_body: false };
        Self { purpose, storage: Storage::Packed(packer.finish(script, key_count)) }
    }

    pub(crate) fn load(script: &'static Script, source: &str) -> Self {
        let load = Self::plain(redis::cmd("SCRIPT").arg("LOAD").arg(source));
        Self { purpose: Purpose::Load(script), ..load }
    }

    /// `cmd` must not be empty.
    pub(crate) fn plain(cmd: &Cmd) -> Self {
        Self { purpose: Purpose::Plain, storage: Storage::Packed(Packed::from_cmd(cmd)) }
    }

    /// The library's function that it calls or asks for.
    #[inline]
    pub(crate) fn function(&self) -> Option<&'static Function> {
        self.script()?.function()
    }

    /// The text of the script that it runs.
    #[inline]
    pub(crate) fn text(&self) -> Option<&'static ScriptText> {
        self.runs()?.text()
    }

    /// The script or the function that it runs.
    #[inline]
    pub(crate) fn runs(&self) -> Option<&'static Script> {
        match self.purpose {
            Purpose::Run { script, .. } => Some(script),
            Purpose::Load(_) | Purpose::Probe(_) | Purpose::Plain => None,
        }
    }

    /// The script that it is about.
    #[inline]
    pub(crate) fn script(&self) -> Option<&'static Script> {
        match self.purpose {
            Purpose::Run { script, .. } | Purpose::Load(script) | Purpose::Probe(script) => {
                Some(script)
            }
            Purpose::Plain => None,
        }
    }

    #[inline]
    pub(crate) fn is_load(&self) -> bool {
        matches!(self.purpose, Purpose::Load(_))
    }

    /// Whether it names its script by the hash, and so fails on an empty script cache.
    pub(crate) fn needs_cache(&self) -> bool {
        matches!(self.purpose, Purpose::Run { has_body: false, .. }) && self.function().is_none()
    }

    /// Whether its first words are these, in any letter case.
    pub(crate) fn starts_with(&self, expected: &[&str]) -> bool {
        let mut words = self.words();
        expected.iter().all(|one| words.next().is_some_and(|word| is_keyword(word, one)))
    }

    /// Every key whose slot the server checks.
    pub(crate) fn slot_keys(&self) -> Vec<&[u8]> {
        match self.key_count() {
            Some(count) => self.words().skip(WORDS_BEFORE_KEYS).take(count).collect(),
            None => keys::among(&self.words().collect::<Vec<_>>()),
        }
    }

    /// The same call by `EVAL`. It has the same keys, so it goes to the same node.
    pub(crate) fn with_body(&self) -> Self {
        let (Purpose::Run { script, key_count, .. }, Some(text)) = (self.purpose, self.text())
        else {
            return self.clone();
        };
        let name = if script.read_only { "EVAL_RO" } else { "EVAL" };
        let purpose = Purpose::Run { script, key_count, has_body: true };
        Self { purpose, ..self.starting_with(&[name.as_bytes(), text.lua.source.as_bytes()]) }
    }

    /// The same call of a `once` script, with another last key and last argument.
    #[cfg(feature = "once")]
    pub(crate) fn with_extras(&self, key: &[u8], arg: &[u8]) -> Self {
        let words = self.words().take(WORDS_BEFORE_KEYS).chain(self.keys()).chain([key]);
        let words: Vec<_> = words.chain(self.args()).chain([arg]).collect();
        Self { purpose: self.purpose, storage: Storage::Packed(Packed::from_words(&words)) }
    }

    /// The same call without `_RO`, so that a cluster client sends it to the key's primary.
    pub(crate) fn for_primary(&self) -> Cow<'_, Self> {
        match self.script().and(self.words().next()).and_then(|name| name.strip_suffix(b"_RO")) {
            Some(name) => Cow::Owned(self.starting_with(&[name])),
            None => Cow::Borrowed(self),
        }
    }

    /// A copy that an async connection can send without copying it again.
    #[cfg(feature = "aio")]
    #[inline]
    pub(crate) fn copy_as_cmd(&self) -> Self {
        Self { purpose: self.purpose, storage: Storage::Cmd(self.to_cmd().into_owned()) }
    }

    #[cfg(feature = "aio")]
    #[inline]
    pub(crate) fn as_cmd(&self) -> Option<&Cmd> {
        if let Storage::Cmd(cmd) = &self.storage { Some(cmd) } else { None }
    }

    /// The command in the wire format.
    #[inline]
    pub(crate) fn to_bytes(&self) -> Cow<'_, [u8]> {
        match &self.storage {
            Storage::Packed(packed) => packed.as_bytes().into(),
            Storage::Routed(routed) => routed.0.as_bytes().into(),
            Storage::Cmd(cmd) => cmd.get_packed_command().into(),
        }
    }

    #[inline]
    pub(crate) fn to_cmd(&self) -> Cow<'_, Cmd> {
        match &self.storage {
            Storage::Packed(packed) => Cow::Owned(packed.to_cmd()),
            Storage::Routed(routed) => Cow::Owned(routed.0.to_cmd()),
            Storage::Cmd(cmd) => Cow::Borrowed(cmd),
        }
    }

    /// How many words it has, and a bound on their bytes.
    #[inline]
    pub(crate) fn size(&self) -> (usize, usize) {
        match &self.storage {
            Storage::Packed(packed) => (packed.len(), packed.as_bytes().len()),
            Storage::Routed(routed) => (routed.0.len(), routed.0.as_bytes().len()),
            Storage::Cmd(cmd) => (cmd.args_iter().len(), self.words().map(<[u8]>::len).sum()),
        }
    }

    #[inline]
    fn key_count(&self) -> Option<usize> {
        match self.purpose {
            Purpose::Run { key_count, .. } => Some(key_count),
            Purpose::Load(_) | Purpose::Probe(_) | Purpose::Plain => None,
        }
    }

    /// How many keys, and as many arguments, are for the wrapper of `once` and not for the script.
    #[inline]
    fn extras(&self) -> usize {
        usize::from(self.text().is_some_and(|text| text.body_sha1.is_some()))
    }

    /// A copy whose first words are replaced.
    fn starting_with(&self, first: &[&[u8]]) -> Self {
        let words: Vec<_> = first.iter().copied().chain(self.words().skip(first.len())).collect();
        Self { purpose: self.purpose, storage: Storage::Packed(Packed::from_words(&words)) }
    }
}

fn is_keyword(word: &[u8], keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword.as_bytes())
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let command = String::from_utf8_lossy(self.words().next().unwrap_or_default());
        f.debug_struct("Command")
            .field("command", &command)
            .field("script", &self.name())
            .finish_non_exhaustive()
    }
}
