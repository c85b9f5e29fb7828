//! Implementations for tuples of every supported length.

/// Calls `$each` for lengths 1 to 12, with an index and two type names per field.
macro_rules! for_each_tuple {
    ($each:ident) => {
        for_each_tuple!(
            $each []
            0 A0 B0 1 A1 B1 2 A2 B2 3 A3 B3 4 A4 B4 5 A5 B5
            6 A6 B6 7 A7 B7 8 A8 B8 9 A9 B9 10 A10 B10 11 A11 B11
        );
    };
    ($each:ident [$($done:tt)*]) => {};
    ($each:ident [$($done:tt)*] $index:tt $a:ident $b:ident $($rest:tt)*) => {
        $each!($($done)* $index $a $b);
        for_each_tuple!($each [$($done)* $index $a $b] $($rest)*);
    };
}
