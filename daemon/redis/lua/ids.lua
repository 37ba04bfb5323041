-- Module: entry ids. Their halves have 64 bits, which Lua's numbers cannot hold.
local ids = {}

-- A form in which ids compare as text.
---@param id string
---@return string
function ids.sortable(id)
  local time, sequence = id:match('(%d+)-(%d+)')
  return ('0'):rep(20 - #time) .. time .. '-' .. ('0'):rep(20 - #sequence) .. sequence
end

---@param sortable string
---@return string
function ids.plain(sortable)
  return table.concat({ sortable:match('0*(%d+)-0*(%d+)') }, '-')
end

return ids
