//! Runs `full_moon` on an outline of the script.
//!
//! The outline of `f( "a", 0x1p4 ) -- b` is `f('',0 )`. It has no comments and hardly any blanks to
//! lex again, and nothing that `full_moon` reads otherwise than Lua 5.1 does: it refuses `0x1p4` and a
//! form feed, accepts `1and 2` and `"\300"`, and panics on a backtick.

use full_moon::ast::{AstResult, Block};
use full_moon::tokenizer::Token;
use full_moon::{Error, LuaVersion};

use super::Word;
use crate::lex::TokenKind;

pub(super) struct Tree {
    result: AstResult,
    /// For each byte of the outline and for its end, the index of the word there.
    word_at: Vec<usize>,
}

pub(super) fn parse(words: &[Word<'_>]) -> Tree {
    let (mut outline, mut word_at, mut last) = (String::new(), Vec::new(), b' ');
    for (index, word) in words.iter().enumerate() {
        let text = match word.kind {
            TokenKind::Word | TokenKind::Symbol => word.text,
            TokenKind::Number => "0 ",
            TokenKind::String => "''",
            // No Lua has this.
            TokenKind::Invalid => ";;",
        };
        if could_merge(last, text.as_bytes()[0]) {
            outline.push(' ');
        }
        outline.push_str(text);
        word_at.resize(outline.len(), index);
        last = text.as_bytes()[text.len() - 1];
    }
    word_at.push(words.len());
    Tree { result: full_moon::parse_fallible(&outline, LuaVersion::lua51()), word_at }
}

/// Whether two tokens need a space between these characters, as `local a` and `- -` do.
fn could_merge(left: u8, right: u8) -> bool {
    let is_letter = |byte| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_');
    let is_sign =
        |byte| matches!(byte, b'%' | b'*' | b'+' | b'-'..=b':' | b'<'..=b'>' | b'[' | b'^');
    (is_letter(left) && is_letter(right)) || (is_sign(left) && is_sign(right))
}

impl Tree {
    pub(super) fn block(&self) -> &Block {
        self.result.ast().nodes()
    }

    pub(super) fn index_of(&self, token: &Token) -> usize {
        self.word_at[token.start_position().bytes()]
    }

    /// The index of the word that `full_moon` blames, and its message.
    pub(super) fn first_error(&self) -> Option<(usize, &str)> {
        self.result.errors().first().map(|error| match error {
            Error::AstError(error) => (self.index_of(error.token()), error.error_message()),
            Error::TokenizerError(error) => (self.word_at[error.position().bytes()], "unexpected"),
        })
    }
}
