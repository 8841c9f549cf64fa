// The swarm workload in C, on one thread. peers/README.md defines it.
// Usage: swarm BULLETS ENEMIES [TICKS]
// -DCELL_SIZE=N sets the grid's cell size. -DSCALAR disables intrinsics.
// -DCHECK verifies every lock and hit against brute force.
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#if defined(__AVX2__) && !defined(SCALAR)
#include <immintrin.h>
#define SIMD 1
#else
#define SIMD 0
#endif
#ifndef CELL_SIZE
#define CELL_SIZE 64
#endif

enum {
  GRID_SIDE = 4096 / CELL_SIZE,
  CELL_COUNT = GRID_SIDE * GRID_SIDE,
  WARM_UP_TICKS = 60,
  UNLOCKED = -2,  // the bullet has not searched yet; -1 means that its search failed
  MAX_BULLETS = 1 << 20,
  MAX_ENEMIES = 1 << 16,
  MAX_ENTRIES = MAX_ENEMIES * 9 + 8
};
static const float DT = 1.f / 60, HIT_RADIUS = 22, HOMING_RANGE = 400, SPEED = 350;
static int bullet_count, enemy_count, cell_start[CELL_COUNT + 2], entry_enemy[MAX_ENTRIES];
static int target[MAX_BULLETS / 2], bullet_cell[MAX_BULLETS], dead_bullets[MAX_BULLETS];
static float enemy_x[MAX_ENEMIES], enemy_y[MAX_ENEMIES], damage[MAX_ENEMIES];
static float entry_x[MAX_ENTRIES], entry_y[MAX_ENTRIES];
static float x[MAX_BULLETS], y[MAX_BULLETS], vx[MAX_BULLETS], vy[MAX_BULLETS], lifetime[MAX_BULLETS];
static float target_dx[MAX_BULLETS / 2], target_dy[MAX_BULLETS / 2];
static long hit_count, lock_count;
static uint64_t rng_state = 88172645463325252ull;

static float next_uniform(void) {  // xorshift64
  rng_state ^= rng_state << 13;
  rng_state ^= rng_state >> 7;
  rng_state ^= rng_state << 17;
  return (rng_state >> 40) * 0x1p-24f;
}

static int clamp_cell(int cell) { return cell < 0 ? 0 : cell >= GRID_SIDE ? GRID_SIDE - 1 : cell; }
static int to_cell(float coordinate) { return clamp_cell((int)(coordinate * (1.f / CELL_SIZE))); }
static float length_squared(float dx, float dy) { return dx * dx + dy * dy; }

static double get_time_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec * 1e-6;
}

static int compare_doubles(const void *left, const void *right) {
  double difference = *(double *)left - *(double *)right;
  return (difference > 0) - (difference < 0);
}

static void spawn_bullet(int bullet) {
  float angle = next_uniform() * 6.2831853f;
  x[bullet] = next_uniform() * 4096;
  y[bullet] = next_uniform() * 4096;
  lifetime[bullet] = 1 + 2 * next_uniform();
  vx[bullet] = SPEED * cosf(angle);
  vy[bullet] = SPEED * sinf(angle);
  if (!(bullet & 1)) target[bullet / 2] = UNLOCKED;  // bullets with an even index home
}

#define FOR_EACH_CELL_NEAR(enemy)                                                                              \
  for (int row = to_cell(enemy_y[enemy] - HIT_RADIUS), last_row = to_cell(enemy_y[enemy] + HIT_RADIUS);        \
       row <= last_row; row++)                                                                                 \
    for (int column = to_cell(enemy_x[enemy] - HIT_RADIUS), last_column = to_cell(enemy_x[enemy] + HIT_RADIUS); \
         column <= last_column; column++)

// Counting sort. An enemy has an entry in every cell within HIT_RADIUS, so a bullet reads one cell.
static void build_grid(void) {
  memset(cell_start, 0, sizeof cell_start);
  for (int enemy = 0; enemy < enemy_count; enemy++)
    FOR_EACH_CELL_NEAR(enemy) cell_start[row * GRID_SIDE + column + 2]++;
  for (int cell = 2; cell < CELL_COUNT + 2; cell++) cell_start[cell] += cell_start[cell - 1];
  for (int enemy = 0; enemy < enemy_count; enemy++)
    FOR_EACH_CELL_NEAR(enemy) {
      int entry = cell_start[row * GRID_SIDE + column + 1]++;
      entry_x[entry] = enemy_x[enemy];
      entry_y[entry] = enemy_y[enemy];
      entry_enemy[entry] = enemy;
    }
  for (int entry = cell_start[CELL_COUNT]; entry < cell_start[CELL_COUNT] + 8; entry++) entry_x[entry] = 1e9f;
}

