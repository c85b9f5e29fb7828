//! Replies that are arrays.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use redis::Value;

use super::view::Items;
use super::{FromReply, ReplyError, Step, View};

fn items<T>(reply: &Value) -> Result<Items<'_>, ReplyError> {
    match View::of(reply) {
        View::Array(items) => Ok(items),
        _ => Err(ReplyError::of::<T>()),
    }
}

fn item<T: FromReply>(items: Items<'_>, index: usize) -> Result<T, ReplyError> {
    let item = items.at(index);
    T::from_reply(item).map_err(|error| error.found(item).at(Step::Index(index)))
}

/// Decodes every item of an array as a `T`.
pub(super) fn each<T: FromReply, C: FromIterator<T>>(reply: &Value) -> Result<C, ReplyError> {
    let items = items::<C>(reply)?;
    (0..items.len()).map(|index| item(items, index)).collect()
}

/// Decodes `[[a, b], [a, b]]` or `[a, b, a, b]`.
fn pairs<A: FromReply, B: FromReply, C>(reply: &Value) -> Result<C, ReplyError>
where
    C: FromIterator<(A, B)>,
{
    let items = items::<C>(reply)?;
    let flat = || {
        if !items.len().is_multiple_of(2) {
            return Err(ReplyError::of::<C>().noting("the array's length is odd"));
        }
        (0..items.len()).step_by(2).map(|at| Ok((item(items, at)?, item(items, at + 1)?))).collect()
    };
    let is_pair = |item| matches!(View::of(item), View::Array(pair) if pair.len() == 2);
    if items.iter().all(is_pair) {
        each(reply).or_else(|nested| flat().map_err(|_| nested))
    } else {
        flat()
    }
}

impl<T: FromReply> FromReply for Vec<T> {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        T::vec_from_reply(reply)
    }
}

impl<T: FromReply + Eq + Hash, S: BuildHasher + Default> FromReply for HashSet<T, S> {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        each(reply)
    }
}

impl<T: FromReply + Ord> FromReply for BTreeSet<T> {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        each(reply)
    }
}

impl<K, V, S> FromReply for HashMap<K, V, S>
where
    K: FromReply + Eq + Hash,
    V: FromReply,
    S: BuildHasher + Default,
{
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        pairs(reply)
    }
}

impl<K: FromReply + Ord, V: FromReply> FromReply for BTreeMap<K, V> {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        pairs(reply)
    }
}

macro_rules! tuple {
    (0 $a:ident $_a:ident 1 $b:ident $_b:ident) => {
        tuple! {
            { 0 $a 1 $b }
            fn vec_from_reply(reply: &Value) -> Result<Vec<Self>, ReplyError> {
                pairs(reply)
            }
        }
    };
    ({ $($index:tt $type:ident)* } $($more:item)?) => {
        impl<$($type: FromReply),*> FromReply for ($($type,)*) {
            fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
                let items = items::<Self>(reply)?;
                if items.len() != [$($index),*].len() {
                    return Err(ReplyError::of::<Self>());
                }
                Ok(($(item::<$type>(items, $index)?,)*))
            }

            $($more)?
        }
    };
    ($($index:tt $type:ident $_other:ident)*) => {
        tuple!({ $($index $type)* });
    };
}

for_each_tuple!(tuple);
