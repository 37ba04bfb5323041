-- Puts entries that were just read in their key's line, if an older entry waits there. An adopted entry
-- can be older than the whole line, and then goes first.
-- ARGV[3] a count, that many tags, then {id, failures} for each. Returns the indexes of those parked, from 0.
local group = require('group')
local ids = require('ids')
local lines = require('lines')

if not group.permitted(group.caller) then
  return group.fenced()
end
group.start_writing()
local count = tonumber(ARGV[3])
local parked = {}
for index, due in ipairs(redis.call('ZMSCORE', lines.due, unpack(ARGV, 4, 3 + count))) do
  if due then
    local tag, id, failures = ARGV[3 + index], unpack(ARGV, 2 + count + 2 * index, 3 + count + 2 * index)
    local head = lines.head(tag, 1)[1]
    if head and head:sub(#tag + 1) < ids.sortable(id) then
      lines.join(tag, id, tonumber(failures) --[[@as integer]])
      parked[#parked + 1] = index - 1
    end
  end
end
return parked
