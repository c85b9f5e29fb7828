//! Shows bytes so that binary or huge ones do a terminal no harm.

use std::fmt::Write;

const SHOWN_BYTES: usize = 60;

/// The bytes as a Lua string. A long one is cut off, and followed by its length.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from("'");
    for &byte in bytes.iter().take(SHOWN_BYTES) {
        _ = match byte {
            b'\'' | b'\\' => write!(text, "\\{}", char::from(byte)),
            b' '..=b'~' => text.write_char(byte.into()),
            _ => write!(text, "\\{byte:03}"),
        };
    }
    text.push('\'');
    if bytes.len() > SHOWN_BYTES {
        _ = write!(text, "... ({} bytes)", bytes.len());
    }
    text
}
