-- Writes the permit of ARGV[1], and ends those of other incarnations than ARGV[2]. KEYS permits.
for name, incarnation in pairs(require('info').record(redis.call('HGETALL', KEYS[1]))) do
  if incarnation ~= ARGV[2] then
    redis.call('HDEL', KEYS[1], name)
  end
end
return redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
