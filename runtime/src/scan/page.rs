//! Makes `SCAN` steps until a page is full or its budget is spent.

use xxhash_rust::xxh3::xxh3_64;

use redis_script_macros::redis_script;

use super::cursor::Shard;
use super::layout::Layout;
use super::{Cursor, Scan};
use crate::client::Link;
use crate::slot::{key_in, slot, steer};
use crate::{Call, Error, ErrorKind, Result};

/// The most keys that one step looks at, which bounds how long it holds up other clients.
const LONGEST_STEP: usize = 1000;

#[redis_script("src/scan/step.lua", crate = crate, redis = "6.2", deny(warnings))]
fn scan_step();

/// One page of a [`Scan`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page {
    /// The names that matched. A page can be empty without being the last.
    pub keys: Vec<Vec<u8>>,
    /// Where to go on. `None`, and only that, means that the scan is complete.
    pub next: Option<Cursor>,
}

/// A request for one page. [`Scan::page`] makes one.
#[derive(Clone, Debug)]
#[must_use = "an operation does nothing until it is invoked"]
pub struct PageRequest {
    scan: Scan,
    cursor: Cursor,
}

impl PageRequest {
    pub(super) fn new(scan: Scan, cursor: Cursor) -> Self {
        Self { scan, cursor }
    }

    async fn run(self, link: &mut impl Link) -> Result<Page> {
        let Scan { page_size, budget, .. } = self.scan;
        let mut page = Page { keys: Vec::new(), next: Some(self.cursor) };
        let mut spent = 0;
        while let Some(cursor) = page.next
            && page.keys.len() < page_size
            && spent < budget
        {
            // Enough to fill the page if keys go on matching as often as they have.
            let keys_per_match = (spent / page.keys.len().max(1)).max(1);
            let count = (page_size - page.keys.len()).saturating_mul(keys_per_match);
            let count = count.min(LONGEST_STEP).min(budget - spent);
            let step = self.step(cursor, count, link).await?;
            page.keys.extend(step.keys);
            page.next = step.next;
            spent += count;
        }
        Ok(page)
    }

    async fn step(&self, cursor: Cursor, count: usize, link: &mut impl Link) -> Result<Page> {
        let mut anchor = cursor.shard.map(|shard| shard.anchor);
        loop {
            let reply = match anchor {
                Some(anchor) => self.step_at(anchor, cursor, count, link).await,
                None => self.call(None, cursor, count).send(link).await,
            };
            match reply? {
                scan_step::Reply::NeedsAnchor => anchor = Some(key_in(0)),
                scan_step::Reply::Step { position, keys, process, own, layout } => {
                    let process = xxh3_64(process.as_bytes());
                    if cursor.position != 0 && cursor.process != process {
                        return Err(stale("the server restarted or failed over"));
                    }
                    let next = Cursor { position, process, shard: cursor.shard };
                    let next = match anchor {
                        Some(anchor) => in_cluster(next, anchor, &Layout::new(&own, &layout))?,
                        None => (position != 0).then_some(next),
                    };
                    return Ok(Page { keys, next });
                }
            }
        }
    }

    /// A step on the primary of the anchor's slot. The key that routes it must pass the user's ACL, so
    /// it starts as the keys that are searched for do.
    async fn step_at(
        &self,
        anchor: [u8; 2],
        cursor: Cursor,
        count: usize,
        link: &mut impl Link,
    ) -> Result<scan_step::Reply> {
        let is_denied =
            |error: &Error| error.code() == Some("NOPERM") && error.message().contains("key");
        let mut key = self.scan.literal_start().to_vec();
        if !key.is_empty() {
            steer(&mut key, slot(&anchor));
            match self.call(Some(&key), cursor, count).send(link).await {
                Err(error) if is_denied(&error) => {}
                reply => return reply,
            }
        }
        match self.call(Some(&anchor), cursor, count).send(link).await {
            Err(error) if is_denied(&error) => Err(error.with_message(
                "a cluster scan routes each step by a key, to which this user has no read and write \
                 access; begin the search as the user's key pattern begins, or allow `~??`",
            )),
            reply => reply,
        }
    }

    fn call(&self, anchor: Option<&[u8]>, cursor: Cursor, count: usize) -> Call<scan_step::Reply> {
        let Scan { glob, prefix, suffix, substring, pattern, key_type, .. } = &self.scan;
        let (position, key_type) = (cursor.position, key_type.as_deref());
        scan_step::Params {
            anchor,
            position,
            count,
            glob,
            prefix,
            suffix,
            substring,
            pattern,
            key_type,
        }
        .call()
    }
}

operation! {
    /// Fetches the page. After a connection error, the same cursor can be tried again.
    ///
    /// # Errors
    /// [`ErrorKind::StaleCursor`] when going on could lose keys: the server restarted or failed
    /// over, or slots moved. Also when the Lua pattern is malformed, or the connection fails.
    "scan.page": impl[] PageRequest => Page
}

/// The cursor after a step on the primary at `anchor`: the same primary, or the next one.
fn in_cluster(next: Cursor, anchor: [u8; 2], found: &Layout<'_>) -> Result<Option<Cursor>> {
    let layout = found.hash();
    if !found.is_settled_at(anchor) || next.shard.is_some_and(|shard| shard.layout != layout) {
        return Err(stale("the cluster's slots have moved or are moving"));
    }
    let anchor = if next.position == 0 { found.next_anchor() } else { Some(anchor) };
    Ok(anchor.map(|anchor| Cursor { shard: Some(Shard { anchor, layout }), ..next }))
}

fn stale(cause: &str) -> Error {
    Error::new(
        ErrorKind::StaleCursor,
        format!("{cause}, so the scan must restart from `Cursor::start()`"),
    )
}
