//! Writes the `-- allow(name)` comment that silences one finding.

use crate::{Check, Diagnostic, Fix, Source, Span};

/// The edit that allows `finding` in its statement, or in its annotation.
#[must_use]
pub fn allow_fix(source: &Source, statements: &[Span], finding: &Diagnostic) -> Option<Fix> {
    let (check, at) = (finding.check.filter(|&check| check != Check::Syntax)?, finding.span()?);
    let (text, allow) = (&source.text, format!("allow({})", check.name()));
    let rest_of_line = |from: usize| text[from..].split('\n').next().unwrap_or_default();
    let insert = |at, text: String| Some(Fix::insert(at, text));

    let around = statements.iter().filter(|span| (span.start..span.end).contains(&at.start));
    let Some(&statement) = around.min_by_key(|span| span.end - span.start) else {
        // Outside the statements a finding is in a header, where the description can allow it.
        let description = rest_of_line(at.start).find(" --").map(|dashes| at.start + dashes);
        let is_annotation = ["KEYS", "ARGV", "RETURN"]
            .iter()
            .any(|word| rest_of_line(source.line_start(at.start)).to_uppercase().contains(word));
        return insert(description.unwrap_or(at.end), format!(" -- {allow}"))
            .filter(|_| is_annotation);
    };
    // Above a file's first statement is the header, where the comment would cover the whole script.
    let file = source.locate(statement).0;
    let is_first =
        !statements.iter().any(|it| it.start < statement.start && source.locate(*it).0 == file);
    match source.indentation(statement.start) {
        Some(indent) if !is_first => insert(statement.start, format!("-- {allow}\n{indent}")),
        _ if rest_of_line(statement.end).trim().is_empty() => {
            insert(statement.end, format!(" -- {allow}"))
        }
        _ => insert(statement.end, format!(" --[[{allow}]]")),
    }
}
