-- Module: the names in a group. A name has consumers for the entries that it works on, and one for those
-- that it has adopted and not yet read. Entries that wait for a retry have a consumer of their own, named
-- after the epoch, which also shows that the group is still the one that we know.
local group = require('group')
local info = require('info')
local members = {}

---@param name string
---@return string
function members.adopted(name)
  return 'ackbridge-adopted:' .. name
end

---@param name string
---@return string ...
function members.consumers_of(name)
  return members.adopted(name), unpack(group.working(name))
end

-- Nil for the waiting consumer and for another program's.
---@param consumer string
---@return string?
function members.name_of(consumer)
  return consumer:match('^ackbridge:(.*)')
    or consumer:match('^ackbridge%-lot%d:(.*)')
    or consumer:match('^ackbridge%-adopted:(.*)')
end

---@param consumer string
---@return string?
function members.epoch_of(consumer)
  return consumer:match('^ackbridge%-waiting:(.*)')
end

-- Nil if the group is missing. `pending` counts replays too.
---@return table<string, table<string, any>>?
function members.consumers()
  local consumers = info('CONSUMERS', group.stream, group.name)
  if consumers then
    for name, facts in pairs(info('CONSUMERS', group.replays, group.name) or {}) do
      facts.pending = facts.pending + (consumers[name] and consumers[name].pending or 0)
      consumers[name] = facts
    end
  end
  return consumers
end

---@param lease string in milliseconds
function members.extend_lease(lease)
  redis.call('HSET', group.ledger, 'expires:' .. group.caller, group.now() + tonumber(lease))
end

---@param name string
function members.revoke(name)
  redis.call('HDEL', group.permits, 'permit:' .. name)
  if redis.call('HGET', group.permits, 'lock') == name then
    redis.call('HDEL', group.permits, 'lock')
  end
end

-- Only for a name that holds nothing: deleting a consumer forgets its pending entries.
---@param name string
function members.remove(name)
  for _, stream in ipairs(group.streams) do
    for _, consumer in ipairs({ name, members.consumers_of(name) }) do
      redis.call('XGROUP', 'DELCONSUMER', stream, group.name, consumer)
    end
  end
  redis.call('HDEL', group.ledger, 'destination:' .. name, 'expires:' .. name)
end

return members
