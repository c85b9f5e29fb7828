//! Parses around one half-typed line, so that the rest of the file is still checked.
//!
//! `full_moon`'s own recovery drops an `if` that lacks its `then`, and closes the function around it
//! with the `if`'s `end`, which would give false findings. So this puts a stand-in in the place of the
//! line, and takes the first that lets the whole file parse.

use std::ops::Range;

use super::ast::{BrokenLine, Chunk};
use super::stand_in::{STAND_INS, spell};
use super::{Word, chunk, mistake, nesting, parse, words};
use crate::lex::Lexed;
use crate::{Check, Diagnostic};

/// Each attempt parses the whole file, so a larger one gets none.
const MOST_TOKENS: usize = 100_000;

/// A line such as `f(` swallows the start of the next ones, so the error can be this far below it.
const LINES_ABOVE: usize = 3;

/// These report that something is missing, such as a use, a `return` or a test. The line may have it.
const ABOUT_ABSENCE: [Check; 15] = [
    Check::Unused,
    Check::MissingReturn,
    Check::MissingValue,
    Check::IgnoredError,
    Check::KeyAsValue,
    Check::Unpack,
    Check::Loop,
    Check::LossyReply,
    Check::ConstantCondition,
    Check::Scan,
    Check::KeyType,
    Check::HashField,
    Check::LostExpiry,
    Check::Registration,
    Check::HeaderMismatch,
];

impl BrokenLine {
    fn new(line: &[Word<'_>], stand_in: &str) -> Self {
        let declares = ["local", "for"].iter().any(|keyword| keyword.starts_with(line[0].text));
        let has = |text| line.iter().any(|word| word.text == text);
        let may_declare_more = if stand_in.contains("function") {
            !(has("function") && has(")"))
        } else {
            declares && !has("=") && (has("local") || !has("in"))
        };
        Self { span: line[0].span.to(line[line.len() - 1].span), may_declare_more }
    }

    /// Whether `finding` may be there only because this line is not finished.
    pub(crate) fn may_cause(self, finding: &Diagnostic) -> bool {
        let mut places = finding.labels.iter().map(|(span, _)| span);
        match finding.check {
            None | Some(Check::Syntax) => false,
            // A finding that is no proof usually rests on a missing test too.
            Some(check) if ABOUT_ABSENCE.contains(&check) || !finding.is_proven => true,
            Some(Check::Global) if self.may_declare_more => {
                places.any(|it| self.span.start < it.end)
            }
            _ => places.any(|it| self.span.start < it.end && it.start < self.span.end),
        }
    }
}

/// Like [`chunk`], but after a mistake it may still give a tree, which then has a `broken_line`.
pub(crate) fn leniently<'s>(
    text: &'s str,
    lexed: &Lexed,
    found: &mut Vec<Diagnostic>,
) -> Option<Chunk<'s>> {
    let errors = match chunk(text, lexed) {
        Ok(chunk) => return Some(chunk),
        Err(errors) => errors,
    };
    let is_small = lexed.tokens.len() <= MOST_TOKENS;
    let recovered = is_small.then(|| recover(text, &words(text, lexed), &errors[0])).flatten();
    found.extend(errors);
    recovered
}

fn recover<'s>(text: &'s str, words: &[Word<'s>], error: &Diagnostic) -> Option<Chunk<'s>> {
    let suspects = suspects(text, words, error)?;
    let mut attempts = STAND_INS.iter().flat_map(|it| suspects.iter().map(move |line| (it, line)));
    attempts.find_map(|(&(start, stand_in), line)| {
        let (above, own, below) = (&words[..line.start], &words[line.clone()], &words[line.end..]);
        let spelled = own[0].text.starts_with(start).then(|| spell(stand_in, own, above))?;
        let chunk = parse(text, &[above, &spelled, below].concat()).ok()?;
        Some(Chunk { broken_line: Some(BrokenLine::new(own, stand_in)), ..chunk })
    })
}

/// The lines that may be the broken one, nearest first, as ranges of words.
fn suspects(text: &str, words: &[Word<'_>], error: &Diagnostic) -> Option<Vec<Range<usize>>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in words.chunk_by(|a, b| !text[a.span.end..b.span.start].contains('\n')) {
        lines.push(start..start + line.len());
        start += line.len();
    }
    if error.title.starts_with("expected `end`") || error.title.starts_with("expected `until`") {
        // The error is far below the block that lacks its `end`. Only the indentation can tell which.
        lines.retain(|line| opens_an_empty_block(text, words, line));
        return (lines.len() == 1).then_some(lines);
    }
    let place = error.span()?;
    let at = words.iter().position(|word| word.span.end >= place.end)?;
    // Nothing tells which `end` is one too many.
    let is_surplus = error.title.contains(mistake::STATEMENT) && mistake::ends_block(words, at);
    let upwards = lines.into_iter().rev().skip_while(|line| line.start > at);
    (!is_surplus).then(|| upwards.take(1 + LINES_ABOVE).collect())
}

/// Whether `line` opens a block, and the next is neither indented further nor that block's `end`.
fn opens_an_empty_block(text: &str, words: &[Word<'_>], line: &Range<usize>) -> bool {
    let indent = |word: &Word<'_>| text[..word.span.start].rsplit('\n').next().map(str::len);
    let (own, next) = (indent(&words[line.start]), words.get(line.end).and_then(indent));
    let continues = next > own || (next == own && mistake::ends_block(words, line.end));
    words[line.clone()].iter().map(nesting::step).sum::<isize>() > 0 && !continues
}
