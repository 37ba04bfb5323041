-- Hands over the oldest entries that the caller has adopted.
local group = require('group')
local handover = require('handover')
local members = require('members')

if not group.permitted(group.caller) then
  return group.fenced()
end
local adopted = members.adopted(group.caller)
for _, stream in ipairs(group.streams) do
  for _, entry in ipairs(redis.call('XPENDING', stream, group.name, '-', '+', handover.room(), adopted)) do
    if handover.room() == 0 then
      break
    end
    handover.take(entry[1], entry[4])
  end
end
return handover.finish()
