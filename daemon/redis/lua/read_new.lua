-- Reads up to ARGV[3] new entries under the caller's permit: of the replays if ARGV[4] is 1.
local group = require('group')

if not group.permitted(group.caller) then
  return group.fenced()
end
local stream = ARGV[4] == '1' and group.replays or group.stream
return redis.call('XREADGROUP', 'GROUP', group.name, group.consumer, 'COUNT', ARGV[3], 'STREAMS', stream, '>')
