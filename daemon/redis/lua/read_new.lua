-- Reads up to ARGV[3] new entries under the caller's permit: of the replays if ARGV[4] is 1.
-- ARGV[5] is the lot that they go to, or 0.
local group = require('group')

if not group.permitted(group.caller) then
  return group.fenced()
end
local stream = ARGV[4] == '1' and group.replays or group.stream
local consumer = group.consumer_of(group.caller, ARGV[5])
return redis.call('XREADGROUP', 'GROUP', group.name, consumer, 'COUNT', ARGV[3], 'STREAMS', stream, '>')
