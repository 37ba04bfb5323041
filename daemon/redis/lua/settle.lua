-- Applies verdicts, if the caller still has its permit and its entries.
-- ARGV[3] 1 if this closes a transaction, [4] the receipt's number or 0, [5] how many of the stream's entries
-- the caller holds, [6] how many lots are finished, [7] how many other entries to acknowledge, [8] how many
-- replays. Then {lot, entries} for each of those lots, the ids of the other two, and {id, tag, failures, delay}
-- for each entry that is to wait. The delay is empty behind another's retry.
local group = require('group')
local guard = require('guard')
local lines = require('lines')

local last_lot = 8 + 2 * tonumber(ARGV[6])
local last_ack = last_lot + tonumber(ARGV[7])
local last_replay = last_ack + tonumber(ARGV[8])

-- XACK ignores who owns an entry. Counting is far cheaper than asking about each.
---@return boolean
local function holds_its_entries()
  local pending = {}
  for _, consumer in ipairs(redis.call('XPENDING', group.stream, group.name)[4] or {}) do
    pending[consumer[1]] = tonumber(consumer[2])
  end
  for at = 9, last_lot, 2 do
    if pending[group.consumer_of(group.caller, ARGV[at])] ~= tonumber(ARGV[at + 1]) then
      return false
    end
  end
  local held = 0
  for _, consumer in ipairs(group.working(group.caller)) do
    held = held + (pending[consumer] or 0)
  end
  return held >= tonumber(ARGV[5])
end

---@return table? refusal
local function settle()
  if not group.permitted(group.caller) or not holds_its_entries() then
    return group.fenced()
  end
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
  for at = 9, last_lot, 2 do
    redis.call('XGROUP', 'DELCONSUMER', group.stream, group.name, group.consumer_of(group.caller, ARGV[at]))
  end
  -- unpack() fails near 8,000 values.
  for at = last_lot + 1, last_ack, 4000 do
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
