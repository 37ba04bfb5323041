-- Reads up to ARGV[3] new entries under the caller's permit, where a watched MULTI could not.
local group = require('group')

if not group.permitted(group.caller) then
  return group.fenced()
end
return redis.call('XREADGROUP', 'GROUP', group.name, group.consumer, 'COUNT', ARGV[3], 'STREAMS', group.stream, '>')
