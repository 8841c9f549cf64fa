# The relock workload in GDScript. peers/README.md defines it.
# It is structured like a typical Godot game: 12-float records, a Dictionary of cold data per bullet, a grid with radius
# queries, and a back-off of 200 to 400 ms after a failed search. It runs 40 frames at 60 Hz.
# User arguments: SCENARIO BULLETS [CELL_SIZE]
# SCENARIO 0: no enemies and no homing. 1: 30 enemies out of range. 2 (relock): 30 in range, all already hit.
extends Node


class EnemyGrid:
	const SIDE := 128
	var cell_size: float
	var cells: Array[PackedInt32Array] = []
	var positions := {}

	func _init(size: float) -> void:
		cell_size = size
		cells.resize(SIDE * SIDE)

	func to_cell(coordinate: float) -> int:
		return clampi(floori(coordinate / cell_size) + SIDE / 2, 0, SIDE - 1)

	func add_enemy(id: int, position: Vector2) -> void:
		positions[id] = position
		cells[to_cell(position.y) * SIDE + to_cell(position.x)].append(id)

	func get_enemy_count() -> int:
		return positions.size()

	func get_position(id: int) -> Vector2:
		return positions.get(id, Vector2.INF)

	func find_candidates(position: Vector2, radius: float) -> PackedInt32Array:
		var candidates := PackedInt32Array()
		var first_column := to_cell(position.x - radius)
		var last_column := to_cell(position.x + radius)
		for row in range(to_cell(position.y - radius), to_cell(position.y + radius) + 1):
			for column in range(first_column, last_column + 1):
				for id in cells[row * SIDE + column]:
					candidates.append(id)
		return candidates


const RECORD_SIZE := 12  # x, y, vx, vy, lifetime, radius, five unused fields, acceleration
var grid: EnemyGrid
var records := PackedFloat32Array()
var cold_data := {}
var bullet_count := 0
var search_count := 0


func find_nearest_enemy(position: Vector2, radius: float, excluded_ids: Array) -> int:
	search_count += 1
	var best_id := -1
	var best := radius * radius
	for id in grid.find_candidates(position, radius):
		if id in excluded_ids:
			continue
		var squared := position.distance_squared_to(grid.get_position(id))
		if squared < best:
			best = squared
			best_id = id
	return best_id


func steer_bullet(bullet: int, offset: int, dt: float) -> void:
	var data: Dictionary = cold_data[bullet]
	var turn_rate := float(data.get("turn_rate", 0.0))
	if turn_rate <= 0.0:
		return
	var position := Vector2(records[offset], records[offset + 1])
	var id := int(data.get("target", -1))
	var target_position := grid.get_position(id) if id >= 0 else Vector2.INF
	if target_position == Vector2.INF:
		if grid.get_enemy_count() == 0 or Time.get_ticks_msec() < int(data.get("retry", 0)):
			return
		id = find_nearest_enemy(position, float(data.get("range", 400.0)), data.get("visited", []))
		data["target"] = id
		if id < 0:
			data["retry"] = Time.get_ticks_msec() + randi_range(200, 399)
			return
		target_position = grid.get_position(id)
	var velocity := Vector2(records[offset + 2], records[offset + 3])
	velocity = velocity.rotated(clampf(velocity.angle_to(target_position - position), -turn_rate * dt, turn_rate * dt))
	records[offset + 2] = velocity.x
	records[offset + 3] = velocity.y


func has_overlap(offset: int) -> bool:
	if grid.get_enemy_count() == 0:
		return false
	var position := Vector2(records[offset], records[offset + 1])
	var hit_radius := records[offset + 5] + 16.0
	for id in grid.find_candidates(position, hit_radius):
		if position.distance_squared_to(grid.get_position(id)) < hit_radius * hit_radius:
			return true
	return false


func run_tick(dt: float) -> void:
	var has_cold_data := not cold_data.is_empty()
	for bullet in bullet_count:
		var offset := bullet * RECORD_SIZE
		if has_cold_data and cold_data.has(bullet):
			steer_bullet(bullet, offset, dt)
		records[offset] += records[offset + 2] * dt
		records[offset + 1] += records[offset + 3] * dt
		records[offset + 2] += records[offset + 11] * dt
		records[offset + 3] += records[offset + 11] * dt
		records[offset + 4] -= dt
		if records[offset + 4] <= 0.0 or has_overlap(offset):
			push_error("A bullet expired or hit an enemy, which no scenario allows.")


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	var scenario := int(args[0])
	bullet_count = int(args[1])
	grid = EnemyGrid.new(float(args[2]) if args.size() > 2 else 64.0)
	for id in 30 if scenario else 0:
		grid.add_enemy(id, Vector2.from_angle(TAU * id / 30) * (3000 if scenario == 1 else 300))
	for bullet in bullet_count:
		records.append_array([0, bullet * 0.02, 350, 0, 30, 6, 0, 0, 0, 0, 0, 0])
		if scenario:
			cold_data[bullet] = {"turn_rate": 3.0, "range": 400.0, "target": -1}
		if scenario == 2:
			cold_data[bullet]["visited"] = range(30)
	var tick_ms := []
	for frame in 40:
		var start_usec := Time.get_ticks_usec()
		run_tick(1.0 / 60.0)
		var elapsed_usec := Time.get_ticks_usec() - start_usec
		tick_ms.append(elapsed_usec / 1000.0)
		OS.delay_usec(maxi(0, 16670 - elapsed_usec))
	var first_ms: float = tick_ms.pop_front()
	tick_ms.sort()
	print(JSON.stringify({
		build = "debug" if OS.is_debug_build() else "release",
		scenario = scenario,
		bullets = bullet_count,
		cell_size = grid.cell_size,
		first_ms = first_ms,
		steady_peak_ms = tick_ms[-1],
		worst_ms = maxf(first_ms, tick_ms[-1]),
		median_ms = tick_ms[19],
		searches = search_count,
	}, "", false))
	get_tree().quit()
