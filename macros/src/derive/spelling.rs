//! What a field's type is, as far as its spelling tells. A macro cannot see through an alias.

use syn::{GenericArgument, PathArguments, Type};

/// Without parentheses, also the invisible ones around a `macro_rules!` argument.
pub(super) fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Paren(inner) => bare(&inner.elem),
        Type::Group(inner) => bare(&inner.elem),
        _ => ty,
    }
}

/// For `std::sync::Arc<str>`, the name `Arc` and the argument `str`.
pub(super) fn name_and_arguments(ty: &Type) -> Option<(String, Vec<&Type>)> {
    let Type::Path(path) = bare(ty) else { return None };
    let last = path.path.segments.last()?;
    let mut types = Vec::new();
    if let PathArguments::AngleBracketed(list) = &last.arguments {
        types.extend(list.args.iter().filter_map(|argument| match argument {
            GenericArgument::Type(ty) => Some(ty),
            _ => None,
        }));
    }
    Some((last.ident.to_string(), types))
}

fn is_named(ty: &Type, names: &[&str]) -> bool {
    name_and_arguments(ty).is_some_and(|(name, _)| names.contains(&name.as_str()))
}

/// `[u8; 16]`
pub(super) fn is_byte_array(ty: &Type) -> bool {
    matches!(bare(ty), Type::Array(array) if is_named(&array.elem, &["u8"]))
}

/// `Box<str>`, `Rc<str>` or `Arc<str>`
pub(super) fn is_str_pointer(ty: &Type) -> bool {
    let (_, arguments) = name_and_arguments(ty).unwrap_or_default();
    is_named(ty, &["Box", "Rc", "Arc"]) && matches!(arguments[..], [it] if is_named(it, &["str"]))
}

/// A number, a reference or a time: the arguments that are `Copy` and need an alignment.
pub(super) fn is_aligned_copy(ty: &Type) -> bool {
    const NAMES: [&str; 14] = [
        "u16", "u32", "u64", "u128", "usize", "i16", "i32", "i64", "i128", "isize", "f32", "f64",
        "Seconds", "Millis",
    ];
    let (name, _) = name_and_arguments(ty).unwrap_or_default();
    matches!(bare(ty), Type::Reference(_)) || NAMES.contains(&&*name) || name.starts_with("NonZero")
}
