-- The swarm workload in LuaJIT, with FFI arrays. peers/README.md defines it.
-- Usage: luajit swarm.lua BULLETS ENEMIES [TICKS] [CELL_SIZE]
local ffi = require "ffi"
ffi.cdef "typedef struct { long sec, nsec; } timespec; int clock_gettime(int, timespec *);"

local BULLET_COUNT, ENEMY_COUNT = tonumber(arg[1]), tonumber(arg[2])
local TIMED_TICKS, CELL_SIZE = tonumber(arg[3] or 300), tonumber(arg[4] or 64)
local GRID_SIDE, WARM_UP_TICKS, DT, HIT_RADIUS, HOMING_RANGE, SPEED = 4096 / CELL_SIZE, 60, 1 / 60, 22, 400, 350
local UNLOCKED = -2 -- the bullet has not searched yet; -1 means that its search failed
local floor, min, max, sqrt = math.floor, math.min, math.max, math.sqrt
local sin, cos, random = math.sin, math.cos, math.random
local TURN_COS, TURN_SIN, INVERSE_CELL_SIZE = cos(3 * DT), sin(3 * DT), 1 / CELL_SIZE

local function new_doubles(count) return ffi.new("double[?]", count) end
local function new_ints(count) return ffi.new("int[?]", count) end

local enemy_x, enemy_y, damage = new_doubles(ENEMY_COUNT), new_doubles(ENEMY_COUNT), new_doubles(ENEMY_COUNT)
local x, y = new_doubles(BULLET_COUNT), new_doubles(BULLET_COUNT)
local vx, vy = new_doubles(BULLET_COUNT), new_doubles(BULLET_COUNT)
local lifetime, target = new_doubles(BULLET_COUNT), new_ints(BULLET_COUNT)
local cell_start = new_ints(GRID_SIDE * GRID_SIDE + 2)
local entry_x, entry_y = new_doubles(9 * ENEMY_COUNT), new_doubles(9 * ENEMY_COUNT)
local entry_enemy = new_ints(9 * ENEMY_COUNT)
local unsorted_cell, unsorted_enemy = new_ints(9 * ENEMY_COUNT), new_ints(9 * ENEMY_COUNT)
local hit_count, lock_count, now = 0, 0, ffi.new "timespec"

local function get_time_ms()
  ffi.C.clock_gettime(1, now) -- CLOCK_MONOTONIC on Linux
  return tonumber(now.sec) * 1e3 + tonumber(now.nsec) * 1e-6
end

local function to_cell(coordinate) return floor(min(max(coordinate * INVERSE_CELL_SIZE, 0), GRID_SIDE - 1)) end

local function spawn_bullet(bullet)
  local angle = random() * 2 * math.pi
  x[bullet], y[bullet], vx[bullet], vy[bullet] =
    random() * 4096, random() * 4096, SPEED * cos(angle), SPEED * sin(angle)
  lifetime[bullet], target[bullet] = 1 + 2 * random(), UNLOCKED
end

local function move_enemies()
  for enemy = 0, ENEMY_COUNT - 1 do
    local dx, dy = 2048 - enemy_x[enemy], 2048 - enemy_y[enemy]
    local distance = sqrt(dx * dx + dy * dy)
    if distance < 200 then
      enemy_x[enemy], enemy_y[enemy] = random() * 4096, random() * 4096
    else
      enemy_x[enemy], enemy_y[enemy] =
        enemy_x[enemy] + dx * 60 * DT / distance, enemy_y[enemy] + dy * 60 * DT / distance
    end
  end
end

-- Counting sort. An enemy has an entry in every cell within HIT_RADIUS, so a bullet reads one cell.
local function build_grid()
  ffi.fill(cell_start, 4 * (GRID_SIDE * GRID_SIDE + 2))
  local entry_count = 0
  for enemy = 0, ENEMY_COUNT - 1 do
    local first_column, last_column = to_cell(enemy_x[enemy] - HIT_RADIUS), to_cell(enemy_x[enemy] + HIT_RADIUS)
    for row = to_cell(enemy_y[enemy] - HIT_RADIUS), to_cell(enemy_y[enemy] + HIT_RADIUS) do
      for cell = row * GRID_SIDE + first_column, row * GRID_SIDE + last_column do
        unsorted_cell[entry_count], unsorted_enemy[entry_count], cell_start[cell + 2], entry_count =
          cell, enemy, cell_start[cell + 2] + 1, entry_count + 1
      end
    end
  end
  for cell = 2, GRID_SIDE * GRID_SIDE + 1 do cell_start[cell] = cell_start[cell] + cell_start[cell - 1] end
  for index = 0, entry_count - 1 do
    local cursor, enemy = unsorted_cell[index] + 1, unsorted_enemy[index]
    local entry = cell_start[cursor]
    cell_start[cursor], entry_x[entry], entry_y[entry], entry_enemy[entry] =
      entry + 1, enemy_x[enemy], enemy_y[enemy], enemy
  end
