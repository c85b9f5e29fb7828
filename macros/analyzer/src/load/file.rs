//! One file of a script, and the lines that its user sees.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::inline::Spelling;

/// One file that was read, or the string literal in one.
#[derive(Debug, Default)]
pub struct File {
    /// Its path as messages show it.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
    /// Its Lua, without a byte-order mark and with LF line ends.
    pub text: String,
    /// Whether `text` is the file byte for byte.
    pub verbatim: bool,
    /// How many bytes were read.
    pub(super) size: usize,
    /// The first byte that is not UTF-8.
    pub(super) bad_byte: Option<u8>,
    /// How a Rust file writes `text`.
    spelling: Option<Spelling>,
    line_starts: OnceLock<Vec<usize>>,
    /// The shown bytes that continue a character, and so take no column.
    continuations: OnceLock<Vec<usize>>,
}

impl File {
    pub(super) fn new(name: String, path: PathBuf, bytes: &[u8]) -> Self {
        let text = lua_text(bytes);
        let bad_byte = str::from_utf8(bytes).err().map(|error| bytes[error.valid_up_to()]);
        let (verbatim, size) = (text.as_bytes() == bytes, bytes.len());
        Self { name, path, text, verbatim, size, bad_byte, ..Self::default() }
    }

    pub(super) fn inline(name: String, path: PathBuf, text: String, spelling: Spelling) -> Self {
        Self { name, path, size: text.len(), text, spelling: Some(spelling), ..Self::default() }
    }

    /// Whether the Lua is a string in a Rust file.
    #[must_use]
    pub fn is_inline(&self) -> bool {
        self.spelling.is_some()
    }

    /// `lua` with the escapes that this file needs. It is `None` if `lua` would end a raw string.
    #[must_use]
    pub fn spell(&self, lua: &str) -> Option<String> {
        match self.spelling.as_ref().map(|spelling| spelling.shown.trim_start()) {
            None => Some(lua.to_owned()),
            Some(literal) if literal.starts_with('r') => {
                let closing = &literal[literal.rfind('"')?..];
                (!lua.contains(closing)).then(|| lua.to_owned())
            }
            Some(_) => Some(lua.replace('\\', "\\\\").replace('"', "\\\"")),
        }
    }

    /// The folder that its includes are relative to.
    pub(super) fn folder(&self) -> &Path {
        Path::new(&self.name).parent().filter(|_| !self.is_inline()).unwrap_or(Path::new(""))
    }

    /// What the user sees: `text`, or the literal with its quotes and escapes.
    pub(crate) fn shown(&self) -> &str {
        self.spelling.as_ref().map_or(&self.text, |spelling| &spelling.shown)
    }

    /// Where these bytes of `text` are in what is shown.
    pub(super) fn show(&self, range: Range<usize>) -> Range<usize> {
        match &self.spelling {
            Some(spelling) => spelling.show(range),
            None => range,
        }
    }

    /// The number of the line that holds a shown byte, and its bytes without the line end.
    pub(crate) fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let shown = self.shown();
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(shown.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let index = starts.partition_point(|&start| start <= offset) - 1;
        let first = self.spelling.as_ref().map_or(1, |spelling| spelling.first_line);
        (first + index, starts[index]..starts.get(index + 1).map_or(shown.len(), |next| next - 1))
    }

    /// The line and column of a shown byte, counted from 1. A column counts characters.
    pub(crate) fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let (line, bytes) = self.line_at(offset);
        let shown = self.shown();
        let continuations = self
            .continuations
            .get_or_init(|| (0..shown.len()).filter(|&at| !shown.is_char_boundary(at)).collect());
        let characters_before = |at| at - continuations.partition_point(|&byte| byte < at);
        (line, characters_before(offset) - characters_before(bytes.start) + 1)
    }
}

/// A file's text without a byte-order mark, and with LF line ends. Lua takes a lone CR for one too.
#[must_use]
pub fn lua_text(bytes: &[u8]) -> String {
    let saved = String::from_utf8_lossy(bytes);
    saved.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}
