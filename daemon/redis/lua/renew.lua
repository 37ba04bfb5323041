-- Extends the caller's lease by ARGV[3].
local group = require('group')
local info = require('info')
local lines = require('lines')
local members = require('members')

if not group.permitted(group.caller) then
  return group.fenced()
end
if not (info('CONSUMERS', group.stream, group.name) or {})[lines.consumer()] then
  return redis.error_reply('FENCED the group was deleted or made again')
end
group.start_writing()
members.extend_lease(ARGV[3])

-- Other programs judge by an entry's idle time. Claiming an entry that was deleted would forget it.
local idle = math.floor(tonumber(ARGV[3]) / 3)
for _, consumer in ipairs(group.working(group.caller)) do
  for _, entry in ipairs(redis.call('XPENDING', group.stream, group.name, 'IDLE', idle, '-', '+', 5000, consumer)) do
    if #redis.call('XRANGE', group.stream, entry[1], entry[1]) == 1 then
      redis.call('XCLAIM', group.stream, group.name, consumer, 0, entry[1], 'JUSTID')
    end
  end
end
return 1
