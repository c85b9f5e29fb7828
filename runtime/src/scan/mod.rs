//! Searches key names page by page, on one server or a whole cluster.
//!
//! The client holds the cursor, and each script call makes one bounded `SCAN` step and filters it on
//! the server. Every key that exists throughout a scan is returned. As with `SCAN` itself, a key may
//! be returned more than once.
//!
//! ```no_run
//! use redis_script::scan::{Cursor, Scan};
//!
//! # fn main() -> redis::RedisResult<()> {
//! # let mut con = redis::Client::open("redis://127.0.0.1/")?.get_connection()?;
//! let scan = Scan::matching("user:*").containing(":profile").page_size(20);
//! let page = scan.page(Cursor::start()).invoke(&mut con)?;
//! println!("{} keys", page.keys.len());
//! if let Some(next) = page.next {
//!     println!("more at /search?cursor={next}");
//! }
//! # Ok(())
//! # }
//! ```

mod cursor;
mod layout;
mod page;
mod walk;

use redis::ConnectionLike;

pub use cursor::Cursor;
pub use page::{Page, PageRequest};
#[cfg(feature = "aio")]
pub use walk::AsyncPages;
pub use walk::Pages;

/// A search of key names. A key must pass every filter that is set; setting one again replaces it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Scan {
    glob: Vec<u8>,
    prefix: Vec<u8>,
    suffix: Vec<u8>,
    substring: Vec<u8>,
    pattern: Vec<u8>,
    key_type: Option<String>,
    page_size: usize,
    budget: usize,
}

impl Scan {
    /// Searches all keys.
    pub fn all() -> Self {
        Self::matching("*")
    }

    /// Searches the keys that match a Redis glob, such as `user:*`.
    ///
    /// Pass text from a user to [`starting_with`](Self::starting_with) and its like instead, where
    /// `*`, `?` and `[` mean themselves.
    pub fn matching(glob: impl AsRef<[u8]>) -> Self {
        Self {
            glob: glob.as_ref().to_vec(),
            prefix: Vec::new(),
            suffix: Vec::new(),
            substring: Vec::new(),
            pattern: Vec::new(),
            key_type: None,
            page_size: 100,
            budget: 10_000,
        }
    }

    /// Keeps names that start with this literal text.
    pub fn starting_with(self, prefix: impl AsRef<[u8]>) -> Self {
        Self { prefix: prefix.as_ref().to_vec(), ..self }
    }

    /// Keeps names that end with this literal text.
    pub fn ending_with(self, suffix: impl AsRef<[u8]>) -> Self {
        Self { suffix: suffix.as_ref().to_vec(), ..self }
    }

    /// Keeps names that contain this literal text.
    pub fn containing(self, substring: impl AsRef<[u8]>) -> Self {
        Self { substring: substring.as_ref().to_vec(), ..self }
    }

    /// Keeps names in which Lua's `string.find` finds this pattern, such as `:%d+$`.
    ///
    /// Lua 5.1 patterns spell a zero byte `%z`. One that backtracks can block the server, so do not
    /// take it from a user.
    pub fn lua_pattern(self, pattern: impl AsRef<[u8]>) -> Self {
        Self { pattern: pattern.as_ref().to_vec(), ..self }
    }

    /// Keeps keys of one type: a [`redis::ValueType`], or its name as `TYPE` gives it.
    pub fn of_type(self, key_type: impl Into<redis::ValueType>) -> Self {
        Self { key_type: Some(key_type.into().into()), ..self }
    }

    /// How many keys a page should have; 100 unless set.
    ///
    /// It is a target. A page is never cut, so it can be longer; the budget can make it shorter.
    pub fn page_size(self, keys: usize) -> Self {
        Self { page_size: keys.max(1), ..self }
    }

    /// About how many keys the server may look at for one page; 10,000 unless set.
    ///
    /// When matches are rare, a page ends here, short or empty, with a cursor to go on from.
    pub fn budget(self, keys: usize) -> Self {
        Self { budget: keys.max(1), ..self }
    }

    /// Asks for the page at `cursor`, which is [`Cursor::start`] or an earlier page's `next`.
    pub fn page(&self, cursor: Cursor) -> PageRequest {
        PageRequest::new(self.clone(), cursor)
    }

    /// Walks all pages. The iterator ends after the last page or the first error.
    pub fn pages<'c>(&self, con: &'c mut dyn ConnectionLike) -> Pages<'c> {
        Pages::new(self, con)
    }

    /// Walks all pages on an async connection. Needs the feature `aio`.
    #[cfg(feature = "aio")]
    pub fn pages_async<'c, C>(&self, con: &'c mut C) -> AsyncPages<'c, C>
    where
        C: redis::aio::ConnectionLike + Send + ?Sized,
    {
        AsyncPages::new(self, con)
    }

    /// What every match starts with, up to where a hash tag could begin.
    fn literal_start(&self) -> &[u8] {
        let of_glob = self.glob.split(|byte| b"*?[\\{".contains(byte)).next().unwrap_or_default();
        let of_prefix = self.prefix.split(|&byte| byte == b'{').next().unwrap_or_default();
        std::cmp::max_by_key(of_glob, of_prefix, |start| start.len())
    }
}
