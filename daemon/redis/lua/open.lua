-- Creates what is missing and writes the caller's permit.
-- ARGV[3] where a new group starts, [4] a token for a new epoch, [5] the lease, [6] the destination.
-- Returns the epoch, the former ones, and 1 if the group was created.
local epoch = require('epoch')
local group = require('group')
local info = require('info')
local members = require('members')
local replays = require('replays')

group.start_writing()
local recorded = redis.call('HGET', group.permits, 'epoch')
local consumers = info('CONSUMERS', group.stream, group.name)
if not consumers then
  -- A group that has been here before would miss what was added since it went.
  redis.call('XGROUP', 'CREATE', group.stream, group.name, recorded and '0' or ARGV[3], 'MKSTREAM')
end

-- Without a consumer of ours the group is new, or holds nothing that a receipt could name.
local marked, used
for consumer in pairs(consumers or {}) do
  if not marked or members.epoch_of(consumer) == recorded then
    marked = members.epoch_of(consumer) or marked
  end
  used = used or members.name_of(consumer)
end
local token = marked or used and recorded or ARGV[4]
if recorded and token ~= recorded then
  epoch.finish(recorded)
end
epoch.begin(token)
replays.create()

redis.call('HSET', group.permits, 'permit:' .. group.caller, 1)
redis.call('HSET', group.ledger, 'destination:' .. group.caller, ARGV[6])
members.extend_lease(ARGV[5])
redis.call('XGROUP', 'CREATECONSUMER', group.stream, group.name, group.consumer)
return { token, redis.call('HGET', group.permits, 'former') or '', consumers and 0 or 1 }
