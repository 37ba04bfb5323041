-- Returns the group's last delivered id, and how many unread entries someone has removed since the last
-- call. A read erases the evidence, so this runs before each.
local ids = require('ids')
local info = require('info')
local record = require('record')

local key, ledger, name = KEYS[1], KEYS[3], ARGV[1]
local group = (info('GROUPS', key) or {})[name]
if not group then
  return redis.error_reply('FENCED the stream or its group was deleted')
end
local delivered, read, lag = group['last-delivered-id'], group['entries-read'], group.lag
-- Redis 6 keeps no counts. A lag that is known and shorter than the stream shows that nothing is missing.
if lag == nil or lag and lag < redis.call('XLEN', key) then
  return { delivered, 0 }
end

local stream = record(redis.call('XINFO', 'STREAM', key))
local at = ids.sortable(delivered)
local first = ids.sortable(stream['recorded-first-entry-id'])
local deleted = ids.sortable(stream['max-deleted-entry-id'])
local vanished = 0
if stream.length == 0 or at < first and deleted < first then
  -- All that is left is unread, so what is neither left nor read is lost.
  local removed = stream['entries-added'] - stream.length
  if read ~= removed then
    vanished = read and at < ids.sortable(stream['last-generated-id']) and math.max(removed - read, 0) or 0
    redis.call('XGROUP', 'SETID', key, name, delivered, 'ENTRIESREAD', removed)
  end
elseif deleted > at and stream['max-deleted-entry-id'] ~= '0-1' then
  -- Of deletions from the middle, Redis remembers only the highest id. guard.lua leaves 0-1.
  if redis.call('HGET', ledger, 'deleted') ~= deleted then
    redis.call('HDEL', ledger, 'deleted') -- as group.start_writing() does
    redis.call('HSET', ledger, 'deleted', deleted)
    vanished = 1
  end
end
return { delivered, vanished }
