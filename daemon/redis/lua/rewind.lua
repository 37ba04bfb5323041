-- Has the group deliver again what comes after the id ARGV[3], in the new epoch ARGV[4].
-- Returns 0 if there is no group.
local epoch = require('epoch')
local group = require('group')
local ids = require('ids')
local info = require('info')

local facts = (info('GROUPS', group.stream) or {})[group.name]
if not facts then
  return 0
end
-- Moving forwards would skip entries.
local after = facts['last-delivered-id']
if ids.sortable(ARGV[3]) < ids.sortable(after) then
  after = ARGV[3]
  redis.call('XGROUP', 'SETID', group.stream, group.name, after)
end
-- What is read again must not be adopted as well.
repeat
  local pending = redis.call('XPENDING', group.stream, group.name, '(' .. after, '+', 1000)
  for _, entry in ipairs(pending) do
    redis.call('XACK', group.stream, group.name, entry[1])
  end
until #pending == 0

epoch.finish(redis.call('HGET', group.permits, 'epoch') or '')
epoch.begin(ARGV[4])
return 1
