//! Writes the `-- allow(name)` comment that silences one finding.

use crate::report::Statements;
use crate::{Check, Diagnostic, Fix, Report, Source};

/// Makes the edits that allow the findings of one script.
pub struct AllowFixes<'a> {
    source: &'a Source,
    statements: Statements,
    /// For each of the script's files, where its first statement starts.
    first_starts: Vec<usize>,
}

impl<'a> AllowFixes<'a> {
    /// Indexes the script's statements.
    #[must_use]
    pub fn new(Report { source, statements, .. }: &'a Report) -> Self {
        let mut first_starts = vec![usize::MAX; source.files.len()];
        for &statement in statements {
            let first = &mut first_starts[source.locate(statement).0];
            *first = statement.start.min(*first);
        }
        Self { source, statements: Statements::new(statements), first_starts }
    }

    /// The edit that allows `finding` in its statement, or in its annotation.
    #[must_use]
    pub fn of(&self, finding: &Diagnostic) -> Option<Fix> {
        let (check, at) = (finding.check.filter(|&check| check != Check::Syntax)?, finding.span()?);
        let (source, allow) = (self.source, format!("allow({})", check.name()));
        let Some(statement) = self.statements.holding(at.start) else {
            // The finding is in a header: `-- KEYS[1] spare -- allow(unused)`.
            let rest_of_line = |from| source.text.get(from..)?.lines().next();
            let line = rest_of_line(source.line_start(at.start))?.to_uppercase();
            let description = rest_of_line(at.start)?.find(" --").map(|dashes| at.start + dashes);
            return ["KEYS", "ARGV", "RETURN"]
                .iter()
                .any(|word| line.contains(word))
                .then(|| Fix::insert(description.unwrap_or(at.end), format!(" -- {allow}")));
        };
        // Above a file's first statement is the header, where the comment would cover the whole script.
        let is_first = statement.start == self.first_starts[source.locate(statement).0];
        let mut after = source.text[statement.end..].chars().take_while(|&c| c != '\n');
        Some(match source.indentation(statement.start) {
            Some(indent) if !is_first => {
                Fix::insert(statement.start, format!("-- {allow}\n{indent}"))
            }
            _ if after.all(char::is_whitespace) => {
                Fix::insert(statement.end, format!(" -- {allow}"))
            }
            _ => Fix::insert(statement.end, format!(" --[[{allow}]]")),
        })
    }
}
