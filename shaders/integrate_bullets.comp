#version 430 core
// Performs the same operations as game/sim/steering.py, in the same order. `precise` forbids fusing and reordering,
// so the results are bit-identical.
#include "constants.glsl"

layout(local_size_x = WORK_GROUP_SIZE) in;

// The columns of `BulletKinematics` (game/state/bullets.py), each of `row_count` values.
layout(std430, binding = COLUMN_BUFFER_BINDING) buffer Kinematics { int values[]; };
// Indexed by target slot + 1.
layout(std430, binding = TABLE_BUFFER_BINDING) readonly buffer TargetPositions { vec2 target_positions[]; };

uniform int row_count;
uniform float timestep;  // seconds per tick
uniform float flush_threshold;

int row;

float load_value(int column) { return intBitsToFloat(values[column * row_count + row]); }

void store_value(int column, float value) { values[column * row_count + row] = floatBitsToInt(value); }

// Selects on the bit pattern, because a driver may compile a float select into a product, which can yield -0.
float keep_or_zero(float value, bool should_keep) { return intBitsToFloat(should_keep ? floatBitsToInt(value) : 0); }

float flush_to_zero(float value) { return keep_or_zero(value, abs(value) > flush_threshold); }

// Refines a bit-level estimate with Newton iterations.
float compute_inverse_sqrt(float value) {
    precise float estimate = intBitsToFloat(INVERSE_SQRT_MAGIC - (floatBitsToInt(value) >> 1));
    for (int iteration = 0; iteration < INVERSE_SQRT_ITERATIONS; iteration++) {
        estimate = estimate * (1.5 - 0.5 * value * estimate * estimate);
    }
    return estimate;
}

void main() {
    row = int(gl_GlobalInvocationID.x);
    if (row >= row_count) return;
    precise vec2 position = vec2(load_value(COLUMN_X), load_value(COLUMN_Y));
    precise vec2 heading = vec2(load_value(COLUMN_DX), load_value(COLUMN_DY));
    precise float turn_cos = load_value(COLUMN_TURN_COS), turn_sin = load_value(COLUMN_TURN_SIN);

    bool should_snap = false;
    precise vec2 target_direction = heading;
    int target_slot = values[COLUMN_TARGET_SLOT * row_count + row];
    if (target_slot >= 0) {
        precise vec2 offset = target_positions[target_slot + 1] - position;
        offset = vec2(flush_to_zero(offset.x), flush_to_zero(offset.y));
        precise float distance_squared = offset.x * offset.x + offset.y * offset.y;
        bool is_at_target = distance_squared < flush_threshold;
        if (!is_at_target) target_direction = offset * compute_inverse_sqrt(distance_squared);
        precise float cross_product = heading.x * target_direction.y - heading.y * target_direction.x;
        precise float dot_product = heading.x * target_direction.x + heading.y * target_direction.y;
        if (cross_product < -flush_threshold) turn_sin = -turn_sin;
        should_snap = is_at_target || dot_product >= turn_cos;
    }
    precise vec2 rotated = vec2(heading.x * turn_cos - heading.y * turn_sin,
        heading.x * turn_sin + heading.y * turn_cos);
    heading = should_snap ? target_direction : rotated;
    heading = heading * (1.5 - 0.5 * (heading.x * heading.x + heading.y * heading.y));
    heading = vec2(flush_to_zero(heading.x), flush_to_zero(heading.y));

    precise float speed = load_value(COLUMN_SPEED) + load_value(COLUMN_ACCEL) * timestep;
    speed = keep_or_zero(speed, speed > flush_threshold);
    position = position + heading * (speed * timestep);
    store_value(COLUMN_X, flush_to_zero(position.x));
    store_value(COLUMN_Y, flush_to_zero(position.y));
    store_value(COLUMN_DX, heading.x);
    store_value(COLUMN_DY, heading.y);
    store_value(COLUMN_SPEED, speed);
}
