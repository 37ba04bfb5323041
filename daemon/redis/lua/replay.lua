-- Closes a transaction that copies the dead letters ARGV to the replays, by removing them.
-- KEYS ledger, dead letters, replays.
return require('guard').close(KEYS[1], function()
  for _, id in ipairs(ARGV) do
    if #redis.call('XRANGE', KEYS[2], id, id) == 0 then
      return redis.error_reply('FENCED someone else has removed a dead letter')
    end
  end
  redis.call('XDEL', KEYS[2], unpack(ARGV))
end)
