//! Two editors save one document, and the second is told of the conflict.

use redis::TypedCommands;
use redis_script::cas::{Cas, Digest, Expect, Outcome};
use test_servers::Example;

const DOCUMENT: &str = "example:document";

fn main() -> redis::RedisResult<()> {
    let server = Example::start()?;
    let mut con = server.client.get_connection()?;
    con.set_ex(DOCUMENT, "A draft.", 60)?;
    let cas = Cas::new();

    // Both open the document. Its digest goes into their forms as text.
    let (draft, digest): (String, Digest) =
        cas.read(DOCUMENT).invoke(&mut con)?.expect("it was just set");
    let form_field = digest.to_string();

    for editor in ["first", "second"] {
        let edited = format!("{draft} Edited by the {editor} editor.");
        let save = cas.set(DOCUMENT, edited, Expect::digest(form_field.parse()?)).keep_ttl();
        match save.invoke(&mut con)? {
            Outcome::Applied => println!("{editor} editor: saved"),
            Outcome::Conflict => println!("{editor} editor: someone else saved first"),
        }
    }
    println!("the document: {}", con.get(DOCUMENT)?.unwrap_or_default());
    Ok(())
}
