#!lua flags=allow-oom
--[[ ==========================================
  Every form of the header language. Это тоже текст. <b>[no link]</b> https://example.com

  ```
  panic!("prose is never a doctest");
  ```

      panic!("nor is indented prose");
========================================== ]]
-- allow(unused)
-- KEYS[1] plain                                   -- of any type
-- KEYS[2] typed: &str
-- keys[3] -> template = {t}:<tag: &str>:<user: UserId>:<type>
-- KEYS[4]: quoted = "{t} \<x> <tag>"
-- KEYS[5] - constant = {t}
-- KEYS[6..] more_keys
-- ARGV[1] user
-- ARGV[2] flag: bool
-- ARGV[3] limit: Option<u32>
-- ARGV[4] bytes: &[u8]
-- ARGV[5] json: Json<&[u8]>
-- ARGV[6] packed: MsgPack<u8>
-- ARGV[7..] scores: (f64, &str)
-- RETURN Vec<String>
--- @include "includes/echo"
