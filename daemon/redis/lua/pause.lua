-- Pauses the route if ARGV[3] is 1, and otherwise resumes it.
local group = require('group')

redis.call('HDEL', group.ledger, 'paused') -- as group.start_writing() does
if ARGV[3] == '1' then
  redis.call('HSET', group.ledger, 'paused', 1)
end
return 1
