-- Closes a transaction by storing the receipt ARGV[2], if the permit ARGV[1] stands.
-- KEYS permits, receipts, stream...
return require('guard').close(KEYS[1], function()
  if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then
    return redis.error_reply('FENCED another consumer has taken over')
  end
  redis.call('ZADD', KEYS[2], 0, ARGV[2])
end)
