-- One feature: arithmetic on arrays, with no strings.
local common = require "common"

common.main {function()
  local size, grid = 60, {}
  for y = 1, size do
    grid[y] = {}
    for x = 1, size do grid[y][x] = common.random(100) / 4 end
  end
  for _ = 1, 40 do
    for y = 2, size - 1 do
      local above, row, below = grid[y - 1], grid[y], grid[y + 1]
      for x = 2, size - 1 do
        row[x] = (above[x] + below[x] + row[x - 1] + row[x + 1]) * 0.25
      end
    end
  end
  common.note(grid[30][30])
end}
