-- Returns the lag (nil if unknown), the pending count, the oldest pending entry's age, and 1 if paused.
local group = require('group')
local info = require('info')

local paused = redis.call('HEXISTS', group.ledger, 'paused')
local replayed = redis.call('XLEN', group.replays)
local facts = (info('GROUPS', group.stream) or {})[group.name]
if not facts then
  return { redis.call('XLEN', group.stream) + replayed, 0, 0, paused }
end

local replaying = ((info('GROUPS', group.replays) or {})[group.name] or {}).pending or 0
local newest = redis.call('XREVRANGE', group.stream, '+', facts['last-delivered-id'], 'COUNT', 1)[1]
local lag = (not newest or newest[1] == facts['last-delivered-id']) and 0 or facts.lag
local oldest = redis.call('XPENDING', group.stream, group.name)[2]
return {
  lag and lag + math.max(replayed - replaying, 0) or false,
  facts.pending + replaying,
  oldest and math.max(group.now() - tonumber(oldest:match('%d+')), 0) or 0,
  paused,
}
