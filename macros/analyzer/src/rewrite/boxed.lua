-- What follows a script that `fred` sends. That client takes {'message', a, b} for a published message
-- and 'ASK a b' for a redirect, but only as a whole reply. So the reply goes into an array, behind a
-- tag that runtime/src/client/fred/values.rs knows.
$RUN_BODY

local text = type(reply) == 'table' and rawget(reply, 'err')
if type(text) ~= 'string' then return {'\0boxed', reply} end

-- `fred` cannot read an error that is not UTF-8, and would follow a redirect. It must see all other
-- errors, to notice a failover.
if text:find('[\128-\255]') or text:find('^MOVED') or text:find('^ASK') then
    return {'\0boxed error', text}
end
return reply
