//! What a batch can hold, and the typed results that it gives back.

use redis::{Cmd, Value};

use super::Replies;
use crate::call::Request;
use crate::{Call, Error, FromReply, Result};

/// One member of a [`batch`](crate::batch): a [`Call`] or a [`redis::Cmd`]. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be in a batch",
    note = "a member is a script's `Call` or a `redis::Cmd`"
)]
pub trait Member {
    /// A call's declared reply, or a command's raw [`Value`].
    type Reply: FromReply;

    #[doc(hidden)]
    fn into_request(self) -> Request;
}

impl<R: FromReply> Member for Call<R> {
    type Reply = R;

    fn into_request(self) -> Request {
        self.request
    }
}

macro_rules! commands {
    ($($type:ty),*) => {$(
        impl Member for $type {
            type Reply = Value;

            fn into_request(self) -> Request {
                Request::plain(&self)
            }
        }
    )*};
}

// `redis::cmd("GET").arg(key)` is a `&mut Cmd`.
commands!(Cmd, &Cmd, &mut Cmd);

/// All the members of a [`batch`](crate::batch): a tuple, `Vec` or array of [`Member`]s. The trait
/// is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a batch",
    note = "pass a tuple of up to twelve calls or commands, or a `Vec` of them"
)]
pub trait Members {
    /// A tuple or `Vec` with each member's own result.
    type Results;

    #[doc(hidden)]
    fn into_requests(self) -> Vec<Request>;

    #[doc(hidden)]
    fn results(answers: &mut Answers<'_>) -> Self::Results;
}

impl<M: Member> Members for Vec<M> {
    type Results = Vec<Result<M::Reply>>;

    fn into_requests(self) -> Vec<Request> {
        self.into_iter().map(M::into_request).collect()
    }

    fn results(answers: &mut Answers<'_>) -> Self::Results {
        (0..answers.requests.len()).map(|index| answers.take(index)).collect()
    }
}

impl<M: Member, const N: usize> Members for [M; N] {
    type Results = Vec<Result<M::Reply>>;

    fn into_requests(self) -> Vec<Request> {
        Vec::from(self).into_requests()
    }

    fn results(answers: &mut Answers<'_>) -> Self::Results {
        Vec::<M>::results(answers)
    }
}

macro_rules! tuple {
    ($($index:tt $type:ident $_other:ident)*) => {
        impl<$($type: Member),*> Members for ($($type,)*) {
            type Results = ($(Result<$type::Reply>,)*);

            fn into_requests(self) -> Vec<Request> {
                vec![$(self.$index.into_request()),*]
            }

            fn results(answers: &mut Answers<'_>) -> Self::Results {
                ($(answers.take($index),)*)
            }
        }
    };
}

for_each_tuple!(tuple);

/// Pairs each request with its reply. A request that was never sent has none.
pub struct Answers<'a> {
    requests: &'a [Request],
    replies: <Replies as IntoIterator>::IntoIter,
}

impl<'a> Answers<'a> {
    pub(super) fn new(requests: &'a [Request], replies: Replies) -> Self {
        Self { requests, replies: replies.into_iter() }
    }

    /// Must be called for each index in turn.
    fn take<R: FromReply>(&mut self, index: usize) -> Result<R> {
        let request = &self.requests[index];
        let packed = request.packed()?;
        let reply =
            self.replies.next().ok_or_else(|| Error::reply("the server sent too few replies"))?;
        request.target.conclude(reply, || packed.to_cmd())
    }
}
