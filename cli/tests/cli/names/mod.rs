//! The names of keys and arguments in the editor.

mod completion;
mod rename;
mod use_names;

use std::fs;

use lsp_server::ResponseError;
use lsp_types::{Position, TextEdit, WorkspaceEdit};
use serde_json::{Value, json};

use crate::editor::Editor;
use crate::{Folder, MANIFEST};

const BLOCK: &str = r#"#[redis_script]
impl Queue {
    #[key("<self.name>:due")]
    fn due(&self);
    #[key("<self.name>:job:<id>")]
    fn job(&self, id: &str);
    #[script]
    fn push(&self, id: &str, body: &str) { "return redis.call('SET', KEYS.job, ARGV.body)" }
}"#;

/// A package, and an editor that has opened only the file with the cursor. A `§` marks the cursor.
struct Scene {
    editor: Editor,
    folder: Folder,
    names: Vec<String>,
    cursor: Value,
}

impl Scene {
    fn of(files: &[(&str, &str)]) -> Self {
        let folder = Folder::of(&[("Cargo.toml", MANIFEST)]);
        for (name, text) in files {
            folder.write(name, text.replace('§', ""));
        }
        let (name, text) = files.iter().find(|(_, text)| text.contains('§')).unwrap();
        let mut editor = Editor::start(&folder.path(""));
        editor.open(name, &text.replace('§', ""));
        let lines: Vec<_> = text.split_once('§').unwrap().0.split('\n').collect();
        let units = lines.last().unwrap().encode_utf16().count();
        let position = json!({ "line": lines.len() - 1, "character": units });
        let cursor = json!({
            "textDocument": { "uri": editor.uri(name) },
            "position": position,
            "range": { "start": position, "end": position },
        });
        Self { editor, folder, names: files.iter().map(|it| it.0.to_owned()).collect(), cursor }
    }

    fn ask(&mut self, method: &str) -> Result<Value, ResponseError> {
        self.editor.request(&format!("textDocument/{method}"), self.cursor.clone())
    }

    /// Saves the edit, and returns the texts of all the files.
    fn apply(&self, edit: WorkspaceEdit) -> Vec<String> {
        for (uri, edits) in edit.changes.unwrap_or_default() {
            let path = uri.to_file_path().unwrap();
            fs::write(&path, edited(&fs::read_to_string(&path).unwrap(), edits)).unwrap();
        }
        self.names.iter().map(|name| fs::read_to_string(self.folder.path(name)).unwrap()).collect()
    }
}

fn edited(text: &str, mut edits: Vec<TextEdit>) -> String {
    let offset = |Position { line, character }| {
        let start: usize = text.split_inclusive('\n').take(line as usize).map(str::len).sum();
        let units: Vec<_> = text[start..].encode_utf16().take(character as usize).collect();
        start + String::from_utf16(&units).unwrap().len()
    };
    edits.sort_by_key(|edit| edit.range.start);
    let mut edited = text.to_owned();
    for TextEdit { range, new_text } in edits.iter().rev() {
        edited.replace_range(offset(range.start)..offset(range.end), new_text);
    }
    edited
}

/// Splits each `«old|new»`, and gives the text before and after the edit.
fn before_and_after(text: &str) -> [String; 2] {
    [0, 1].map(|side| {
        let parts = text.split(['«', '»']).enumerate();
        parts
            .map(|(at, it)| if at % 2 == 0 { it } else { it.split('|').nth(side).unwrap() })
            .collect()
    })
}

/// The scene before an edit, and the texts that it should give.
fn expecting(files: &[(&str, &str)]) -> (Scene, Vec<String>) {
    let texts: Vec<_> = files.iter().map(|(_, text)| before_and_after(text)).collect();
    let before: Vec<_> =
        files.iter().zip(&texts).map(|(file, texts)| (file.0, &*texts[0])).collect();
    (Scene::of(&before), texts.iter().map(|[_, after]| after.replace('§', "")).collect())
}

#[test]
fn no_half_typed_text_makes_a_request_fail() {
    let text = "#!lua name=a\n-- KEYS[1] é = <n>\n-- ARGV[1] n\n\
                redis.register_function('b', function(k, a)\nreturn k[1], k['é'], a.n end)";
    let mut scene = Scene::of(&[("a.lua", "§")]);
    scene.cursor["newName"] = json!("end");
    for (end, _) in text.char_indices() {
        let lines: Vec<_> = text[..end].split('\n').collect();
        let units = lines.last().unwrap().chars().count();
        scene.cursor["position"] = json!({ "line": lines.len() - 1, "character": units });
        let without_one = text[..end].chars().chain(text[end..].chars().skip(1)).collect();
        for typed in [text[..end].to_owned(), without_one] {
            scene.editor.change("a.lua", &typed);
            for method in ["completion", "hover", "prepareRename"] {
                scene.ask(method).expect(&typed);
            }
            // That code is a refusal, and a panic would have another.
            assert!(scene.ask("rename").err().is_none_or(|it| it.code == -32803), "{typed}");
        }
    }
}
