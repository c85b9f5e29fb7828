//! Shows bytes so that binary or huge ones do a terminal no harm.

use std::fmt::Write;

const SHOWN_BYTES: usize = 60;
const MESSAGE_BYTES: usize = 400;

/// The bytes as a Lua string, as the probes show them too. A long one is cut short, and its length follows.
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

/// A message, such as an error, without control characters. A very long one is cut off.
pub(crate) fn printable(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MESSAGE_BYTES)]);
    text.replace(char::is_control, " ") + if bytes.len() > MESSAGE_BYTES { "..." } else { "" }
}
