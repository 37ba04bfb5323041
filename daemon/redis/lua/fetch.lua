-- Returns those of the entries ARGV that the stream KEYS[1] has, and how many it looked for: it stops at
-- about 16 MiB.
local entries, bytes = {}, 0
for at, id in ipairs(ARGV) do
  local entry = redis.call('XRANGE', KEYS[1], id, id)[1]
  entries[#entries + 1] = entry
  for _, text in ipairs(entry and entry[2] or {}) do
    bytes = bytes + #text
  end
  if bytes > 2 ^ 24 then
    return { entries, at }
  end
end
return { entries, #ARGV }
