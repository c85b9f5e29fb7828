//! The globals and library members, from a script that lists them.

use std::collections::BTreeMap;

use test_servers::{Release, Server};

use super::GENERATED;

const FORMAT: &str = "\
#
#   <global or library.member> <type> <since>
#
# `since` is as in commands.txt. Valkey's `server` has the members of `redis`.
";

const LIST: &str = "
local found = {}
for name, value in pairs(_G) do
  -- Redis 6.2 keeps each script in a global named after its hash.
  if not name:find('^f_%x+$') then found[#found + 1] = name .. ' ' .. type(value) end
  if type(value) == 'table' and name ~= '_G' and name ~= 'server' then
    for member, inner in pairs(value) do found[#found + 1] = name .. '.' .. member .. ' ' .. type(inner) end
  end
end
return found";

pub(super) fn table(servers: &[Server]) -> String {
    let mut seen = BTreeMap::<String, Vec<Release>>::new();
    for server in servers {
        let found: Vec<String> =
            redis::cmd("EVAL").arg(LIST).arg(0).query(&mut server.connect()).expect("the list");
        for entry in found {
            seen.entry(entry).or_default().extend(server.program.release);
        }
    }
    let rows = seen.iter().map(|(entry, releases)| {
        let since = match releases[..] {
            // Security releases of the later lines removed these.
            [Release::Redis6_2] | [Release::Redis6_2, Release::Redis7_0] => "only-6.2",
            [Release::Redis6_2, ..] => "6.2",
            [Release::Redis7_0, ..] => "7.0",
            [Release::Redis7_2, ..] => "7.0/7.2",
            [Release::Redis7_4, ..] => "7.4",
            [Release::Redis8_8, ..] => "7.4/8.0",
            _ => "valkey",
        };
        [entry, " ", since, "\n"].concat()
    });
    format!("{GENERATED}{FORMAT}{}", rows.collect::<String>())
}
