-- Module: entries that wait for a retry, or behind one. They stay pending, under the waiting consumer.
-- A line is one key's entries, or a lone entry, and is known by a tag of fixed length.
-- An entry's delivery count is one more than its failed runs; no claim of ours raises it by itself.
local group = require('group')
local ids = require('ids')
local lines = {
  due = KEYS[5], -- tags, scored by the time at which they are due
  entries = KEYS[6], -- tag .. sortable id
}

---@type string?
local consumer

---@return string
function lines.consumer()
  consumer = consumer or ('ackbridge-waiting:' .. redis.call('HGET', group.permits, 'epoch'))
  return consumer
end

-- A cluster that moves a slot serves a command only where all of its keys exist, so each set has a member
-- that is no line.
function lines.create()
  redis.call('ZADD', lines.due, '+inf', '')
  redis.call('ZADD', lines.entries, 0, '')
end

---@param tag string
---@param count integer
---@return string[] members
function lines.head(tag, count)
  return redis.call('ZRANGEBYLEX', lines.entries, '[' .. tag, '(' .. tag .. ':', 'LIMIT', 0, count)
end

---@param tag string
---@param id string
---@param failures integer
function lines.join(tag, id, failures)
  redis.call('ZADD', lines.entries, 0, tag .. ids.sortable(id))
  redis.call('XCLAIM', group.stream_of(id), group.name, lines.consumer(), 0, id, 'RETRYCOUNT', failures + 1, 'JUSTID')
end

return lines
