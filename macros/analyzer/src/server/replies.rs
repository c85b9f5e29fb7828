//! What commands return to a script. `replies.txt` describes its own format.

use crate::kinds::Kinds;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReplyShape {
    pub(crate) kinds: Kinds,
    /// What it holds, if it is a table or a string.
    pub(crate) contents: ReplyContents,
}

impl ReplyShape {
    /// Whether it is `false` when its key is missing.
    pub(crate) fn may_be_absent(&self) -> bool {
        self.kinds.contains(Kinds::FALSE) && !self.kinds.contains(Kinds::TABLE)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ReplyContents {
    Any,
    /// A cursor of `SCAN`.
    Cursor,
    Float,
    /// `{ok = '…'}`
    Status,
    /// An array of like items.
    Each(Box<ReplyShape>),
    /// An array of exactly these.
    Items(Vec<ReplyShape>),
}

pub(super) fn parse(text: &str) -> ReplyShape {
    let table = |contents| ReplyShape { kinds: Kinds::TABLE, contents };
    if let Some(item) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return table(ReplyContents::Each(Box::new(parse(item))));
    }
    if let Some(items) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return table(ReplyContents::Items(items.split(',').map(parse).collect()));
    }
    let mut shape = ReplyShape { kinds: Kinds::empty(), ..table(ReplyContents::Any) };
    for word in text.split('|') {
        shape.kinds |= match word {
            "false" => Kinds::FALSE,
            "cursor" | "fraction" => Kinds::STRING,
            "status" | "array" => Kinds::TABLE,
            other => Kinds::of_type(other.as_bytes()),
        };
        match word {
            "cursor" => shape.contents = ReplyContents::Cursor,
            "fraction" => shape.contents = ReplyContents::Float,
            "status" => shape.contents = ReplyContents::Status,
            _ => {}
        }
    }

    shape
}
