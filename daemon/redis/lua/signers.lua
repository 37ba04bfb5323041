-- Returns the permits' fields, and each name's last receipt without its bytes. KEYS permits, receipts.
-- A receipt is its name, a zero byte, its number in 20 digits, a colon and its bytes.
local last = {}
local below = '+'
while true do
  local receipt = redis.call('ZREVRANGEBYLEX', KEYS[2], below, '(', 'LIMIT', 0, 1)[1]
  if not receipt then
    return { redis.call('HGETALL', KEYS[1]), last }
  end
  local name_end = receipt:find('\0', 1, true)
  last[#last + 1] = receipt:sub(1, name_end + 20)
  below = '(' .. receipt:sub(1, name_end)
end
