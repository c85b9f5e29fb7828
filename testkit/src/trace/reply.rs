//! Shows a script's reply, as the client got it.

use crate::quote::{printable, quoted};
use crate::resp::Frame;

const SHOWN_ITEMS: usize = 12;

/// No further item is begun once the text is this long.
const LONGEST: usize = 800;

/// The last line of a call: `returned 1` or `failed: ERR …`.
pub(super) fn outcome(reply: &Frame) -> String {
    // For `fred`, a script puts its reply into an array, behind a tag.
    let mut items = reply.items();
    let tag = items.next();
    match tag.as_ref().and_then(Frame::string) {
        Some(b"\0boxed") => items.next().map_or("returned nil".to_owned(), |inner| outcome(&inner)),
        Some(b"\0boxed error") => {
            let text = items.next();
            format!("failed: {}", printable(text.as_ref().and_then(Frame::string).unwrap_or(b"")))
        }
        _ if reply.kind() == b'-' => format!("failed: {}", printable(reply.header())),
        _ => {
            let mut text = String::from("returned ");
            write(&mut text, reply);
            text
        }
    }
}

fn write(text: &mut String, reply: &Frame) {
    let shown = match (reply.kind(), reply.header(), reply.string()) {
        (_, _, Some(bytes)) => quoted(bytes),
        (b'_', ..) | (b'$' | b'*', b"-1", _) => "nil".to_owned(),
        (b'#', truth, _) => (truth == b"t").to_string(),
        (b'+', status, _) => format!("{{ok = {}}}", quoted(status)),
        (b'-', error, _) => format!("{{err = {}}}", quoted(error)),
        (b'*' | b'~' | b'%', ..) => return write_items(text, reply),
        (_, number, _) => printable(number),
    };
    text.push_str(&shown);
}

fn write_items(text: &mut String, reply: &Frame) {
    text.push('{');
    for (index, item) in reply.items().enumerate() {
        let is_value_of_map = reply.kind() == b'%' && index % 2 == 1;
        match index {
            0 => {}
            _ if is_value_of_map => text.push_str(" = "),
            _ => text.push_str(", "),
        }
        if index == SHOWN_ITEMS || text.len() > LONGEST {
            text.extend(["... (", &printable(reply.header()), " items)"]);
            break;
        }
        write(text, &item);
    }
    text.push('}');
}
