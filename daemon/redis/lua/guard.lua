-- Module: the end of a transaction that began with guard_open.lua. MULTI has no rollback, so this is one.
local record = require('record')
local guard = {}

---@param stream string
---@param count integer
local function remove_newest(stream, count)
  local facts = redis.pcall('XINFO', 'STREAM', stream)
  for _ = 1, count do
    redis.call('XDEL', stream, redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1][1])
  end
  -- Readers would take the deletions for losses. Redis 6 keeps no such records, and none can go back to 0-0.
  facts = record(facts)
  if facts['entries-added'] then
    local deleted = facts['max-deleted-entry-id']:gsub('^0%-0$', '0-1')
    local added = facts['entries-added'] - count
    redis.pcall('XSETID', stream, facts['last-generated-id'], 'ENTRIESADDED', added, 'MAXDELETEDID', deleted)
  end
end

-- Runs `conclude` if every XADD landed. Removes them all if one did not, or if `conclude` fails.
---@param guard_key string
---@param conclude fun(): table? returns an error reply to refuse
---@return table|integer reply
function guard.close(guard_key, conclude)
  local streams = cmsgpack.unpack(redis.call('HGET', guard_key, 'guard'))
  redis.call('HDEL', guard_key, 'guard')
  local refusal
  for _, stream in ipairs(streams) do
    local length = redis.pcall('XLEN', stream.key)
    stream.added = type(length) == 'number' and length - stream.length or 0
    if stream.added ~= stream.count then
      refusal = redis.error_reply('ERR an entry was refused')
    end
  end
  if not refusal then
    local ran, result = pcall(conclude)
    refusal = result
    if not ran and type(result) ~= 'table' then
      refusal = redis.error_reply(tostring(result))
    end
  end
  if not refusal then
    return 1
  end
  for _, stream in ipairs(streams) do
    if stream.added > 0 then
      remove_newest(stream.key, stream.added)
      if stream.is_new then
        redis.call('DEL', stream.key)
      end
    end
  end
  return refusal
end

return guard
