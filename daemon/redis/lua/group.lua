-- Module: the consumer group that a source's script works on.
-- Every such script takes KEYS stream, permits, ledger, replays and ARGV group, name first.
local group = {
  stream = KEYS[1],
  permits = KEYS[2],
  ledger = KEYS[3],
  replays = KEYS[4],
  streams = { KEYS[1], KEYS[4] },
  replay_prefix = '18446744073709550000-', -- of the ids in `replays`
  name = ARGV[1],
  caller = ARGV[2],
  lots = 4, -- as many as in lots.h
}

-- The consumer of a name's lot, or its main one for 0.
---@param name string
---@param lot integer|string
---@return string
function group.consumer_of(name, lot)
  return (tonumber(lot) == 0 and 'ackbridge:' or 'ackbridge-lot' .. lot .. ':') .. name
end

group.consumer = group.consumer_of(group.caller, 0)

-- The consumers whose entries a name works on.
---@param name string
---@return string[]
function group.working(name)
  local consumers = {}
  for lot = 0, group.lots do
    consumers[lot + 1] = group.consumer_of(name, lot)
  end
  return consumers
end

---@param id string
---@return string
function group.stream_of(id)
  return id:sub(1, #group.replay_prefix) == group.replay_prefix and group.replays or group.stream
end

---@param name string
---@return boolean
function group.permitted(name)
  return redis.call('HEXISTS', group.permits, 'permit:' .. name) == 1
end

---@return table
function group.fenced()
  return redis.error_reply('FENCED another consumer has taken over')
end

-- A full server lets a script add data once it has written, and this write needs no memory.
-- Without it nothing could drain that server.
function group.start_writing()
  redis.call('XACK', group.stream, group.name, '0-0')
end

-- The server's clock, in milliseconds.
---@return number
function group.now()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

return group
