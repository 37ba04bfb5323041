-- Returns the group's last delivered id, its pending count and its lag, which is nil if unknown.
local group = require('group')
local info = require('info')

local facts = (info.by_name('GROUPS', group.stream) or {})[group.name]
if not facts then
  return redis.error_reply('FENCED the group was deleted')
end
return { facts['last-delivered-id'], facts.pending, facts.lag or false }
