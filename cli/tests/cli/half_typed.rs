//! The editor, while a line is being typed.

use serde_json::json;

use crate::Folder;
use crate::editor::Editor;

const LIBRARY: &str = "#!lua name=shop
-- KEYS[1] stock: &str
-- ARGV[1] count: u32
redis.register_function('take', function(keys, args)
    local left = redis.call('DECRBY', keys[1], args[1])
    return left
end)
redis.register_function('ping', function() return redis.call('PINGG') end)
";

#[test]
fn a_half_typed_line_hides_neither_the_other_findings_nor_the_hover() {
    let folder = Folder::of(&[]);
    let mut editor = Editor::start(&folder.path(""));
    editor.open("a.lua", LIBRARY);
    for (rest, error) in [(", args[1])", "5:4-10"), ("BY', keys[1], args[1])", "4:28-33")] {
        editor.change("a.lua", &LIBRARY.replace(rest, ""));
        let shown = editor.shown("a.lua");
        assert_eq!(shown, [format!("{error} syntax"), "7:61-68 unknown_command".to_owned()]);
    }

    editor.change("a.lua", &LIBRARY.replace("return left", "if left <"));
    let cursor = json!({
        "textDocument": { "uri": editor.uri("a.lua") },
        "position": { "line": 4, "character": 48 },
    });
    let hover = editor.request("textDocument/hover", cursor).unwrap();
    assert_eq!(hover["contents"]["value"], "count: u32");
}
