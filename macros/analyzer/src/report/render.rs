//! The one place where a diagnostic becomes text.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::{Diagnostic, Location, Source, Span};

/// Places further apart than this get an excerpt each, so that the cost does not grow with the file.
const NEAR_BYTES: usize = 2000;
/// How much of a long line an excerpt keeps on each side of its places. That is more than is shown.
const MARGIN_BYTES: usize = 400;
/// A finding's further places get no excerpt, and are only listed.
const PLACES_SHOWN: usize = 6;

impl Diagnostic {
    /// The message as the compiler shows it, after its own `error: ` or `warning: `.
    #[must_use]
    pub fn render(&self, source: &Source) -> String {
        let title = match self.check {
            Some(check) => format!("[{}] {}", check.name(), self.title),
            None => self.title.clone(),
        };
        let group = Group::with_title(Level::ERROR.no_name().primary_title(title));
        Renderer::plain().render(&self.with_details(group, &Level::ERROR, source))
    }

    /// The whole message, in colour. Without a place in the Lua, it points at `otherwise`.
    #[must_use]
    pub fn render_in_colour(
        &self,
        level: crate::Level,
        source: &Source,
        otherwise: &Location,
    ) -> String {
        let level = if level == crate::Level::Deny { Level::ERROR } else { Level::WARNING };
        let title = level.clone().primary_title(&self.title);
        let mut group = Group::with_title(match self.check {
            Some(check) => title.id(check.name()),
            None => title,
        });
        if self.labels.is_empty() {
            let Location { file, line, column } = otherwise;
            group = group.element(Origin::path(file).line(*line).char_column(*column));
        }
        Renderer::styled().render(&self.with_details(group, &level, source))
    }

    fn with_details<'a>(
        &'a self,
        mut group: Group<'a>,
        level: &Level<'a>,
        source: &'a Source,
    ) -> Vec<Group<'a>> {
        let mut groups = Vec::new();
        let mut labels: Vec<_> = self.labels.iter().enumerate().take(PLACES_SHOWN).collect();
        while let Some(&(_, &(first, _))) = labels.first() {
            let (file, anchor) = source.locate(first);
            let (near, far) = labels.into_iter().partition(|&(_, &(span, _))| {
                let (other_file, range) = source.locate(span);
                other_file == file && range.start.abs_diff(anchor.start) <= NEAR_BYTES
            });
            let (snippet, starts_mid_line) = excerpt(source, file, &near);
            let file = &source.files[file];
            group = if starts_mid_line {
                // The renderer would count the column from the cut, so the place is given apart.
                let (line, column) = file.line_and_column(anchor.start);
                groups.push(group.element(Origin::path(&file.name).line(line).char_column(column)));
                Group::with_level(level.clone()).element(snippet)
            } else {
                group.element(snippet.path(&file.name))
            };
            labels = far;
        }
        if self.labels.len() > PLACES_SHOWN {
            let position = |&(span, _): &(Span, _)| {
                let (file, line, column) = source.position(span);
                format!("{file}:{line}:{column}")
            };
            let positions: Vec<_> = self.labels[PLACES_SHOWN..].iter().map(position).collect();
            group = group.element(Level::NOTE.message(format!("also at {}", positions.join(", "))));
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let help = self.help.iter().map(|help| Level::HELP.message(help));
        groups.push(group.elements(notes.chain(help)));
        groups
    }
}

/// The text around the labels, and whether the start of its first line is cut off.
fn excerpt<'a>(
    source: &'a Source,
    file: usize,
    labels: &Vec<(usize, &'a (Span, String))>,
) -> (Snippet<'a, Annotation<'a>>, bool) {
    let file = &source.files[file];
    // Only a place's first line is marked: a whole block would bury the message.
    let range = |span| {
        let range = source.locate(span).1;
        range.start..range.end.min(file.line_at(range.start).1.end)
    };
    let starts = || labels.iter().map(|&(_, &(span, _))| range(span).start);
    let [first, last] = [starts().min(), starts().max()].map(Option::unwrap_or_default);
    let ((line, first_line), (_, last_line)) = (file.line_at(first), file.line_at(last));
    let boundary = |at| (0..=at).rfind(|&at| file.shown().is_char_boundary(at)).unwrap_or(0);
    let from = boundary(first_line.start.max(first.saturating_sub(MARGIN_BYTES)));
    let to = boundary(last_line.end.min(last + MARGIN_BYTES));
    let annotations = labels.iter().map(|&(index, (span, label))| {
        let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        let range = range(*span);
        let label = Some(label.as_str()).filter(|label| !label.is_empty());
        kind.span(range.start - from..range.end.min(to) - from).label(label)
    });
    let snippet = Snippet::source(&file.shown()[from..to]).line_start(line);
    (snippet.annotations(annotations), from > first_line.start)
}
