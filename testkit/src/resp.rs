//! Cuts Redis' protocol into frames. They stay bytes, so that what is passed on is exactly what came.

use std::io::{self, BufRead, Read};

/// One request or reply, with all that is nested in it.
#[derive(Clone, Debug)]
pub(crate) struct Frame(pub(crate) Vec<u8>);

impl Frame {
    /// A line that is no frame, such as an inline command, is returned as one.
    pub(crate) fn read(input: &mut impl BufRead) -> io::Result<Self> {
        let (mut bytes, mut missing) = (Vec::new(), 1_u64);
        while missing > 0 {
            let start = bytes.len();
            // An error's text may hold a lone LF.
            while bytes.len() == start || (bytes[start] == b'-' && !bytes.ends_with(b"\r\n")) {
                if input.read_until(b'\n', &mut bytes)? == 0 {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            missing -= 1;
            let count = str::from_utf8(&bytes[start + 1..]).ok();
            let Some(count) = count.and_then(|it| it.trim_end().parse::<u32>().ok()).map(u64::from)
            else {
                continue;
            };
            match bytes[start] {
                b'$' | b'=' | b'!' => _ = input.by_ref().take(count + 2).read_to_end(&mut bytes)?,
                b'*' | b'~' | b'>' => missing += count,
                b'%' => missing += 2 * count,
                // Attributes come before the value that they describe.
                b'|' => missing += 2 * count + 1,
                _ => {}
            }
        }
        Ok(Self(bytes))
    }

    /// A request of these words.
    pub(crate) fn request(words: &[Vec<u8>]) -> Self {
        Self(redis::Cmd::new().arg(words).get_packed_command())
    }

    /// Its first byte, which says what it is.
    pub(crate) fn kind(&self) -> u8 {
        self.0[0]
    }

    /// Its first line after that byte: a status, an error, a number or a length.
    pub(crate) fn header(&self) -> &[u8] {
        let end = self.0.windows(2).position(|pair| pair == b"\r\n");
        self.0.get(1..end.unwrap_or(self.0.len())).unwrap_or_default()
    }

    /// The bytes of a string. A nil has none.
    pub(crate) fn string(&self) -> Option<&[u8]> {
        let body = self.body().strip_suffix(b"\r\n");
        body.filter(|_| matches!(self.kind(), b'$' | b'=' | b'!'))
    }

    /// What is in an array, a set or a map.
    pub(crate) fn items(&self) -> impl Iterator<Item = Self> {
        let mut rest = if b"*~>%".contains(&self.kind()) { self.body() } else { &[] };
        std::iter::from_fn(move || Self::read(&mut rest).ok())
    }

    /// The words of a request.
    pub(crate) fn words(&self) -> Box<dyn Iterator<Item = Vec<u8>> + '_> {
        if self.kind() == b'*' {
            return Box::new(self.items().map(|word| word.string().unwrap_or_default().to_vec()));
        }
        let words = self.0.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        Box::new(words.map(<[u8]>::to_vec))
    }

    /// Replaces each `old` in it by `new`, which has the same length.
    pub(crate) fn replace(&mut self, old: &str, new: &str) {
        while let Some(at) = self.0.windows(old.len()).position(|it| it == old.as_bytes()) {
            self.0[at..at + old.len()].copy_from_slice(new.as_bytes());
        }
    }

    fn body(&self) -> &[u8] {
        self.0.get(self.header().len() + 3..).unwrap_or_default()
    }
}
