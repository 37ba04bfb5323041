-- The other names with a permit or entries, as {name, expired, holds entries, destination}.
-- ARGV[3] is the lease, by which other programs' consumers are judged.
local group = require('group')
local lines = require('lines')
local members = require('members')
local record = require('record')

local ledger = record(redis.call('HGETALL', group.ledger))
local now = group.now()
local holders, pending = {}, {}
for field in pairs(ledger) do
  local name = field:match('^destination:(.*)')
  if name then
    pending[name] = 0
  end
end

for consumer, facts in pairs(members.consumers() or {}) do
  local name = members.name_of(consumer)
  if name then
    pending[name] = (pending[name] or 0) + facts.pending
  elseif members.epoch_of(consumer) then
    local is_former = members.epoch_of(consumer) ~= redis.call('HGET', group.permits, 'epoch')
    -- If someone has deleted the lines, adoption is what brings their entries back.
    local listed = redis.call('ZCARD', lines.due) > 1 and redis.call('ZCARD', lines.entries) - 1 or 0
    if is_former or facts.pending > math.max(listed, 0) then
      holders[#holders + 1] = { consumer, 1, math.min(facts.pending, 1), '' }
    end
  elseif facts.pending > 0 then
    holders[#holders + 1] = { consumer, facts.idle > tonumber(ARGV[3]) and 1 or 0, 1, '' }
  end
end

pending[group.caller] = nil
for name, count in pairs(pending) do
  local alive = group.permitted(name) and tonumber(ledger['expires:' .. name] or 0) >= now
  holders[#holders + 1] = { name, alive and 0 or 1, count > 0 and 1 or 0, ledger['destination:' .. name] or '' }
end
return holders
