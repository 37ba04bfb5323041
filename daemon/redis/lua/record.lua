-- Module: a list of names and values in turn, as a table.
---@param list any[]
---@return table<string, any>
return function(list)
  local record = {}
  for at = 1, #list, 2 do
    record[list[at]] = list[at + 1]
  end
  return record
end
