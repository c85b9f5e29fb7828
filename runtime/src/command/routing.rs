//! The commands that look for a library and load it, on the node that a key belongs to.

use super::{Command, Packed, Purpose, Storage};

impl Command {
    /// A copy of a command without keys that a cluster client must send to the primary of `key`.
    pub(crate) fn routed_by(&self, key: Option<&[u8]>) -> Self {
        let Some(key) = key else { return self.clone() };
        let packed = Packed::from_cmd(&self.to_cmd());
        Self { purpose: self.purpose, storage: Storage::Routed(Box::new((packed, key.to_vec()))) }
    }

    /// For a command from [`routed_by`](Self::routed_by): `EVAL "" 1 key`, and then the command. The
    /// `redis` crate takes no routing key, but sends a whole pipeline to the node of its first key.
    #[inline]
    pub(crate) fn as_routed_pipeline(&self) -> Option<[Self; 2]> {
        let Storage::Routed(routed) = &self.storage else { return None };
        Some(Self::behind_anchor(&routed.1, routed.0.clone()))
    }

    /// The same for the probe of a fixed name. It is malformed on purpose, so a wrong node would answer it
    /// instead of redirecting it.
    pub(crate) fn as_routed_probe(&self) -> Option<[Self; 2]> {
        let is_malformed = self.runs().is_none() && self.function()?.library.suffix.is_none();
        let key = self.routing_key().filter(|_| is_malformed)?;
        Some(Self::behind_anchor(key, Packed::from_cmd(&self.to_cmd())))
    }

    fn behind_anchor(key: &[u8], command: Packed) -> [Self; 2] {
        let plain = |packed| Self { purpose: Purpose::Plain, storage: Storage::Packed(packed) };
        [Packed::from_words(&[b"EVAL", b"", b"1", key]), command].map(plain)
    }

    /// For a function's call, a command that fails as it would without the library, and never runs it.
    pub(crate) fn probe(&self, key: Option<&[u8]>) -> Option<Self> {
        let (script, function) = self.runs().zip(self.function())?;
        let (name, key_count) = match function.library.suffix {
            // Every version has a function of that name, which does nothing.
            Some(suffix) => (suffix, if key.is_some() { "1" } else { "0" }),
            // Two keys are announced and at most one is sent. The server looks for the function first, and
            // then refuses the call.
            None => (function.name, "2"),
        };
        let words = [self.words().next()?, name.as_bytes(), key_count.as_bytes()];
        let packed = Packed::from_words(&words.into_iter().chain(key).collect::<Vec<_>>());
        Some(Self { purpose: Purpose::Probe(script), storage: Storage::Packed(packed) })
    }
}
