-- Takes the lock of a keyed route if it is free. Only the end of its holder's permit frees it.
local group = require('group')

if not group.permitted(group.caller) then
  return group.fenced()
end
local holder = redis.call('HGET', group.permits, 'lock')
if holder then
  return holder == group.caller and 1 or 0
end
group.start_writing()
redis.call('HSET', group.permits, 'lock', group.caller)
return 1