#if SIMD
// The load may run past the end of a cell. The extra entries are enemies or sentinels, so the result stays correct.
static __m256 distance_squared_x8(int entry, float px, float py) {
  __m256 dx = _mm256_loadu_ps(entry_x + entry) - px, dy = _mm256_loadu_ps(entry_y + entry) - py;
  return dx * dx + dy * dy;
}
#endif

// Returns the nearest enemy within HOMING_RANGE, or -1. The box doubles until no nearer enemy can lie outside it.
static int find_nearest_enemy(float px, float py) {
  for (float half_size = CELL_SIZE / 2;; half_size *= 2) {
    float best = HOMING_RANGE * HOMING_RANGE;
    int best_entry = -1, first_column = to_cell(px - half_size), last_column = to_cell(px + half_size);
#if SIMD
    __m256 best_x8 = _mm256_set1_ps(best);
    __m256i best_entry_x8 = _mm256_set1_epi32(-1);
#endif
    for (int row = to_cell(py - half_size), last_row = to_cell(py + half_size); row <= last_row; row++)
      for (int entry = cell_start[row * GRID_SIDE + first_column], end = cell_start[row * GRID_SIDE + last_column + 1];
           entry < end; entry += SIMD ? 8 : 1) {
#if SIMD
        __m256 squared = distance_squared_x8(entry, px, py);
        best_entry_x8 = _mm256_blendv_epi8(best_entry_x8, _mm256_set1_epi32(entry), (__m256i)(squared < best_x8));
        best_x8 = _mm256_min_ps(squared, best_x8);
#else
        float squared = length_squared(entry_x[entry] - px, entry_y[entry] - py);
        best_entry = squared < best ? entry : best_entry;
        best = squared < best ? squared : best;
#endif
      }
#if SIMD
    __m256 minimum = _mm256_min_ps(best_x8, _mm256_permute2f128_ps(best_x8, best_x8, 1));
    minimum = _mm256_min_ps(minimum, _mm256_permute_ps(minimum, 0x4e));
    minimum = _mm256_min_ps(minimum, _mm256_permute_ps(minimum, 0xb1));
    int lane = __builtin_ctz(_mm256_movemask_ps((__m256)(best_x8 == minimum)));
    int base_entry = ((__v8si)best_entry_x8)[lane];
    best = minimum[0];
    best_entry = base_entry < 0 ? -1 : base_entry + lane;
#endif
    if (best <= (half_size + HIT_RADIUS) * (half_size + HIT_RADIUS))
      return best_entry < 0 ? -1 : entry_enemy[best_entry];
  }
}

// Returns the grid entry of an overlapping enemy, or -1.
static int find_overlap(float px, float py, int cell) {
  int entry = cell_start[cell], end = cell_start[cell + 1];
#if SIMD
  int mask;
  do {
    mask = _mm256_movemask_ps((__m256)(distance_squared_x8(entry, px, py) < HIT_RADIUS * HIT_RADIUS));
    entry += 8;
  } while ((entry < end) & !mask);
  return (entry - 8 + __builtin_ctz(mask | 256)) | -!mask;
#else
  for (; entry < end; entry++)
    if (length_squared(entry_x[entry] - px, entry_y[entry] - py) < HIT_RADIUS * HIT_RADIUS) return entry;
  return -1;
#endif
}

#ifdef CHECK
static void check_query(float px, float py, float radius, int result, int must_be_nearest) {
  float best = 1e30f;
  for (int enemy = 0; enemy < enemy_count; enemy++)
    best = fminf(best, length_squared(enemy_x[enemy] - px, enemy_y[enemy] - py));
  if (result < 0) assert(best > radius * radius * .9999f);
  else assert(length_squared(enemy_x[result] - px, enemy_y[result] - py) <=
              (must_be_nearest ? fminf(best, radius * radius) : radius * radius) * 1.0001f);
}
#else
#define check_query(...)
#endif

