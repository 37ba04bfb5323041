-- Module: the change from one epoch to the next.
local group = require('group')
local lines = require('lines')
local epoch = {}

-- Ends every permit. The entries of the names, and those that waited, stay pending until they are adopted.
---@param former string
function epoch.finish(former)
  local paused = redis.call('HGET', group.ledger, 'paused')
  -- Several, since no route may have run in between to delete their receipts.
  local formers = { former }
  for older in (redis.call('HGET', group.permits, 'former') or ''):gmatch('%S+') do
    formers[#formers + 1] = older
  end
  redis.call('DEL', group.permits, group.ledger, lines.due, lines.entries)
  redis.call('HSET', group.permits, 'former', table.concat(formers, ' ', 1, math.min(#formers, 100)))
  if paused then
    redis.call('HSET', group.ledger, 'paused', paused)
  end
end

-- Also repairs what is missing of one that has begun.
---@param token string
function epoch.begin(token)
  redis.call('HSET', group.permits, 'epoch', token)
  redis.call('XGROUP', 'CREATECONSUMER', group.stream, group.name, lines.consumer())
  lines.create()
end

return epoch
