-- Gives up the caller's permit, and removes its name unless it holds entries.
local group = require('group')
local members = require('members')

members.revoke(group.caller)
local consumers = members.consumers()
if not consumers then
  return 1
end
for _, consumer in ipairs({ members.consumers_of(group.caller) }) do
  if consumers[consumer] and consumers[consumer].pending > 0 then
    return 1
  end
end
members.remove(group.caller)
return 1
