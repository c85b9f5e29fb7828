//! `rename_all`, which gives the same names as serde's.

use syn::{Error, LitStr};

/// How a name is spelled.
#[derive(Clone, Copy)]
pub(super) struct LetterCase {
    letters: Letters,
    /// What stands between the words. With `None`, a field keeps its `_` and a variant gets none.
    separator: Option<&'static str>,
}

#[derive(Clone, Copy)]
enum Letters {
    Lower,
    Upper,
    Pascal,
    Camel,
}

const CASES: [(&str, Letters, Option<&str>); 8] = [
    ("lowercase", Letters::Lower, None),
    ("UPPERCASE", Letters::Upper, None),
    ("PascalCase", Letters::Pascal, Some("")),
    ("camelCase", Letters::Camel, Some("")),
    ("snake_case", Letters::Lower, Some("_")),
    ("SCREAMING_SNAKE_CASE", Letters::Upper, Some("_")),
    ("kebab-case", Letters::Lower, Some("-")),
    ("SCREAMING-KEBAB-CASE", Letters::Upper, Some("-")),
];

impl LetterCase {
    pub(super) fn parse(name: &LitStr) -> syn::Result<Self> {
        let found = CASES.iter().find(|case| case.0 == name.value());
        found.map(|&(_, letters, separator)| Self { letters, separator }).ok_or_else(|| {
            let known = CASES.map(|case| format!("{:?}", case.0)).join(", ");
            Error::new(name.span(), format!("there is no such case; the cases are {known}"))
        })
    }

    /// Respells a variant's name, such as `NextDay`, in which a capital starts each word.
    pub(super) fn of_variant(self, name: &str) -> String {
        let mut joined = String::new();
        for (at, letter) in name.char_indices() {
            if at > 0 && letter.is_uppercase() {
                joined.push_str(self.separator.unwrap_or_default());
            }
            joined.push(letter);
        }
        self.finish(joined)
    }

    /// Respells a field's name, such as `next_day`, in which `_` separates the words.
    pub(super) fn of_field(self, name: &str) -> String {
        self.finish(match self.letters {
            Letters::Pascal | Letters::Camel => {
                name.split('_').map(|word| first_letter(word, str::make_ascii_uppercase)).collect()
            }
            Letters::Lower | Letters::Upper => name.to_owned(),
        })
    }

    fn finish(self, name: String) -> String {
        let name = if self.separator == Some("-") { name.replace('_', "-") } else { name };
        match self.letters {
            Letters::Lower => name.to_ascii_lowercase(),
            Letters::Upper => name.to_ascii_uppercase(),
            Letters::Pascal => name,
            Letters::Camel => first_letter(&name, str::make_ascii_lowercase),
        }
    }
}

fn first_letter(word: &str, change: fn(&mut str)) -> String {
    let mut word = word.to_owned();
    if let Some(first) = word.get_mut(..1) {
        change(first);
    }
    word
}
