-- What the Lua workloads share: repeatable random data, and a checksum.
local common = {}

local state, sum = 1, 0

function common.seed(value) state = value end

-- An integer from 1 to n.
function common.random(n)
  state = state * 6364136223846793005 + 1442695040888963407
  return (state >> 33) % n + 1
end

local syllables = {}
for s in ("ba co di fen gar hi jo ku lam mer no pi qua ros ti ul"):gmatch("%a+") do
  syllables[#syllables + 1] = s
end

function common.word()
  local word = ""
  for _ = 1, common.random(3) do
    word = word .. syllables[common.random(#syllables)]
  end
  return word
end

function common.note(value)
  local text = tostring(value)
  for i = 1, #text, 1 + #text // 64 do
    sum = (sum * 31 + text:byte(i)) & 0xffffffff
  end
end

-- Runs every task as often as the command line says.
function common.main(tasks)
  for _ = 1, tonumber(arg[1]) do
    for _, task in ipairs(tasks) do task() end
  end
  print(string.format("%08x", sum))
end

return common
