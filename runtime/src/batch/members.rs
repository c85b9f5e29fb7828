//! What a batch can hold, and the typed results that it gives back.

use std::iter::Zip;
use std::vec;

use redis::{Cmd, Value};

use crate::call::{Request, conclude};
use crate::client::Reply;
use crate::command::Command;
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

#[cfg(feature = "once")]
impl<R: FromReply> Member for crate::OnceCall<R> {
    type Reply = R;

    fn into_request(self) -> Request {
        Call::from(self).request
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
    fn results(answers: &mut Answers) -> Self::Results;
}

impl<M: Member> Members for Vec<M> {
    type Results = Vec<Result<M::Reply>>;

    fn into_requests(self) -> Vec<Request> {
        self.into_iter().map(M::into_request).collect()
    }

    fn results(answers: &mut Answers) -> Self::Results {
        (0..answers.len()).map(|_| answers.take()).collect()
    }
}

impl<M: Member, const N: usize> Members for [M; N] {
    type Results = Vec<Result<M::Reply>>;

    fn into_requests(self) -> Vec<Request> {
        Vec::from(self).into_requests()
    }

    fn results(answers: &mut Answers) -> Self::Results {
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

            fn results(answers: &mut Answers) -> Self::Results {
                ($(answers.take::<$type::Reply>(),)*)
            }
        }
    };
}

for_each_tuple!(tuple);

/// What became of each member, in order.
pub struct Answers {
    /// For each member, why it was not sent, if it was not.
    unsent: vec::IntoIter<Option<Error>>,
    sent: Zip<vec::IntoIter<Command>, vec::IntoIter<Reply>>,
}

impl Answers {
    pub(super) fn new(unsent: Vec<Option<Error>>, sent: Vec<Command>, replies: Vec<Reply>) -> Self {
        Self { unsent: unsent.into_iter(), sent: sent.into_iter().zip(replies) }
    }

    fn len(&self) -> usize {
        self.unsent.len()
    }

    fn take<R: FromReply>(&mut self) -> Result<R> {
        if let Some(error) = self.unsent.next().flatten() {
            return Err(error);
        }
        let (command, reply) =
            self.sent.next().ok_or_else(|| Error::reply("the server sent too few replies"))?;
        conclude(&command, reply)
    }
}
