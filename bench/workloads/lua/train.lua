-- A game's scripts: entities, path finding, saved state, dialogue and a log.
local common = require "common"
local random, word, note = common.random, common.word, common.note
common.seed(11)

local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({x = x, y = y}, Vector) end
Vector.__add = function(a, b) return vector(a.x + b.x, a.y + b.y) end
Vector.__sub = function(a, b) return vector(a.x - b.x, a.y - b.y) end
Vector.__mul = function(a, k) return vector(a.x * k, a.y * k) end
function Vector:length() return math.sqrt(self.x ^ 2 + self.y ^ 2) end

local function entities()
  local all = {}
  for i = 1, 40 do
    local self = {at = vector(random(100), random(100)), health = 100}
    self.think = coroutine.wrap(function()
      while true do
        local target = all[random(#all)]
        for _ = 1, random(8) do
          local gap = target.at - self.at
          local distance = gap:length()
          if distance < 12 then
            target.health = math.max(0, target.health - random(5))
          else
            self.at = self.at + gap * (3 / distance)
          end
          coroutine.yield(distance)
        end
      end
    end)
    all[i] = self
  end
  for _ = 1, 60 do
    for _, entity in ipairs(all) do entity.think() end
  end
  for _, entity in ipairs(all) do note(entity.health) end
end

local function push(heap, item)
  local i = #heap + 1
  while i > 1 and heap[i // 2].cost > item.cost do
    heap[i], i = heap[i // 2], i // 2
  end
  heap[i] = item
end

local function pop(heap)
  local top, last = heap[1], table.remove(heap)
  local i, n = 1, #heap
  while 2 * i <= n do
    local child = 2 * i
    if child < n and heap[child + 1].cost < heap[child].cost then
      child = child + 1
    end
    if heap[child].cost >= last.cost then break end
    heap[i], i = heap[child], child
  end
  if n > 0 then heap[i] = last end
  return top
end

local function paths()
  local side, terrain, best, heap = 45, {}, {0}, {{cell = 1, cost = 0}}
  for cell = 1, side * side do terrain[cell] = random(9) end
  while #heap > 0 do
    local item = pop(heap)
    for _, step in ipairs {1, -1, side, -side} do
      local cell = item.cell + step
      local cost = terrain[cell] and item.cost + terrain[cell]
      if cost and cost < (best[cell] or math.huge) then
        best[cell] = cost
        push(heap, {cell = cell, cost = cost})
      end
    end
  end
  note(best[side * side])
end

local function serialize(value, out)
  if type(value) ~= "table" then
    out[#out + 1] = string.format("%q", value)
    return out
  end
  local keys = {}
  for key in pairs(value) do table.insert(keys, key) end
  table.sort(keys)
  out[#out + 1] = "{"
  for _, key in ipairs(keys) do
    out[#out + 1] = "[" .. string.format("%q", key) .. "]="
    serialize(value[key], out)
    out[#out + 1] = ","
  end
  out[#out + 1] = "}"
  return out
end

local function saves()
  local players = {}
  for i = 1, 70 do
    local bag = {}
    for _ = 1, random(9) do bag[word()] = random(500) end
    players[i] = {name = word(), bag = bag, online = random(3) == 1}
  end
  local text = table.concat(serialize(players, {}))
  note(#load("return " .. text)())
  note(text)
end

local function dialogue()
  local counts = setmetatable({}, {__index = function() return 0 end})
  for _ = 1, 250 do
    local names = {who = word():gsub("^%l", string.upper), what = word()}
    local line = ("$who asks for " .. random(99) .. " of $what, and " .. word())
        :gsub("%$(%w+)", names)
    for token in line:lower():gmatch("%a+") do
      counts[token] = counts[token] + 1
    end
    local ok, price = pcall(function()
      local amount = tonumber(line:match("for (%d+)"))
      if amount > 90 then error("too many") end
      return amount * 1.5
    end)
    note(ok and ("%6.2f %s"):format(price, line:sub(1, 10)) or "refused")
  end
  local ranking = {}
  for token, count in pairs(counts) do ranking[#ranking + 1] = {token, count} end
  table.sort(ranking, function(a, b)
    return a[2] > b[2] or a[2] == b[2] and a[1] < b[1]
  end)
  note(ranking[9][1])
end

common.main {entities, paths, saves, dialogue}
