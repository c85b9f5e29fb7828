//! Searches key names page by page, as a stateless web handler would.

use std::collections::BTreeSet;

use redis_script::scan::{Cursor, Page, Scan};
use test_servers::Example;

/// All that it knows of earlier pages is the token from the URL.
fn handler(
    text: &str,
    token: Option<&str>,
    con: &mut redis::Connection,
) -> redis_script::Result<Page> {
    let cursor = token.map_or(Ok(Cursor::start()), str::parse)?;
    Scan::matching("example:user:*").containing(text).page_size(20).page(cursor).invoke(con)
}

fn main() -> redis::RedisResult<()> {
    let server = Example::start()?;
    let mut con = server.client.get_connection()?;
    let mut fill = redis::pipe();
    for user in 0..100 {
        for part in ["profile", "cart", "session"] {
            fill.set_ex(format!("example:user:{user}:{part}"), 1, 60);
        }
    }
    fill.exec(&mut con)?;

    // A key can come twice, hence the set.
    let (mut found, mut token) = (BTreeSet::new(), None);
    loop {
        let page = handler(":profile", token.as_deref(), &mut con)?;
        token = page.next.map(|cursor| cursor.to_string());
        println!("{} keys, next: {}", page.keys.len(), token.as_deref().unwrap_or("none"));
        found.extend(page.keys);
        if token.is_none() {
            println!("{} profiles in all", found.len());
            return Ok(());
        }
    }
}
