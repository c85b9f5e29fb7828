=== constant keys in different slots, and an empty tag | cluster
-- allow(unused)
-- KEYS[1] one = k1
-- KEYS[2] two = k2 --! cross_slot
-- KEYS[3] empty = {}{k1} --! cross_slot
=== the flag `no-cluster` on a cluster | cluster
#!lua flags=no-cluster
--^ cross_slot
=== sound: templates with the same tag | cluster
-- allow(unused)
-- KEYS[1] marker = user:<u>:article:{<a>}
-- KEYS[2] tally = vote:article:{<a>}
-- KEYS[3] second_tag_is_ignored = {<a>}{<u>}
-- KEYS[4] passed
-- KEYS[5] whole = <a>
=== sound: nested and unclosed braces | cluster
-- allow(unused)
-- KEYS[1] nested = {{a}}
-- KEYS[2] unclosed = {a
=== sound: without `cluster`, keys may be in any slot
-- allow(unused)
-- KEYS[1] one = k1
-- KEYS[2] two = k2
