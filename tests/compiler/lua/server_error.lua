-- RETURN Done = 1
-- RETURN Busy = {err = 'BUSY'}
return 1
