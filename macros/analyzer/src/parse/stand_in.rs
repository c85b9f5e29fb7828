//! Lua that takes the place of a half-typed line, and may do all that the finished line could.

use std::collections::BTreeSet;

use full_moon::LuaVersion;
use full_moon::tokenizer::Symbol;

use super::Word;
use crate::lex::TokenKind;
use crate::server::sandbox;

const UNKNOWN: &str = "__unknown";

/// Statements that may use, change or declare each of the line's names, and may return.
///
/// Here and in [`STAND_INS`], `?` is an unknown value, `READ` lists the line's names, and `SET` those
/// of them that are not the server's.
const ANYTHING: &str = "local ? = ? ( READ ) if ? then SET = ? ( ) end \
                        if ? ( ) then return ? ( ) end local SET = ? ( ) ;";

/// How the line starts, and what it may have been meant to be. The likeliest comes first.
pub(super) const STAND_INS: [(&str, &str); 20] = [
    ("ret", "ANYTHING do return ? ( ) end"),
    ("error", "ANYTHING do return ? ( ) end"),
    ("elsei", "elseif ? ( READ ) then ANYTHING"),
    ("els", "else ANYTHING"),
    ("els", "elseif ? ( ) then ANYTHING"),
    ("", "ANYTHING"),
    ("e", "end"),
    ("e", "end )"),
    ("u", "until ? ( READ )"),
    ("if", "ANYTHING if ? ( ) then"),
    ("for", "ANYTHING while ? ( ) do"),
    ("wh", "ANYTHING while ? ( ) do"),
    ("", "ANYTHING ? . f = function ( ... )"),
    ("", "ANYTHING ? ( function ( ... )"),
    ("", "? ( READ ) ,"),
    ("", "ANYTHING ? . f = {"),
    ("", "ANYTHING ? ( ? ,"),
    ("", "? ( READ ) )"),
    ("", "? ( READ )"),
    ("", ""),
];

/// The words of `stand_in`, each with the place of the whole `line`. `above` is all that precedes it.
pub(super) fn spell<'s>(
    stand_in: &'static str,
    line: &[Word<'s>],
    above: &[Word<'s>],
) -> Vec<Word<'s>> {
    let (read, set) = names(line, above);
    let list = |names: &BTreeSet<&'s str>| {
        [UNKNOWN].into_iter().chain(names.iter().flat_map(|&name| [",", name])).collect()
    };
    let parts = stand_in
        .split(' ')
        .flat_map(|part| if part == "ANYTHING" { ANYTHING } else { part }.split_whitespace());
    let texts = parts.flat_map(|part| match part {
        "READ" => list(&read),
        "SET" => list(&set),
        "?" => vec![UNKNOWN],
        _ => vec![part],
    });
    let span = line[0].span.to(line[line.len() - 1].span);
    texts.map(|text| Word { text, kind: TokenKind::Word, span }).collect()
}

/// The names that the finished line may read, and those that it may set.
fn names<'s>(line: &[Word<'s>], above: &[Word<'s>]) -> (BTreeSet<&'s str>, BTreeSet<&'s str>) {
    let (mut read, mut set) = (BTreeSet::new(), BTreeSet::new());
    let text_at = |index: usize| line.get(index).map_or("", |word| word.text);
    for (index, word) in line.iter().enumerate().filter(|(_, word)| is_name(word)) {
        let is_servers = sandbox::global(word.text.as_bytes()).is_some();
        match (text_at(index.wrapping_sub(1)), text_at(index + 1)) {
            ("." | ":", _) => {}
            (before, _) if before == "local" || !is_servers => _ = set.insert(word.text),
            // As in `table.remove(ARGV, 1)`.
            (_, "," | ")") => _ = read.insert(word.text),
            _ => {}
        }
    }
    read.extend(&set);
    // `a, res` may become `a, result = 1, 2`.
    if let Some(start) = line.last().filter(|_| line.iter().all(|it| is_name(it) || it.text == ","))
    {
        let declared =
            above.windows(2).filter(|it| matches!(it[0].text, "local" | ",") && is_name(&it[1]));
        set.extend(declared.map(|it| it[1].text).filter(|name| name.starts_with(start.text)));
    }
    (read, set)
}

fn is_name(word: &Word<'_>) -> bool {
    word.kind == TokenKind::Word && Symbol::from_str(word.text, LuaVersion::lua51()).is_none()
}
