-- Creates what is missing and writes the caller's permit.
-- ARGV[3] where a new group starts, [4] a token for a new epoch, [5] the lease, [6] the destination.
-- Returns the epoch, the former one, and 1 if the group was created.
local group = require('group')
local lines = require('lines')
local members = require('members')

group.start_writing()
local recorded = redis.call('HGET', group.permits, 'epoch')
local consumers = members.consumers()
if not consumers then
  -- A group that has been here before would miss what was added since it went.
  redis.call('XGROUP', 'CREATE', group.stream, group.name, recorded and '0' or ARGV[3], 'MKSTREAM')
end

-- Without a consumer of ours the group is new, or holds nothing that a receipt could name.
local marked, used
for consumer in pairs(consumers or {}) do
  marked = marked or members.epoch_of(consumer)
  used = used or members.name_of(consumer)
end
local epoch = marked or used and recorded or ARGV[4]
if recorded and epoch ~= recorded then
  redis.call('DEL', group.permits, group.ledger, lines.due, lines.entries)
  redis.call('HSET', group.permits, 'former', recorded)
end

redis.call('HSET', group.permits, 'epoch', epoch, 'permit:' .. group.caller, 1)
redis.call('HSET', group.ledger, 'destination:' .. group.caller, ARGV[6])
members.extend_lease(ARGV[5])
redis.call('XGROUP', 'CREATECONSUMER', group.stream, group.name, lines.consumer())
redis.call('XGROUP', 'CREATECONSUMER', group.stream, group.name, group.consumer)
return { epoch, redis.call('HGET', group.permits, 'former') or '', consumers and 0 or 1 }