static void run_tick(void) {
  const float TURN_COS = cosf(3 * DT), TURN_SIN = sinf(3 * DT);
  const int count = bullet_count, homing_count = (bullet_count + 1) / 2;
  for (int enemy = 0; enemy < enemy_count; enemy++) {
    float dx = 2048 - enemy_x[enemy], dy = 2048 - enemy_y[enemy], distance = sqrtf(length_squared(dx, dy));
    if (distance < 200) {
      enemy_x[enemy] = next_uniform() * 4096;
      enemy_y[enemy] = next_uniform() * 4096;
    } else {
      float scale = 60 * DT / distance;
      enemy_x[enemy] += dx * scale;
      enemy_y[enemy] += dy * scale;
    }
  }
  build_grid();
  for (int index = 0; index < homing_count; index++) {
    int bullet = 2 * index;
    if (target[index] == UNLOCKED) {
      target[index] = find_nearest_enemy(x[bullet], y[bullet]);
      lock_count++;
      check_query(x[bullet], y[bullet], HOMING_RANGE, target[index], 1);
    }
    int enemy = target[index];
    target_dx[index] = enemy < 0 ? vx[bullet] : enemy_x[enemy] - x[bullet];
    target_dy[index] = enemy < 0 ? vy[bullet] : enemy_y[enemy] - y[bullet];
  }
  // Rotate by the maximum turn angle, or point at the target if it is within that angle.
  for (int index = 0; index < homing_count; index++) {
    float old_vx = vx[2 * index], old_vy = vy[2 * index], dx = target_dx[index], dy = target_dy[index];
    float distance = sqrtf(length_squared(dx, dy));
    float sine = copysignf(TURN_SIN, old_vx * dy - old_vy * dx), scale = SPEED / distance;
    int should_snap = old_vx * dx + old_vy * dy > TURN_COS * SPEED * distance;
    vx[2 * index] = should_snap ? dx * scale : old_vx * TURN_COS - old_vy * sine;
    vy[2 * index] = should_snap ? dy * scale : old_vx * sine + old_vy * TURN_COS;
  }
  for (int bullet = 0; bullet < count; bullet++) {
    x[bullet] += vx[bullet] * DT;
    y[bullet] += vy[bullet] * DT;
    lifetime[bullet] -= DT;
    bullet_cell[bullet] = to_cell(y[bullet]) * GRID_SIDE + to_cell(x[bullet]);
  }
  // Branchless compaction. bullet_cell is reused for the grid entry that each dead bullet hit.
  int dead_count = 0;
  for (int bullet = 0; bullet < count; bullet++) {
    int entry = find_overlap(x[bullet], y[bullet], bullet_cell[bullet]);
    check_query(x[bullet], y[bullet], HIT_RADIUS, entry < 0 ? -1 : entry_enemy[entry], 0);
    dead_bullets[dead_count] = bullet;
    bullet_cell[dead_count] = entry;
    dead_count += (entry >= 0) | (lifetime[bullet] <= 0);
  }
  for (int index = 0; index < dead_count; index++) {
    if (bullet_cell[index] >= 0) {
      damage[entry_enemy[bullet_cell[index]]] += 1;
      hit_count++;
    }
    spawn_bullet(dead_bullets[index]);
  }
}

int main(int argc, char **argv) {
  if (argc < 3) return fputs("usage: swarm BULLETS ENEMIES [TICKS]\n", stderr), 2;
  bullet_count = atoi(argv[1]);
  enemy_count = atoi(argv[2]);
  int timed_ticks = argc > 3 ? atoi(argv[3]) : 300;
  assert(bullet_count <= MAX_BULLETS && enemy_count <= MAX_ENEMIES);
  uint64_t lcg_state = 1;  // MINSTD, so that every peer starts with the same enemy positions
  for (int index = 0; index < 2 * enemy_count; index++) {
    lcg_state = lcg_state * 48271 % 2147483647;
    (index & 1 ? enemy_y : enemy_x)[index / 2] = lcg_state / 2147483647. * 4096;
  }
  for (int bullet = 0; bullet < bullet_count; bullet++) spawn_bullet(bullet);
  double *tick_ms = malloc((WARM_UP_TICKS + timed_ticks) * sizeof *tick_ms), total_damage = 0;
  for (int tick = 0; tick < WARM_UP_TICKS + timed_ticks; tick++) {
    if (tick == WARM_UP_TICKS) hit_count = lock_count = 0;
    double start_ms = get_time_ms();
    run_tick();
    tick_ms[tick] = get_time_ms() - start_ms;
  }
  // The total is printed so that the compiler cannot eliminate the stores to damage.
  for (int enemy = 0; enemy < enemy_count; enemy++) total_damage += damage[enemy];
  qsort(tick_ms + WARM_UP_TICKS, timed_ticks, sizeof *tick_ms, compare_doubles);
  printf("{\"build\":\"%s\",\"bullets\":%d,\"enemies\":%d,\"median_ms\":%.4f,\"p99_ms\":%.4f,\"first_ms\":%.3f,"
         "\"hits_per_tick\":%.1f,\"locks_per_tick\":%.1f,\"damage\":%.0f}\n",
         SIMD ? "avx2" : "scalar", bullet_count, enemy_count, tick_ms[WARM_UP_TICKS + timed_ticks / 2],
         tick_ms[WARM_UP_TICKS + timed_ticks * 99 / 100], tick_ms[0], (double)hit_count / timed_ticks,
         (double)lock_count / timed_ticks, total_damage);
}
