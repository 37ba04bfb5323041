-- Module: XINFO's replies as tables.
local info = {}

---@param list any[] names and values in turn
---@return table<string, any>
function info.record(list)
  local record = {}
  for at = 1, #list, 2 do
    record[list[at]] = list[at + 1]
  end
  return record
end

-- The groups or consumers that XINFO lists, by name; nil if the stream or group is missing.
---@param ... string
---@return table<string, table<string, any>>?
function info.by_name(...)
  local reply = redis.pcall('XINFO', ...)
  if reply.err then
    if reply.err:find('NOGROUP') or reply.err:find('no such key') then
      return nil
    end
    error(reply.err)
  end
  local records = {}
  for _, list in ipairs(reply) do
    local record = info.record(list)
    records[record.name] = record
  end
  return records
end

return info
