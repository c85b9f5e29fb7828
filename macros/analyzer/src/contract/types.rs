//! What a Rust type's spelling says about its values.

use syn::{GenericArgument, PathArguments, PathSegment, Type};
use unicode_ident::is_xid_continue;

use super::Sent;

/// These exceed any real type, and keep `syn` from overflowing the stack.
const LENGTH_LIMIT: usize = 1000;
const NESTING_LIMIT: usize = 48;

/// A Rust type.
#[derive(Clone, Debug, PartialEq)]
pub struct RustType {
    /// As it is written.
    pub text: String,
    /// What is known about it.
    pub shape: Shape,
    pub(crate) sent: Vec<Sent>,
}

/// The values of a type. A user's own type could hold anything.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Not one of the others.
    Unknown,
    /// An integer type, with its least and greatest value.
    Integer(i128, i128),
    /// `f32` or `f64`
    Float,
    /// `bool`
    Bool,
    /// `()`
    Unit,
    /// A string, bytes, or a serialised value.
    Text,
    /// `Option<T>`
    Option(Box<Shape>),
    /// A tuple of one field or more.
    Tuple(Vec<Shape>),
    /// A `Vec`, a set or a map, and its items.
    List(Box<Shape>),
    /// An item of a `Vec` of this pair, which is read from `{{a, b}}` and from `{a, b}`: the whole pair, or one half.
    PairOrHalf(Box<Shape>),
}

impl RustType {
    /// A type from a signature, spelled `text`.
    #[must_use]
    pub fn new(text: String, ty: &Type) -> Self {
        Self { text, shape: Shape::of(ty), sent: Sent::all_of(ty) }
    }

    /// A type from a header.
    #[must_use]
    pub fn parse(text: &str) -> Option<Self> {
        let is_small = text.len() <= LENGTH_LIMIT
            && text.matches(['<', '(', '[', '&']).count() <= NESTING_LIMIT;
        if !is_small || !is_safe_to_lex(text) {
            return None;
        }
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let ty = syn::parse_str(&text).ok()?;
        Some(Self::new(text, &ty))
    }

    /// Whether the spellings alone show that the two are different types, `Option` aside.
    pub(super) fn differs_from(&self, other: &Self) -> bool {
        let shapes = [self, other].map(|ty| ty.shape.present());
        let is_plain = |it: &&Shape| it.is_number() || matches!(it, Shape::Bool | Shape::Text);
        shapes.iter().all(is_plain) && shapes[0] != shapes[1]
    }

    /// Whether it is a word such as `nothing` or `OK`. A type of the user's would be in camel case.
    pub(super) fn reads_as_prose(&self) -> bool {
        let is_camel_case =
            self.text.starts_with(char::is_uppercase) && self.text.contains(char::is_lowercase);
        self.shape == Shape::Unknown && !is_camel_case && !self.text.contains("::")
    }
}

/// `syn` passes the text to the compiler's lexer, which fails the build on prose such as `it's` or `1e`.
fn is_safe_to_lex(text: &str) -> bool {
    let may_be_in_type =
        |c: char| is_xid_continue(c) || c.is_whitespace() || ":<>&[]();,+='".contains(c);
    let starts_lifetime = |(at, _)| text[..at].ends_with(['&', '<', ',', ' ', '+']);
    let is_name_or_integer = |word: &str| {
        !word.starts_with(|c: char| c.is_ascii_digit())
            || word.bytes().all(|byte| byte.is_ascii_digit())
    };
    text.chars().all(may_be_in_type)
        && text.match_indices('\'').all(starts_lifetime)
        && text.split(|c| !is_xid_continue(c)).all(is_name_or_integer)
}

impl Shape {
    pub(super) fn of(ty: &Type) -> Self {
        match bare(ty) {
            Type::Slice(slice) => Self::list(Self::of(&slice.elem)),
            Type::Tuple(tuple) if tuple.elems.is_empty() => Self::Unit,
            Type::Tuple(tuple) => Self::Tuple(tuple.elems.iter().map(Self::of).collect()),
            Type::Path(path) if path.qself.is_none() => {
                Self::of_path(&path.path).unwrap_or(Self::Unknown)
            }
            _ => Self::Unknown,
        }
    }

    fn of_path(path: &syn::Path) -> Option<Self> {
        let (root, last) = (&path.segments.first()?.ident, path.segments.last()?);
        if path.segments.len() > 1
            && !["std", "core", "alloc", "redis_script"].iter().any(|known| root == known)
        {
            return None;
        }
        let argument = || first_argument(last).map(Self::of);
        // A number that Lua returns is an `i64`, so the widest types need no exact bounds.
        let signed = |bits: u32| Self::Integer(-(1 << (bits - 1)), (1 << (bits - 1)) - 1);
        let unsigned = |bits: u32| Self::Integer(0, (1 << bits) - 1);
        Some(match last.ident.to_string().as_str() {
            "i8" => signed(8),
            "i16" => signed(16),
            "i32" => signed(32),
            "i64" | "i128" | "isize" => signed(64),
            "u8" => unsigned(8),
            "u16" => unsigned(16),
            "u32" => unsigned(32),
            "u64" | "u128" | "usize" => unsigned(64),
            "f32" | "f64" => Self::Float,
            "bool" => Self::Bool,
            "str" | "String" => Self::Text,
            "Json" | "MsgPack" => argument().map(|_| Self::Text)?,
            "Option" => Self::Option(Box::new(argument()?)),
            "Vec" => Self::list(argument()?),
            "HashSet" | "BTreeSet" => Self::List(Box::new(argument()?)),
            "HashMap" | "BTreeMap" => Self::List(Box::new(Self::Unknown)),
            _ => return None,
        })
    }

    fn list(item: Self) -> Self {
        match item {
            Self::Integer(0, 255) => Self::Text,
            // The item may be an alias of `u8`, which would make the list a string.
            Self::Unknown => Self::Unknown,
            Self::Tuple(ref fields) if fields.len() == 2 => {
                Self::List(Box::new(Self::PairOrHalf(Box::new(item))))
            }
            item => Self::List(Box::new(item)),
        }
    }

    /// The shape inside any `Option`.
    pub(crate) fn present(&self) -> &Self {
        match self {
            Self::Option(inner) => inner.present(),
            shape => shape,
        }
    }

    /// A key's hole takes the bytes of exactly one value.
    pub(crate) fn fits_a_hole(&self) -> bool {
        !matches!(self, Self::Option(_) | Self::List(_) | Self::Tuple(_))
    }

    /// A user's own type may be an alias of an `Option`.
    pub(crate) fn may_be_option(&self) -> bool {
        matches!(self, Self::Option(_) | Self::Unknown)
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self.present(), Self::Integer(..) | Self::Float)
    }
}

/// `ty` without any `&` or parentheses around it.
pub(super) fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Reference(reference) => bare(&reference.elem),
        Type::Paren(inner) => bare(&inner.elem),
        Type::Group(inner) => bare(&inner.elem),
        _ => ty,
    }
}

/// The `T` of `Vec<T>`.
pub(super) fn first_argument(segment: &PathSegment) -> Option<&Type> {
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    }
}
