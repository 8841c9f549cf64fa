# The sprites workload: moving 16x16 alpha-blended sprites in one MultiMesh, at 1280x720. peers/README.md defines it.
# Scripts cannot call glFinish, so total_ms is the frame interval; llvmpipe's buffer swap blocks until rendering ends.
# User arguments: SPRITES [SCREENSHOT_PATH]
extends Node

var args := OS.get_cmdline_user_args()
var sprite_count := int(args[0])
var positions := PackedVector2Array()
var velocities := PackedVector2Array()  # pixels per frame
var buffer := PackedFloat32Array()
var multimesh := MultiMesh.new()
var update_ms := []
var draw_ms := []
var frame_starts_usec := []


func _ready() -> void:
	var disc := Image.create(16, 16, false, Image.FORMAT_RGBA8)
	for y in 16:
		for x in 16:
			disc.set_pixel(x, y, Color(1, 0.627, 0.235, maxf(0, 1 - Vector2(x - 7.5, y - 7.5).length() / 8)))
	var quad := QuadMesh.new()
	quad.size = Vector2(16, 16)
	quad.center_offset = Vector3(8, 8, 0)
	multimesh.mesh = quad
	multimesh.instance_count = sprite_count
	multimesh.custom_aabb = AABB(Vector3.ZERO, Vector3(1280, 720, 1))  # avoids recomputing the bounds in each frame
	var node := MultiMeshInstance2D.new()
	node.multimesh = multimesh
	node.texture = ImageTexture.create_from_image(disc)
	node.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	add_child(node)
	for index in sprite_count:
		positions.append(Vector2(randf() * 1264, randf() * 704))
		velocities.append(Vector2.from_angle(randf() * TAU) * 350 / 60)
		buffer.append_array([1, 0, 0, 0, 0, 1, 0, 0])
	RenderingServer.set_default_clear_color(Color.BLACK)
	RenderingServer.viewport_set_measure_render_time(get_viewport().get_viewport_rid(), true)


func compute_median(values: Array) -> float:
	values.sort()
	return snappedf(values[values.size() / 2], 0.001)


func _process(_delta: float) -> void:
	var start_usec := Time.get_ticks_usec()
	for index in sprite_count:
		var position := (positions[index] + velocities[index]).posmodv(Vector2(1264, 704))
		positions[index] = position
		buffer[index * 8 + 3] = position.x
		buffer[index * 8 + 7] = position.y
	multimesh.buffer = buffer
	update_ms.append((Time.get_ticks_usec() - start_usec) / 1000.0)
	draw_ms.append(RenderingServer.viewport_get_measured_render_time_cpu(get_viewport().get_viewport_rid()))
	frame_starts_usec.append(start_usec)
	# After 6 warm-up frames, time 20 to 200 frames, stopping once 3 s have elapsed.
	if frame_starts_usec.size() < 26 or (frame_starts_usec.size() < 206 and start_usec - frame_starts_usec[0] < 3e6):
		return
	var total_ms := range(6, frame_starts_usec.size()).map(
		func(frame): return (frame_starts_usec[frame] - frame_starts_usec[frame - 1]) / 1000.0)
	print(JSON.stringify({
		build = "debug" if OS.is_debug_build() else "release",
		sprites = sprite_count,
		frames = total_ms.size(),
		update_ms = compute_median(update_ms.slice(6)),
		draw_ms = compute_median(draw_ms.slice(6)),
		total_ms = compute_median(total_ms),
		max_ms = total_ms.max(),
	}, "", false))
	if args.size() > 1:
		get_viewport().get_texture().get_image().save_png(args[1])
	get_tree().quit()
