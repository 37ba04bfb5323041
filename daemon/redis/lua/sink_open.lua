-- Writes the permit of ARGV[1], and ends those of other incarnations than ARGV[2]. KEYS permits, receipts.
for name, incarnation in pairs(require('record')(redis.call('HGETALL', KEYS[1]))) do
  if incarnation ~= ARGV[2] then
    redis.call('HDEL', KEYS[1], name)
  end
end
-- A cluster that moves a slot serves a command only where all of its keys exist, so neither is ever empty.
redis.call('ZADD', KEYS[2], 0, '')
redis.call('HINCRBY', KEYS[1], 'writes', 1)
return redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
