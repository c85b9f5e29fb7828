//! All pages of a scan, one after another.

use std::fmt;
use std::iter::FusedIterator;

use redis::ConnectionLike;

use super::{Cursor, Page, PageRequest, Scan};
use crate::Result;

#[derive(Debug)]
struct Walk {
    scan: Scan,
    next: Option<Cursor>,
}

impl Walk {
    fn new(scan: &Scan) -> Self {
        Self { scan: scan.clone(), next: Some(Cursor::start()) }
    }

    fn request(&self) -> Option<PageRequest> {
        self.next.map(|cursor| self.scan.page(cursor))
    }

    /// The cursor moves only once a page has arrived, so a cancelled future loses nothing.
    fn advance(&mut self, page: Result<Page>) -> Result<Page> {
        self.next = page.as_ref().ok().and_then(|page| page.next);
        page
    }
}

/// An iterator over a scan's pages. [`Scan::pages`] makes one.
#[must_use = "pages are fetched only as they are asked for"]
pub struct Pages<'c> {
    walk: Walk,
    con: &'c mut dyn ConnectionLike,
}

impl<'c> Pages<'c> {
    pub(super) fn new(scan: &Scan, con: &'c mut dyn ConnectionLike) -> Self {
        Self { walk: Walk::new(scan), con }
    }
}

impl Iterator for Pages<'_> {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        let page = self.walk.request()?.invoke(self.con);
        Some(self.walk.advance(page))
    }
}

impl FusedIterator for Pages<'_> {}

impl fmt::Debug for Pages<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pages").field(&self.walk).finish()
    }
}

/// A scan's pages on an async connection. [`Scan::pages_async`] makes one.
#[cfg(feature = "aio")]
#[must_use = "pages are fetched only as they are asked for"]
pub struct AsyncPages<'c, C: ?Sized> {
    walk: Walk,
    con: &'c mut C,
}

#[cfg(feature = "aio")]
impl<'c, C: redis::aio::ConnectionLike + Send + ?Sized> AsyncPages<'c, C> {
    pub(super) fn new(scan: &Scan, con: &'c mut C) -> Self {
        Self { walk: Walk::new(scan), con }
    }

    /// Fetches the next page. It is `None` after the last page or the first error.
    pub async fn next(&mut self) -> Option<Result<Page>> {
        let page = self.walk.request()?.invoke_async(self.con).await;
        Some(self.walk.advance(page))
    }
}

#[cfg(feature = "aio")]
impl<C: ?Sized> fmt::Debug for AsyncPages<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AsyncPages").field(&self.walk).finish()
    }
}
