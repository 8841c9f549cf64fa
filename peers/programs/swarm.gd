# The swarm workload in typed GDScript, with packed arrays. peers/README.md defines it.
# User arguments: BULLETS ENEMIES [TICKS] [CELL_SIZE]
extends Node

const WARM_UP_TICKS := 60
const DT := 1.0 / 60.0
const HIT_RADIUS := 22.0
const UNLOCKED := -2  # the bullet has not searched yet; -1 means that its search failed
var bullet_count: int
var enemy_count: int
var grid_side: int
var cell_size: float
var enemy_positions := PackedVector2Array()
var damage := PackedFloat32Array()
var positions := PackedVector2Array()
var velocities := PackedVector2Array()
var lifetimes := PackedFloat32Array()
var targets := PackedInt32Array()
var cell_head := PackedInt32Array()  # the first entry of each cell's linked list, or -1
var entry_next := PackedInt32Array()
var entry_enemy := PackedInt32Array()
var entry_position := PackedVector2Array()
var hit_count := 0
var lock_count := 0


func spawn_bullet(bullet: int) -> void:
	positions[bullet] = Vector2(randf(), randf()) * 4096.0
	velocities[bullet] = Vector2(350.0, 0.0).rotated(randf() * TAU)
	lifetimes[bullet] = randf_range(1.0, 3.0)
	targets[bullet] = UNLOCKED


# Returns the nearest enemy within 400 pixels, or -1. The box doubles until no nearer enemy can lie outside it.
func find_nearest_enemy(position: Vector2) -> int:
	var half_size := cell_size * 0.5
	var best := 160000.0
	var best_enemy := -1
	while true:
		var low := Vector2i((position - Vector2(half_size, half_size)) / cell_size).maxi(0)
		var high := Vector2i((position + Vector2(half_size, half_size)) / cell_size).mini(grid_side - 1)
		for row in range(low.y, high.y + 1):
			for cell in range(row * grid_side + low.x, row * grid_side + high.x + 1):
				var entry := cell_head[cell]
				while entry >= 0:
					var squared := position.distance_squared_to(entry_position[entry])
					if squared < best:
						best = squared
						best_enemy = entry_enemy[entry]
					entry = entry_next[entry]
		if best <= (half_size + HIT_RADIUS) * (half_size + HIT_RADIUS):
			break
		half_size *= 2.0
	return best_enemy


func run_tick() -> void:
	var inverse_cell_size := 1.0 / cell_size
	var last_cell := grid_side - 1
	var entry_count := 0
	cell_head.fill(-1)
	# An enemy has an entry in every cell within HIT_RADIUS, so a bullet reads one cell.
	for enemy in enemy_count:
		var position := enemy_positions[enemy]
		if position.distance_squared_to(Vector2(2048, 2048)) < 40000.0:
			position = Vector2(randf(), randf()) * 4096.0
		else:
			position = position.move_toward(Vector2(2048, 2048), 60.0 * DT)
		enemy_positions[enemy] = position
		var low := Vector2i((position - Vector2(HIT_RADIUS, HIT_RADIUS)) * inverse_cell_size).maxi(0)
		var high := Vector2i((position + Vector2(HIT_RADIUS, HIT_RADIUS)) * inverse_cell_size).mini(last_cell)
		for row in range(low.y, high.y + 1):
			for cell in range(row * grid_side + low.x, row * grid_side + high.x + 1):
				entry_next[entry_count] = cell_head[cell]
				cell_head[cell] = entry_count
				entry_enemy[entry_count] = enemy
				entry_position[entry_count] = position
				entry_count += 1
	for bullet in range(0, bullet_count, 2):  # bullets with an even index home
		var target := targets[bullet]
		if target == UNLOCKED:
			target = find_nearest_enemy(positions[bullet])
			targets[bullet] = target
			lock_count += 1
		if target >= 0:
			var velocity := velocities[bullet]
			velocities[bullet] = velocity.rotated(
				clampf(velocity.angle_to(enemy_positions[target] - positions[bullet]), -3.0 * DT, 3.0 * DT))
	for bullet in bullet_count:
		var position := positions[bullet] + velocities[bullet] * DT
		var time_left := lifetimes[bullet] - DT
		var cell := Vector2i(position * inverse_cell_size).clampi(0, last_cell)
		var entry := cell_head[cell.y * grid_side + cell.x]
		while entry >= 0:
			if position.distance_squared_to(entry_position[entry]) < HIT_RADIUS * HIT_RADIUS:
				damage[entry_enemy[entry]] += 1.0
				hit_count += 1
				time_left = 0.0
				break
			entry = entry_next[entry]
		if time_left <= 0.0:
			spawn_bullet(bullet)
		else:
			positions[bullet] = position
			lifetimes[bullet] = time_left


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	bullet_count = int(args[0])
	enemy_count = int(args[1])
	var timed_ticks := int(args[2]) if args.size() > 2 else 300
	cell_size = float(args[3]) if args.size() > 3 else 64.0
	grid_side = int(4096 / cell_size)
	positions.resize(bullet_count)
	velocities.resize(bullet_count)
	lifetimes.resize(bullet_count)
	targets.resize(bullet_count)
	entry_next.resize(9 * enemy_count)
	entry_enemy.resize(9 * enemy_count)
	entry_position.resize(9 * enemy_count)
	damage.resize(enemy_count)
	damage.fill(0.0)
	cell_head.resize(grid_side * grid_side)
	seed(1)
	var lcg_state := 1  # MINSTD, so that every peer starts with the same enemy positions
	for enemy in enemy_count:
		var x_state := lcg_state * 48271 % 2147483647
		lcg_state = x_state * 48271 % 2147483647
		enemy_positions.append(Vector2(x_state, lcg_state) * (4096.0 / 2147483647.0))
	for bullet in bullet_count:
		spawn_bullet(bullet)
	var tick_ms := []
	for tick in WARM_UP_TICKS + timed_ticks:
		if tick == WARM_UP_TICKS:
			hit_count = 0
			lock_count = 0
		var start_usec := Time.get_ticks_usec()
		run_tick()
		tick_ms.append((Time.get_ticks_usec() - start_usec) / 1000.0)
	var timed_ms := tick_ms.slice(WARM_UP_TICKS)
	timed_ms.sort()
	print(JSON.stringify({
		build = "debug" if OS.is_debug_build() else "release",
		bullets = bullet_count,
		enemies = enemy_count,
		median_ms = timed_ms[timed_ticks / 2],
		p99_ms = timed_ms[timed_ticks * 99 / 100],
		first_ms = tick_ms[0],
		hits_per_tick = snappedf(float(hit_count) / timed_ticks, 0.1),
		locks_per_tick = snappedf(float(lock_count) / timed_ticks, 0.1),
	}, "", false))
	get_tree().quit()
