-- Returns up to ARGV[3] tags that are due, the time until the next one is (or -1), and the count of replays.
local group = require('group')
local lines = require('lines')

local now = group.now()
local coming = redis.call('ZRANGEBYSCORE', lines.due, now, '(+inf', 'WITHSCORES', 'LIMIT', 0, 1)[2]
return {
  redis.call('ZRANGEBYSCORE', lines.due, '-inf', now - 1, 'LIMIT', 0, ARGV[3]),
  coming and tonumber(coming) - now + 1 or -1,
  redis.call('XLEN', group.replays),
}
