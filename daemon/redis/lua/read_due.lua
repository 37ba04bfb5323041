-- Hands over the heads of the lines ARGV[5]..., as far as they are still due.
local group = require('group')
local handover = require('handover')
local ids = require('ids')
local lines = require('lines')

if not group.permitted(group.caller) then
  return group.fenced()
end
local now = group.now()
for at = 5, #ARGV do
  local tag = ARGV[at]
  if handover.room() == 0 then
    break
  end
  if tonumber(redis.call('ZSCORE', lines.due, tag) or now) < now then
    -- A retry sends the rest of a run back, so a long one would be moved many times.
    for _, member in ipairs(lines.head(tag, math.min(handover.room(), 100))) do
      if handover.room() == 0 then
        break
      end
      local id = ids.plain(member:sub(#tag + 1))
      local pending = redis.call('XPENDING', group.stream_of(id), group.name, id, id, 1, lines.consumer())[1]
      handover.take(id, pending and pending[4])
      redis.call('ZREM', lines.entries, member)
    end
    if #lines.head(tag, 1) == 0 then
      redis.call('ZREM', lines.due, tag)
    end
  end
end
return handover.finish()
