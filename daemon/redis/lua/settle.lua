-- Applies verdicts, if the caller still has its permit and its entries.
-- ARGV[3] 1 if this closes a transaction, [4] the receipt's number or 0, [5] how many of the stream's entries
-- the caller holds, [6] how many of them to acknowledge, [7] how many replays, the ids of both, then
-- {id, tag, failures, delay} for each entry that is to wait. The delay is empty behind another's retry.
local group = require('group')
local guard = require('guard')
local lines = require('lines')

-- XACK ignores who owns an entry. Counting is far cheaper than asking about each.
---@return integer
local function held()
  for _, consumer in ipairs(redis.call('XPENDING', group.stream, group.name)[4] or {}) do
    if consumer[1] == group.consumer then
      return tonumber(consumer[2]) --[[@as integer]]
    end
  end
  return 0
end

---@return table? refusal
local function settle()
  if not group.permitted(group.caller) or held() < tonumber(ARGV[5]) then
    return group.fenced()
  end
  local last_ack = 7 + tonumber(ARGV[6])
  local last_replay = last_ack + tonumber(ARGV[7])
  group.start_writing()
  -- What could fail comes before the acks, which cannot be undone.
  for at = last_replay + 1, #ARGV, 4 do
    local id, tag, failures, delay = unpack(ARGV, at, at + 3)
    if delay == '' then
      redis.call('ZADD', lines.due, 'NX', 0, tag)
    else
      redis.call('ZADD', lines.due, group.now() + tonumber(delay), tag)
    end
    lines.join(tag, id, tonumber(failures) --[[@as integer]])
  end
  -- unpack() fails near 8,000 values.
  for at = 8, last_ack, 4000 do
    redis.call('XACK', group.stream, group.name, unpack(ARGV, at, math.min(at + 3999, last_ack)))
  end
  for at = last_ack + 1, last_replay do
    redis.call('XACK', group.replays, group.name, ARGV[at])
    redis.pcall('XDEL', group.replays, ARGV[at])
  end
  if ARGV[4] ~= '0' then
    redis.call('HSET', group.ledger, 'progress:' .. group.caller, ARGV[4])
  end
end

if ARGV[3] == '1' then
  return guard.close(group.ledger, settle)
end
return settle() or 1