end

-- Returns the nearest enemy within HOMING_RANGE, or -1. The box doubles until no nearer enemy can lie outside it.
local function find_nearest_enemy(px, py)
  local half_size = CELL_SIZE / 2
  while true do
    local best, best_enemy = HOMING_RANGE * HOMING_RANGE, -1
    local first_column, last_column = to_cell(px - half_size), to_cell(px + half_size)
    for row = to_cell(py - half_size), to_cell(py + half_size) do
      for entry = cell_start[row * GRID_SIDE + first_column], cell_start[row * GRID_SIDE + last_column + 1] - 1 do
        local squared = (entry_x[entry] - px) ^ 2 + (entry_y[entry] - py) ^ 2
        if squared < best then best, best_enemy = squared, entry_enemy[entry] end
      end
    end
    if best <= (half_size + HIT_RADIUS) ^ 2 then return best_enemy end
    half_size = half_size * 2
  end
end

local function lock_targets()
  for bullet = 0, BULLET_COUNT - 1, 2 do -- bullets with an even index home
    if target[bullet] == UNLOCKED then
      target[bullet], lock_count = find_nearest_enemy(x[bullet], y[bullet]), lock_count + 1
    end
  end
end

-- Rotates by the maximum turn angle, or points at the target if it is within that angle.
local function steer_bullets()
  for bullet = 0, BULLET_COUNT - 1, 2 do
    local enemy = target[bullet]
    if enemy >= 0 then
      local old_vx, old_vy, dx, dy = vx[bullet], vy[bullet], enemy_x[enemy] - x[bullet], enemy_y[enemy] - y[bullet]
      local distance = sqrt(dx * dx + dy * dy)
      if old_vx * dx + old_vy * dy > TURN_COS * SPEED * distance then
        vx[bullet], vy[bullet] = dx * SPEED / distance, dy * SPEED / distance
      else
        local sine = old_vx * dy < old_vy * dx and -TURN_SIN or TURN_SIN
        vx[bullet], vy[bullet] = old_vx * TURN_COS - old_vy * sine, old_vx * sine + old_vy * TURN_COS
      end
    end
  end
end

local function integrate_and_collide()
  for bullet = 0, BULLET_COUNT - 1 do
    local px, py, time_left = x[bullet] + vx[bullet] * DT, y[bullet] + vy[bullet] * DT, lifetime[bullet] - DT
    x[bullet], y[bullet], lifetime[bullet] = px, py, time_left
    local cell = to_cell(py) * GRID_SIDE + to_cell(px)
    for entry = cell_start[cell], cell_start[cell + 1] - 1 do
      if (entry_x[entry] - px) ^ 2 + (entry_y[entry] - py) ^ 2 < HIT_RADIUS * HIT_RADIUS then
        damage[entry_enemy[entry]], hit_count, lifetime[bullet] = damage[entry_enemy[entry]] + 1, hit_count + 1, 0
        break
      end
    end
  end
end

local function respawn_bullets()
  for bullet = 0, BULLET_COUNT - 1 do
    if lifetime[bullet] <= 0 then spawn_bullet(bullet) end
  end
end

local lcg_state = 1 -- MINSTD, so that every peer starts with the same enemy positions
local function next_coordinate()
  lcg_state = lcg_state * 48271 % 2147483647
  return lcg_state / 2147483647 * 4096
end

for enemy = 0, ENEMY_COUNT - 1 do
  enemy_x[enemy] = next_coordinate()
  enemy_y[enemy] = next_coordinate()
end
respawn_bullets()

local tick_ms, first_ms = {}, nil
for tick = 0, WARM_UP_TICKS + TIMED_TICKS - 1 do
  if tick == WARM_UP_TICKS then hit_count, lock_count = 0, 0 end
  local start_ms = get_time_ms()
  move_enemies()
  build_grid()
  lock_targets()
  steer_bullets()
  integrate_and_collide()
  respawn_bullets()
  local elapsed_ms = get_time_ms() - start_ms
  first_ms = first_ms or elapsed_ms
  if tick >= WARM_UP_TICKS then tick_ms[#tick_ms + 1] = elapsed_ms end
end

table.sort(tick_ms)
print(('{"bullets":%d,"enemies":%d,"median_ms":%.4f,"p99_ms":%.4f,"first_ms":%.3f,'
  .. '"hits_per_tick":%.1f,"locks_per_tick":%.1f}'):format(
  BULLET_COUNT, ENEMY_COUNT, tick_ms[floor(TIMED_TICKS / 2) + 1], tick_ms[floor(TIMED_TICKS * 99 / 100) + 1], first_ms,
  hit_count / TIMED_TICKS, lock_count / TIMED_TICKS))
