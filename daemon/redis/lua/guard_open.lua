-- Opens a transaction: notes how long each stream is, for guard.lua.
-- KEYS guard_key, stream...; ARGV the number of XADDs that follow, for each stream.
local streams = {}
for at, count in ipairs(ARGV) do
  local key = KEYS[at + 1]
  local length = redis.pcall('XLEN', key)
  streams[at] = {
    key = key,
    count = tonumber(count),
    length = type(length) == 'number' and length or 0,
    is_new = length == 0 and redis.call('EXISTS', key) == 0,
  }
end
return redis.call('HSET', KEYS[1], 'guard', cmsgpack.pack(streams))
