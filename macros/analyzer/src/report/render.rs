//! The one place where a diagnostic becomes text.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::{Diagnostic, Location, Source, Span};

/// Places further apart than this get an excerpt each, so that the cost does not grow with the file.
const NEAR_BYTES: usize = 2000;

impl Diagnostic {
    /// The message as the compiler shows it, after its own `error: ` or `warning: `.
    #[must_use]
    pub fn render(&self, source: &Source) -> String {
        let title = match self.check {
            Some(check) => format!("[{}] {}", check.name(), self.title),
            None => self.title.clone(),
        };
        let group = Group::with_title(Level::ERROR.no_name().primary_title(title));
        Renderer::plain().render(&[self.with_details(group, source)])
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
        let title = level.primary_title(&self.title);
        let mut group = Group::with_title(match self.check {
            Some(check) => title.id(check.name()),
            None => title,
        });
        if self.labels.is_empty() {
            let Location { file, line, column } = otherwise;
            group = group.element(Origin::path(file).line(*line).char_column(*column));
        }
        Renderer::styled().render(&[self.with_details(group, source)])
    }

    fn with_details<'a>(&'a self, mut group: Group<'a>, source: &'a Source) -> Group<'a> {
        let mut labels: Vec<_> = self.labels.iter().enumerate().collect();
        while let Some(&(_, &(first, _))) = labels.first() {
            let (file, anchor) = source.locate(first);
            let (near, far) = labels.into_iter().partition(|&(_, &(span, _))| {
                let (other_file, range) = source.locate(span);
                other_file == file && range.start.abs_diff(anchor.start) <= NEAR_BYTES
            });
            group = group.element(excerpt(source, file, &near));
            labels = far;
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let help = self.help.iter().map(|help| Level::HELP.message(help));
        group.elements(notes.chain(help))
    }
}

fn excerpt<'a>(
    source: &'a Source,
    file: usize,
    labels: &Vec<(usize, &'a (Span, String))>,
) -> Snippet<'a, Annotation<'a>> {
    let file = &source.files[file];
    // Only a place's first line is marked: a whole block would bury the message.
    let range = |span| {
        let range = source.locate(span).1;
        range.start..range.end.min(file.line_at(range.start).1.end)
    };
    let starts = || labels.iter().map(|&(_, &(span, _))| range(span).start);
    let (line, first) = file.line_at(starts().min().unwrap_or_default());
    let last = file.line_at(starts().max().unwrap_or_default()).1;
    let annotations = labels.iter().map(|&(index, (span, label))| {
        let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        let range = range(*span);
        let label = Some(label.as_str()).filter(|label| !label.is_empty());
        kind.span(range.start - first.start..range.end - first.start).label(label)
    });
    Snippet::source(&file.shown()[first.start..last.end])
        .path(&file.name)
        .line_start(line)
        .annotations(annotations)
}
