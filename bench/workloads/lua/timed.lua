-- A server's scripts: JSON requests, routing, a cache, rules and statistics.
local common = require "common"
local random, word, note = common.random, common.word, common.note
common.seed(2024)

local function decode(text, at)
  at = text:find("%S", at)
  local first = text:sub(at, at)
  if first == '"' then return text:match('^"([^"]*)"()', at) end
  if first ~= "{" and first ~= "[" then
    local token, after = text:match("^([%w.-]+)()", at)
    return tonumber(token) or token == "true", after
  end
  local result = {}
  repeat
    local key = #result + 1
    if first == "{" then key, at = decode(text, at + 1) end
    result[key], at = decode(text, at + 1)
  until text:byte(at) ~= 44
  return result, at + 1
end

local Cache = {}
Cache.__index = Cache

function Cache.new(capacity)
  local ring = {}
  ring.newer, ring.older = ring, ring
  return setmetatable({free = capacity, nodes = {}, ring = ring}, Cache)
end

local function unlink(node)
  node.older.newer, node.newer.older = node.newer, node.older
  return node
end

function Cache:touch(key)
  local node, ring = self.nodes[key], self.ring
  local hit = node ~= nil
  if hit then
    unlink(node)
  elseif self.free > 0 then
    self.free = self.free - 1
  else
    self.nodes[unlink(ring.newer).key] = nil
  end
  node = node or {key = key}
  node.older, node.newer = ring.older, ring
  ring.older.newer, ring.older, self.nodes[key] = node, node, node
  return hit
end

local routes = {
  {"^/users/(%d+)$", function(body, id) return body.user .. "#" .. id end},
  {"^/tags/(%a+)$", function(body, tag)
    return table.concat(body.sizes, tag:upper())
  end},
  {"^/(%a+)/(%w+)$", function(body, ...)
    assert(body.admin, "forbidden")
    return select("#", ...) .. ("-"):rep(#body.user)
  end},
}

local function requests()
  for _ = 1, 220 do
    local body = decode(string.format(
        '{"user": "%s", "admin": %s, "sizes": [%d, %d, %d], "score": %d.5}',
        word(), random(4) > 1, random(9), random(999), random(50), random(70)), 1)
    local path = ({"/users/" .. random(5000), "/tags/" .. word(),
                   "/files/" .. word()})[random(3)]
    for _, route in ipairs(routes) do
      if path:find(route[1]) then
        local ok, reply = pcall(route[2], body, path:match(route[1]))
        note(ok and reply)
        break
      end
    end
  end
end

local function caching()
  local cache, hits = Cache.new(200), 0
  for _ = 1, 2500 do
    if cache:touch(word()) then hits = hits + 1 end
  end
  note(hits)
end

local function formula(depth)
  if depth == 0 then return ({"a", "b", "t.limit", random(9)})[random(4)] end
  return "(" .. formula(depth - 1) .. ({" + ", " - ", " * "})[random(3)] ..
      formula(random(depth) - 1) .. ")"
end

local function rules()
  for _ = 1, 40 do
    local rule = load(("local a, b, t = ... if %s > %s then return a end return -b")
        :format(formula(4), formula(3)))
    local total, settings = 0, {limit = random(20)}
    for a = 1, 100 do total = total + rule(a, a % 7, settings) end
    note(total)
  end
end

local function stream(values)
  return coroutine.wrap(function()
    for i = 1, #values do coroutine.yield(i, values[i]) end
  end)
end

local function statistics()
  local latency, buckets, mean, spread = {}, {}, 0.0, 0.0
  for i = 1, 2000 do latency[i] = random(1000) * random(30) / 16 end
  for count, value in stream(latency) do
    local delta, bucket = value - mean, math.floor(value) // 50
    mean = mean + delta / count
    spread = spread + delta * (value - mean)
    buckets[bucket] = (buckets[bucket] or 0) + 1
  end
  table.sort(latency)
  local fullest = 0
  for _, count in pairs(buckets) do fullest = math.max(fullest, count) end
  note(("%.3f %.3f %g %d"):format(mean, spread ^ 0.5, latency[1980], fullest))
end

common.main {requests, caching, rules, statistics}
