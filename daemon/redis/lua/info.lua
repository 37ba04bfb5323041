-- Module: XINFO's lists as tables.
local record = require('record')

-- The groups or consumers that XINFO lists, by name; nil if the stream or group is missing.
---@param ... string
---@return table<string, table<string, any>>?
return function(...)
  local reply = redis.pcall('XINFO', ...)
  if reply.err then
    if reply.err:find('NOGROUP') or reply.err:find('no such key') then
      return nil
    end
    error(reply.err)
  end
  local records = {}
  for _, list in ipairs(reply) do
    local facts = record(list)
    records[facts.name] = facts
  end
  return records
end
