-- Moves some of what the revoked ARGV[3] holds to the caller, or removes that name once it holds nothing.
-- Returns how many entries it found, and how many of those someone had deleted.
local group = require('group')
local lines = require('lines')
local members = require('members')

if not group.permitted(group.caller) then
  return group.fenced()
end
local name = ARGV[3]
if group.permitted(name) then
  return redis.error_reply('ERR the name still has its permit')
end
group.start_writing()
local is_waiting = name == lines.consumer()
if is_waiting then
  redis.call('DEL', lines.due, lines.entries)
  lines.create()
end

local heir = members.adopted(group.caller)
for _, stream in ipairs(group.streams) do
  for _, consumer in ipairs({ name, members.consumers_of(name) }) do
    local claim = { 'XCLAIM', stream, group.name, heir, 0 }
    local pending = redis.call('XPENDING', stream, group.name, '-', '+', 1000, consumer)
    if #pending > 0 then
      for _, entry in ipairs(pending) do
        claim[#claim + 1] = entry[1]
      end
      -- Another program's deliveries are not failures of our handler.
      if consumer == name and not members.epoch_of(name) then
        claim[#claim + 1] = 'RETRYCOUNT'
        claim[#claim + 1] = 1
      end
      claim[#claim + 1] = 'JUSTID'
      return { #pending, #pending - #redis.call(unpack(claim)) }
    end
  end
end

if not is_waiting then
  members.remove(name)
end
return { 0, 0 }
