-- Module: the stream in which replayed dead letters wait, where no other group sees them.
local group = require('group')
local info = require('info')
local replays = {}

function replays.create()
  if redis.call('EXISTS', group.replays) == 0 then
    -- Later ids count on from this one, so they differ from any that the key has had before.
    local first = ('%s%d000'):format(group.replay_prefix, group.now())
    redis.call('XADD', group.replays, 'MAXLEN', 0, first, '', '')
  end
  if not info('CONSUMERS', group.replays, group.name) then
    redis.call('XGROUP', 'CREATE', group.replays, group.name, 0)
  end
end

return replays
