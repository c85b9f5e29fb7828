//! The value of the option `once`.

use std::time::Duration;

use syn::parse::ParseStream;
use syn::{Error, LitStr};

/// Longer than the 22 minutes for which the `redis` crate's cluster connections retry by default.
pub(super) const DEFAULT: Duration = Duration::from_secs(30 * 60);

const DAY: u64 = 24 * 3_600_000;
const MILLIS: [(&str, u64); 5] =
    [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000), ("d", DAY)];

pub(super) fn parse(input: ParseStream<'_>) -> syn::Result<Duration> {
    let span = input.span();
    let text = input.parse::<LitStr>().map(|text| text.value()).unwrap_or_default();
    let millis = MILLIS.iter().find_map(|(unit, millis)| {
        let count = text.strip_suffix(unit)?.trim_end().parse::<u128>().ok()?;
        Some(u64::try_from(count).unwrap_or(u64::MAX).saturating_mul(*millis))
    });
    let why = match millis {
        None => {
            "expected a lifetime in quotes, such as \"24h\": a whole number and `ms`, `s`, `m`, `h` or `d`"
        }
        Some(0) => "the lifetime is zero, so the server would forget each token at once",
        Some(millis) if millis > 36_500 * DAY => "the lifetime is more than a hundred years",
        Some(millis) => return Ok(Duration::from_millis(millis)),
    };
    Err(Error::new(span, why))
}
