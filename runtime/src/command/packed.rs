//! A command in wire format, built in one allocation.
//!
//! A `redis::Cmd` takes two allocations and a third when it is sent, and needs the number of keys
//! before the first key, which an iterator does not tell.

use std::ops::Range;

use redis::{Cmd, RedisWrite};

use crate::script::Script;

/// Room for the longest `*n EVALSHA_RO sha numkeys`, which is written last, back to front.
const HEADER_ROOM: usize = 120;

/// A function's name may be longer than a hash.
#[inline]
fn header_room(script: &Script) -> usize {
    HEADER_ROOM + script.function().map_or(0, |function| function.name.len())
}

/// A guess at one value's size. A larger one only makes the buffer grow.
const VALUE_ROOM: usize = 64;

/// One command as a RESP array of bulk strings.
#[derive(Clone)]
pub(crate) struct Packed {
    buffer: Vec<u8>,
    /// Where the command starts in `buffer`.
    start: usize,
    /// How many strings the command has.
    len: usize,
}

impl Packed {
    pub(crate) fn from_cmd(cmd: &Cmd) -> Self {
        Self { buffer: cmd.get_packed_command(), start: 0, len: cmd.args_iter().len() }
    }

    pub(crate) fn from_words(words: &[&[u8]]) -> Self {
        Self::from_cmd(Cmd::new().arg(words))
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// The command's name and arguments.
    #[inline]
    pub(crate) fn words(&self) -> Strings<'_> {
        words_of(self.as_bytes())
    }

    #[inline]
    pub(crate) fn to_cmd(&self) -> Cmd {
        let mut cmd = Cmd::with_capacity(self.len, self.as_bytes().len());
        for word in self.words() {
            cmd.write_arg(word);
        }
        cmd
    }
}

/// The words of a command in the wire format.
#[inline]
pub(crate) fn words_of(command: &[u8]) -> Strings<'_> {
    Strings(split_number(command).map(|(_, rest)| rest).unwrap_or_default())
}

/// The contents of consecutive bulk strings.
#[derive(Default)]
pub(crate) struct Strings<'a>(&'a [u8]);

impl<'a> Iterator for Strings<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let (length, rest) = split_number(self.0)?;
        self.0 = &rest[length + 2..];
        Some(&rest[..length])
    }
}

/// Reads a `*3` or `$3` line.
#[inline]
fn split_number(bytes: &[u8]) -> Option<(usize, &[u8])> {
    // Nearly all have one digit or two.
    match *bytes {
        [] => None,
        [_, ones, b'\r', _, ref rest @ ..] => Some((usize::from(ones - b'0'), rest)),
        [_, tens, ones, b'\r', _, ref rest @ ..] => {
            Some((usize::from((tens - b'0') * 10 + (ones - b'0')), rest))
        }
        [_, ref digits @ ..] => split_long_number(digits),
    }
}

#[cold]
fn split_long_number(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let end = bytes.iter().position(|&byte| byte == b'\r')?;
    Some((str::from_utf8(&bytes[..end]).ok()?.parse().ok()?, &bytes[end + 2..]))
}

/// Builds the [`Packed`] `EVALSHA` of a script, or `FCALL` of a function.
pub(crate) struct Packer {
    buffer: Vec<u8>,
    len: usize,
}

/// Where the bytes of an unfinished value start.
#[derive(Clone, Copy)]
pub struct Mark {
    start: usize,
    guess: Digits,
}

/// How many digits a value's length has.
#[derive(Clone, Copy)]
pub(crate) enum Digits {
    One,
    Two,
}

impl Packer {
    #[inline]
    pub(crate) fn new(script: &Script, values: usize) -> Self {
        let mut buffer = Vec::with_capacity(header_room(script) + values * VALUE_ROOM);
        buffer.resize(header_room(script), 0);
        Self { buffer, len: 0 }
    }

    /// The number of finished values.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Starts a value. Its length comes before it, so a wrong guess at that means moving the value.
    #[inline]
    pub(crate) fn open(&mut self, guess: Digits) -> Mark {
        match guess {
            Digits::One => self.buffer.extend_from_slice(b"$0\r\n"),
            Digits::Two => self.buffer.extend_from_slice(b"$00\r\n"),
        }
        Mark { start: self.buffer.len(), guess }
    }

    #[inline]
    pub(crate) fn bytes(&mut self) -> &mut Vec<u8> {
        &mut self.buffer
    }

    #[expect(clippy::inline_always, reason = "the guess is then a constant")]
    #[inline(always)]
    pub(crate) fn close(&mut self, Mark { start, guess }: Mark) {
        self.len += 1;
        let (length, last) = (self.buffer.len() - start, start - b"0\r\n".len());
        match (guess, u8::try_from(length)) {
            (Digits::One, Ok(length @ 0..10)) => self.buffer[last] += length,
            (Digits::Two, Ok(length @ 10..100)) => {
                self.buffer[last - 1] += length / 10;
                self.buffer[last] += length % 10;
            }
            (Digits::One, _) => self.correct(last..last + 1, length),
            (Digits::Two, _) => self.correct(last - 1..last + 1, length),
        }
        self.buffer.extend_from_slice(b"\r\n");
    }

    fn correct(&mut self, guessed: Range<usize>, length: usize) {
        let mut digits = itoa::Buffer::new();
        let (digits, end) = (digits.format(length).as_bytes(), self.buffer.len());
        let new_end = end - guessed.len() + digits.len();
        self.buffer.resize(end.max(new_end), 0);
        self.buffer.copy_within(guessed.end..end, guessed.start + digits.len());
        self.buffer[guessed.start..][..digits.len()].copy_from_slice(digits);
        self.buffer.truncate(new_end);
    }

    pub(crate) fn finish(mut self, script: &Script, key_count: usize) -> Packed {
        let len = self.len + 3;
        let mut header = Backwards(&mut self.buffer[..header_room(script)]);
        header.put(b"\r\n");
        let digits = header.number(key_count);
        header.put(b"\r\n");
        header.number(digits);
        header.put(b"\r\n$");
        header.put(script.handle().as_bytes());
        if let Some(function) = script.function() {
            header.put(b"\r\n");
            header.number(function.name.len());
        }
        match (script.function(), script.read_only) {
            (None, false) => header.put(b"\r\n$7\r\nEVALSHA\r\n$40\r\n"),
            (None, true) => header.put(b"\r\n$10\r\nEVALSHA_RO\r\n$40\r\n"),
            (Some(_), false) => header.put(b"\r\n$5\r\nFCALL\r\n$"),
            (Some(_), true) => header.put(b"\r\n$8\r\nFCALL_RO\r\n$"),
        }
        header.number(len);
        header.put(b"*");
        let start = header.0.len();
        Packed { buffer: self.buffer, start, len }
    }
}

/// Fills a slice from its end; what is left of it is still free.
struct Backwards<'a>(&'a mut [u8]);

impl Backwards<'_> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        let free = std::mem::take(&mut self.0);
        let (free, taken) = free.split_at_mut(free.len() - bytes.len());
        taken.copy_from_slice(bytes);
        self.0 = free;
    }

    /// Returns the number of digits.
    #[inline]
    fn number(&mut self, number: usize) -> usize {
        if let Ok(digit @ 0..10) = u8::try_from(number) {
            self.put(&[b'0' + digit]);
            return 1;
        }
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(number);
        self.put(digits.as_bytes());
        digits.len()
    }
}
