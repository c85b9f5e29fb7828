//! The counts in the format of `lcov`.

use std::fmt::Write;

use super::counts::Coverage;

/// Paths are absolute, as those of `cargo llvm-cov` are, so the two merge in a Rust file with inline Lua.
pub(super) fn text(coverage: &Coverage) -> String {
    let mut text = String::new();
    for (path, file) in &coverage.files {
        let (lines, [of_lines, of_branches]) = (file.lines(), file.shares());
        _ = writeln!(text, "SF:{}", path.display());
        for (number, (own_line, count)) in file.branches().enumerate() {
            // lcov needs each branch on a line that has a count, so this takes the statement's first line.
            let (line, runs) = lines.range(..=own_line).next_back().unwrap_or((&own_line, &0));
            let taken = if *runs == 0 && count == 0 { "-".to_owned() } else { count.to_string() };
            _ = writeln!(text, "BRDA:{line},0,{number},{taken}");
        }
        _ = writeln!(text, "BRF:{}\nBRH:{}", of_branches.all, of_branches.ran);
        for (line, count) in lines {
            _ = writeln!(text, "DA:{line},{count}");
        }
        _ = writeln!(text, "LF:{}\nLH:{}\nend_of_record", of_lines.all, of_lines.ran);
    }
    text
}
