//! The builder that a generated function fills, keys first.

use super::list::Tuple;
use super::{Arg, Declared, Group, Item, Unsendable};
use crate::call::{Request, cross_slot};
use crate::command::{Command, Digits, Mark, Packer};
use crate::script::{Labels, Script};
use crate::{Call, Error, FromReply};

/// Lua's stack holds 8,000 values, and Redis 6.2.6 exits when a call comes within six of that.
const UNPACK_LIMIT: usize = 7900;

/// Collects one call's keys and arguments. The first failure is kept for `invoke` to return.
pub struct Encoder {
    script: &'static Script,
    packer: Packer,
    /// Set once the keys are complete.
    key_count: Option<usize>,
    /// How many `ARGV[n?]` entries were left out.
    omitted: usize,
    /// What is added now is the text of a key that the Lua builds.
    is_past_args: bool,
    failure: Option<Error>,
}

#[expect(clippy::must_use_candidate, reason = "only generated code calls these")]
impl Encoder {
    /// Starts a call of `script`, which gets this many `hidden` arguments after its own.
    #[inline]
    pub fn new(script: &'static Script, hidden: usize) -> Self {
        let entries = script.keys.labels.len() + script.args.labels.len() + hidden;
        let packer = Packer::new(script, entries);
        Self { script, packer, key_count: None, omitted: 0, is_past_args: false, failure: None }
    }

    /// Adds a key or an argument.
    #[inline]
    pub fn value<T: Declared<K>, K>(&mut self, value: &T) {
        self.push(|out| value.encode(out));
    }

    /// Adds an `ARGV[n?]` entry.
    pub fn omittable<T: Arg>(&mut self, value: &Option<T>) {
        match value {
            None => self.omitted += 1,
            Some(value) if self.omitted == 0 => self.value(value),
            Some(_) => {
                let (table, position) = self.place();
                self.fail(Error::argument(format!(
                    "{} is `Some` after {} is `None`, so it would take that one's place in ARGV",
                    table.label(position + self.omitted),
                    table.label(position),
                )));
            }
        }
    }

    /// Starts a value, such as a key template.
    #[inline]
    pub fn open(&mut self) -> Mark {
        // Room is left for the value's length: most keys have ten bytes or more, and most arguments fewer.
        self.packer.open(if self.key_count.is_none() { Digits::Two } else { Digits::One })
    }

    /// Adds a template's literal text.
    #[inline]
    pub fn text(&mut self, text: &str) {
        self.packer.bytes().extend_from_slice(text.as_bytes());
    }

    /// Fills a template's hole.
    #[inline]
    pub fn hole(&mut self, value: &impl Arg) {
        if let Err(why) = value.write_one(self.packer.bytes()) {
            self.refuse(why);
        }
    }

    /// Ends a key template.
    #[inline]
    pub fn close(&mut self, mark: Mark) {
        self.packer.close(mark);
    }

    /// Adds a list with no declared item type.
    pub fn list(&mut self, list: impl IntoIterator<Item: Arg>) {
        self.each(list, |encoder, item| encoder.value(&item));
    }

    /// Adds a list of `T`.
    pub fn items<T: Declared<K>, K>(&mut self, list: impl IntoIterator<Item: Item<T>>) {
        self.each(list, |encoder, item| encoder.push(|out| item.write_item(out, T::encode)));
    }

    /// Adds a list of the tuple `T`, flattened.
    pub fn groups<T: Tuple>(&mut self, list: impl IntoIterator<Item: Group<T>>, with: T::Writers) {
        self.each(list, |encoder, group| group.write_group(encoder, with));
    }

    /// Ends the keys, so that what follows goes into `ARGV`.
    #[inline]
    pub fn end_keys(&mut self) {
        self.key_count = Some(self.packer.len());
    }

    /// Ends the declared arguments, so that what follows is hidden.
    #[inline]
    pub fn end_args(&mut self) {
        self.is_past_args = true;
    }

    /// The finished call.
    #[inline]
    pub fn finish<R: FromReply>(self) -> Call<R> {
        Call::new(self.into_request())
    }

    #[inline]
    fn into_request(self) -> Request {
        let script = self.script;
        if let Some(error) = self.failure {
            return Request(Err(error.in_script(script)));
        }
        let command = Command::run(script, self.packer, self.key_count.unwrap_or_default());
        let clash = if script.one_slot { cross_slot(&command) } else { None };
        Request(clash.map_or(Ok(command), Err))
    }

    #[inline]
    pub(super) fn push(&mut self, write: impl FnOnce(&mut Vec<u8>) -> Result<(), Unsendable>) {
        let mark = self.open();
        if let Err(why) = write(self.packer.bytes()) {
            self.refuse(why);
        }
        self.packer.close(mark);
    }

    fn each<T>(&mut self, list: impl IntoIterator<Item = T>, mut add: impl FnMut(&mut Self, T)) {
        let (table, start) = self.place();
        for item in list {
            add(self, item);
        }
        let length = self.place().1 - start;
        if table.unpacked && length > UNPACK_LIMIT {
            self.fail(Error::argument(format!(
                "{} has {length} values, but the script passes it to `unpack`, which is safe up to \
                 {UNPACK_LIMIT}: Lua fails near 8000, and Redis 6.2.6 exits; split the call, or \
                 unpack it in slices with `unpack(t, from, to)`",
                table.label(start)
            )));
        }
    }

    /// The table being filled, and the next position in it.
    fn place(&self) -> (&'static Labels, usize) {
        match self.key_count {
            None => (&self.script.keys, self.packer.len()),
            Some(keys) => (&self.script.args, self.packer.len() - keys),
        }
    }

    #[cold]
    fn refuse(&mut self, why: Unsendable) {
        let (table, position) = self.place();
        let label = if self.is_past_args { "a field of `self`" } else { table.label(position) };
        self.fail(why.into_error(label));
    }

    fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }
}
