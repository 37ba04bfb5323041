-- Module: pending entries on their way to the caller, up to ARGV[3] entries and about ARGV[4] bytes.
local group = require('group')
local handover = {}

local entries, taken, vanished = {}, {}, 0
local claims = {} -- an XCLAIM for each stream
local count_left, bytes_left = tonumber(ARGV[3]), tonumber(ARGV[4])

-- How many more entries may be taken.
---@return integer
function handover.room()
  return (bytes_left > 0 or #entries == 0) and count_left or 0
end

-- Takes the entry, or clears its id if someone has deleted it. Servers differ in what XCLAIM does then.
---@param id string
---@param deliveries integer? nil if the caller has no right to it
function handover.take(id, deliveries)
  count_left = count_left - 1
  local stream = group.stream_of(id)
  local entry = redis.call('XRANGE', stream, id, id)[1]
  if not entry then
    redis.call('XACK', stream, group.name, id)
    vanished = vanished + 1
  elseif deliveries and not taken[id] then
    taken[id] = true
    claims[stream] = claims[stream] or { 'XCLAIM', stream, group.name, group.consumer, 0 }
    table.insert(claims[stream], id)
    for _, text in ipairs(entry[2]) do
      bytes_left = bytes_left - #text
    end
    entries[#entries + 1] = { id, entry[2], math.max(deliveries - 1, 0) }
  end
end

-- Claims what was taken.
---@return table reply {{id, fields, failures}...}, vanished
function handover.finish()
  for _, claim in pairs(claims) do
    table.insert(claim, 'JUSTID')
    redis.call(unpack(claim))
  end
  return { entries, vanished }
end

return handover
