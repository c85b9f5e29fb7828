//! The `RETURN` lines.

use std::iter::repeat;

use super::reader::LineReader;
use super::{Line, RustType, error_case};
use crate::{Diagnostic, Span};

const DEPTH_LIMIT: usize = 32;

const PATTERNS: &str = "a pattern is an integer, a quoted string, `nil`, `true`, `false`, `_`, a \
                        hole `<name: Type>`, or `{…}` of those";

/// The declared reply.
#[derive(Debug)]
pub enum DeclaredReply {
    /// Nothing is declared.
    Raw,
    /// A type, and its `RETURN` line unless the signature gives it.
    Type(RustType, Option<Span>),
    /// One pattern without a name.
    Struct(Case),
    /// Named patterns.
    Enum(Vec<Case>),
}

/// A `RETURN` line with a pattern.
#[derive(Debug)]
pub struct Case {
    /// The variant's name. It is empty for a struct.
    pub name: String,
    /// The pattern.
    pub pattern: Pattern,
    /// The pattern as it is written.
    pub text: String,
    /// What follows `--`.
    pub description: String,
    pub(crate) span: Span,
}

/// A Lua literal with holes.
#[derive(Debug)]
pub enum Pattern {
    /// `_`
    Any,
    /// `<name: Type>`
    Hole(Hole),
    /// `nil`
    Nil,
    /// `false`
    False,
    /// An integer, or `true`
    Int(i64),
    /// A string
    Text(Vec<u8>),
    /// `{…}`
    Array(Vec<Pattern>),
    /// `{err = 'text'}`, which is always a whole case
    Error(String),
}

/// A field of the reply.
#[derive(Debug)]
pub struct Hole {
    /// Its name.
    pub name: String,
    /// Its type. Without one it is a raw value.
    pub ty: Option<RustType>,
}

impl DeclaredReply {
    /// Its `RETURN` lines that have a pattern.
    #[must_use]
    pub fn cases(&self) -> &[Case] {
        match self {
            Self::Raw | Self::Type(..) => &[],
            Self::Struct(case) => std::slice::from_ref(case),
            Self::Enum(cases) => cases,
        }
    }

    /// The types that the header spells for it, each with its line.
    pub(super) fn header_types(&self) -> Vec<(&RustType, Span)> {
        if let Self::Type(ty, Some(line)) = self {
            return vec![(ty, *line)];
        }
        let holes =
            self.cases().iter().flat_map(|it| it.pattern.holes().into_iter().zip(repeat(it.span)));
        holes.filter_map(|(hole, line)| Some((hole.ty.as_ref()?, line))).collect()
    }
}

impl Pattern {
    /// The holes, from left to right.
    pub fn holes(&self) -> Vec<&Hole> {
        match self {
            Self::Hole(hole) => vec![hole],
            Self::Array(items) => items.iter().flat_map(Self::holes).collect(),
            _ => Vec::new(),
        }
    }
}

