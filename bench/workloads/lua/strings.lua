-- One feature: patterns and string building, with next to no arithmetic.
local common = require "common"

local words = {}
for i = 1, 3000 do words[i] = common.word() end
local text = table.concat(words, " ")

common.main {function()
  local title = text:gsub("(%a)(%a*)", function(head, tail)
    return head:upper() .. tail
  end)
  local pieces = {}
  for left, right in title:gmatch("(%u%l+) (%u%l+)") do
    pieces[#pieces + 1] = ("%-10s|%s"):format(right:reverse(), left)
  end
  common.note((table.concat(pieces, "\n"):gsub("%s+|", ": ")))
end}
