-- Returns 1 if the group has delivered each of the ids ARGV[3]... and none is pending.
local group = require('group')
local ids = require('ids')
local info = require('info')

local facts = (info('GROUPS', group.stream) or {})[group.name]
if not facts then
  return redis.error_reply('FENCED the group was deleted')
end
local delivered = ids.sortable(facts['last-delivered-id'])
for at = 3, #ARGV do
  local id = ARGV[at]
  if group.stream_of(id) == group.replays then
    -- A replay is deleted with its ack.
    if #redis.call('XRANGE', group.replays, id, id) > 0 then
      return 0
    end
  elseif ids.sortable(id) > delivered or #redis.call('XPENDING', group.stream, group.name, id, id, 1) > 0 then
    return 0
  end
end
return 1
