-- RETURN Counted = {<total: Option<u8>>}
return {3}
