-- Fails unless KEYS[1] can be a stream, and guard.lua may undo a write to it. Changes nothing.
local kind = redis.call('TYPE', KEYS[1]).ok
if kind ~= 'stream' and kind ~= 'none' then
  return redis.error_reply('WRONGTYPE it is a ' .. kind .. ', not a stream; delete the key, or name another stream')
end
redis.call('EXISTS', KEYS[1])
redis.call('XLEN', KEYS[1])
redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 0) -- a range below the first entry would scan them all
return redis.call('XDEL', KEYS[1], '0-0')