/// Reads `RETURN` lines that may be prose, such as `RETURN nothing`. Those declare no reply.
///
/// Nor does an `{err = …}` case or a pattern of several lines. Earlier releases took those for prose, so
/// reading them now would change the return type of existing functions.
pub(super) fn unless_prose(lines: &[Line<'_>]) -> DeclaredReply {
    let reply = parse(lines).unwrap_or(DeclaredReply::Raw);
    let is_prose = matches!(&reply, DeclaredReply::Type(ty, _) if ty.reads_as_prose())
        || reply.cases().iter().any(|case| matches!(case.pattern, Pattern::Error(_)))
        || lines.iter().any(|line| line.text.contains('\n'));
    if is_prose { DeclaredReply::Raw } else { reply }
}

/// The description of the only `RETURN` line, if that names a type.
pub(super) fn description(lines: &[Line<'_>]) -> String {
    let [line] = lines else { return String::new() };
    let mut reader = LineReader::new(line);
    reader.rust_type().and_then(|_| reader.description("")).unwrap_or_default()
}

pub(super) fn parse(lines: &[Line<'_>]) -> Result<DeclaredReply, Vec<Diagnostic>> {
    let (mut cases, mut errors) = (Vec::<Case>::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        match one_line(line) {
            Ok(DeclaredReply::Enum(named)) => {
                for case in named {
                    if let Some(first) = cases.iter().find(|known| known.name == case.name) {
                        let title = format!("there are two cases named `{}`", case.name);
                        errors.push(
                            Diagnostic::syntax(line.span, title)
                                .at(first.span, "the first")
                                .help("rename one of them"),
                        );
                    }
                    cases.push(case);
                }
            }
            Ok(reply) if lines.len() == 1 => return Ok(reply),
            Ok(_) => errors.push(
                Diagnostic::syntax(line.span, "with several `RETURN` lines, each needs a name")
                    .at(lines[usize::from(index == 0)].span, "another `RETURN`")
                    .help(
                        "write `RETURN Name = pattern`; a type goes into a hole, as in `RETURN \
                         Found = <value: String>`",
                    ),
            ),
            Err(error) => errors.push(error),
        }
    }
    match (errors.is_empty(), cases.is_empty()) {
        (true, true) => Ok(DeclaredReply::Raw),
        (true, false) => Ok(DeclaredReply::Enum(cases)),
        (false, _) => Err(errors),
    }
}

fn one_line(line: &Line<'_>) -> Result<DeclaredReply, Diagnostic> {
    const END: &str = "put `--` before a description";
    let mut reader = LineReader::new(line);
    let mut ahead = reader;
    let word = ahead.name();
    let name = word.filter(|_| ahead.eat("="));
    if name.is_some() {
        reader = ahead;
    } else if !matches!(word, Some("nil" | "true" | "false" | "_"))
        && (word.is_some() || line.text.starts_with(['(', '[', '&', ':']))
    {
        let ty = reader.rust_type()?;
        let span = reader.since(line.span.start);
        return reader.description(END).map(|_| DeclaredReply::Type(ty, Some(span)));
    }

    reader.skip_blanks();
    let start = reader;
    let pattern = if name.is_some() && error_case::opens(&mut reader) {
        Pattern::Error(error_case::text(&mut reader)?)
    } else {
        pattern(&mut reader, 0)?
    };
    let span = reader.since(line.span.start);
    let mut names: Vec<_> = pattern.holes().into_iter().map(|hole| hole.name.as_str()).collect();
    names.sort_unstable();
    if let Some([name, _]) = names.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Diagnostic::syntax(span, format!("there are two holes named `{name}`"))
            .help("rename one of them"));
    }
    let written = start.rest[..reader.offset() - start.offset()].lines().map(str::trim);
    let case = Case {
        name: name.unwrap_or_default().to_owned(),
        text: written.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" "),
        pattern,
        description: reader.description(END)?,
        span,
    };
    Ok(if name.is_some() { DeclaredReply::Enum(vec![case]) } else { DeclaredReply::Struct(case) })
}

fn pattern(reader: &mut LineReader<'_>, depth: usize) -> Result<Pattern, Diagnostic> {
    reader.skip_blanks();
    let start = *reader;
    if error_case::opens(reader) {
        return Err(error_case::misplaced(start));
    }
    if reader.eat("{") {
        if depth == DEPTH_LIMIT {
            return Err(start.error("this pattern nests too deep", "take the inner part as a hole"));
        }
        let mut items = Vec::new();
        while !reader.eat("}") {
            items.push(pattern(reader, depth + 1)?);
            if !reader.eat(",") && !reader.rest.trim_start().starts_with('}') {
                return Err(reader.error("expected `,` or `}`", PATTERNS));
            }
        }
        return Ok(Pattern::Array(items));
    }
    if reader.eat("<") {
        return reader.hole().map(|(name, ty)| Pattern::Hole(Hole { name: name.to_owned(), ty }));
    }
    if let Some(bytes) = reader.string(PATTERNS)? {
        return Ok(Pattern::Text(bytes));
    }
    let sign = if reader.eat("-") { "-" } else { "" };
    match (sign, reader.take_while(|c| c.is_alphanumeric() || c == '_' || c == '.')) {
        ("", "_") => Ok(Pattern::Any),
        ("", "nil") => Ok(Pattern::Nil),
        ("", "false") => Ok(Pattern::False),
        ("", "true") => Ok(Pattern::Int(1)),
        (_, digits) => format!("{sign}{digits}")
            .parse()
            .map(Pattern::Int)
            .map_err(|_| start.error("expected a pattern", PATTERNS)),
    }
}
