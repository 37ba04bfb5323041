-- Removes the entries before the oldest one that some group has yet to acknowledge.
-- XTRIM's own ACKED would empty a stream that has no group, and did nothing in some versions.
local group = require('group')
local ids = require('ids')
local info = require('info')

local groups = info('GROUPS', group.stream) or {}
if not groups[group.name] then
  return 0
end
local oldest
for name, facts in pairs(groups) do
  local needed = { redis.call('XPENDING', group.stream, name)[2] or nil }
  if facts['last-delivered-id'] ~= '18446744073709551615-18446744073709551615' then
    local unread = redis.call('XRANGE', group.stream, '(' .. facts['last-delivered-id'], '+', 'COUNT', 1)[1]
    needed[#needed + 1] = unread and unread[1]
  end
  for _, id in ipairs(needed) do
    if not oldest or ids.sortable(id) < ids.sortable(oldest) then
      oldest = id
    end
  end
end

if not oldest then
  return redis.call('XTRIM', group.stream, 'MAXLEN', 0)
end
if groups[group.name].lag ~= nil then
  return redis.call('XTRIM', group.stream, 'MINID', oldest)
end
-- Early 6.2 can remove newer entries from a node that it trims in part, so there only whole nodes go.
redis.call('XTRIM', group.stream, 'MINID', '~', oldest, 'LIMIT', 0)
for _, entry in ipairs(redis.call('XRANGE', group.stream, '-', oldest, 'COUNT', 1000)) do
  if entry[1] ~= oldest then
    redis.call('XDEL', group.stream, entry[1])
  end
end
return 0
