//! What a list parameter accepts for its declared item type.

use std::borrow::Cow;

use super::{Encoder, Key, Unsendable, Writer};

/// An item of a list that is declared to hold `T`.
///
/// That is a `T` or a `&T`; for `&str` or `String` any string; and for `&[u8]` any byte string. So
/// slices, arrays, vectors and iterators all fit without conversion. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "this list holds `{T}`, not `{Self}`",
    label = "expected items of type `{T}`"
)]
pub trait Item<T> {
    #[doc(hidden)]
    fn write_item(&self, out: &mut Vec<u8>, declared: Writer<T>) -> Result<(), Unsendable>;
}

#[diagnostic::do_not_recommend]
impl<T> Item<T> for T {
    fn write_item(&self, out: &mut Vec<u8>, declared: Writer<T>) -> Result<(), Unsendable> {
        declared(self, out)
    }
}

#[diagnostic::do_not_recommend]
impl<T> Item<T> for &T {
    fn write_item(&self, out: &mut Vec<u8>, declared: Writer<T>) -> Result<(), Unsendable> {
        declared(self, out)
    }
}

macro_rules! same_bytes {
    ($($given:ty),* => $declared:ty, $bytes:ident) => {$(
        #[diagnostic::do_not_recommend]
        impl Item<$declared> for $given {
            fn write_item(&self, out: &mut Vec<u8>, _: Writer<$declared>) -> Result<(), Unsendable> {
                out.extend_from_slice(self.$bytes());
                Ok(())
            }
        }
    )*};
}

same_bytes!(String, &String, Cow<'_, str>, &Cow<'_, str> => &str, as_bytes);
same_bytes!(&str, &&str => String, as_bytes);
same_bytes!(Key, &Key => &[u8], as_bytes);
same_bytes!(Vec<u8>, &Vec<u8> => &[u8], as_slice);

#[diagnostic::do_not_recommend]
impl<const N: usize> Item<&[u8]> for &[u8; N] {
    fn write_item(&self, out: &mut Vec<u8>, _: Writer<&[u8]>) -> Result<(), Unsendable> {
        out.extend_from_slice(*self);
        Ok(())
    }
}

/// An item of a list that is declared to hold the tuple `T`.
///
/// That is a tuple, or a reference to one, of up to twelve fields that are each an [`Item`] of the
/// declared field. A map's iterator fits a list of pairs. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "this list holds groups of `{T}`, not `{Self}`",
    label = "expected items of type `{T}`"
)]
pub trait Group<T: Tuple> {
    #[doc(hidden)]
    fn write_group(&self, out: &mut Encoder, declared: T::Writers);
}

/// The item type of a list of groups, such as `(f64, &str)`.
pub trait Tuple {
    /// A [`Writer`] for each field.
    type Writers: Copy;
}

macro_rules! group {
    ($($index:tt $declared:ident $given:ident)*) => {
        impl<$($declared),*> Tuple for ($($declared,)*) {
            type Writers = ($(Writer<$declared>,)*);
        }

        #[diagnostic::do_not_recommend]
        impl<$($declared, $given: Item<$declared>),*> Group<($($declared,)*)> for ($($given,)*) {
            fn write_group(&self, out: &mut Encoder, declared: ($(Writer<$declared>,)*)) {
                $(out.push(|bytes| Item::write_item(&self.$index, bytes, declared.$index));)*
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($declared, $given: Item<$declared>),*> Group<($($declared,)*)> for &($($given,)*) {
            fn write_group(&self, out: &mut Encoder, declared: ($(Writer<$declared>,)*)) {
                Group::<($($declared,)*)>::write_group(*self, out, declared);
            }
        }
    };
}

for_each_tuple!(group);
