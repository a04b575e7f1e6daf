// A fixed sequence beats against some speed of the picture, whose thin lines it then misses for many frames on end. So
// a moving camera takes the best of several candidates, as in Mitchell 1991, "Spectrally Optimal Sampling for
// Distribution Ray Tracing": the one that best evens out the recent samples at every speed that the picture may have.
#include "features/antialiasing/jitter.h"

enum {
    CANDIDATES = 32
};

static const float retention = 0.95f; // Of a sample's weight, each frame: about as in a thin line's history.
static const float resting_px = 0.002f;
static const float nearest_in_near_planes = 20; // Parallax is allowed for from this distance out: a metre, by default.

// In cycles a pixel. The weight is the wave's power in a line a third of a pixel wide, and less for slanting waves,
// whose errors partly cancel along a line.
static const struct {
    float2 cycles;
    float weight;
} waves[JITTER_WAVES] = {{{{1, 0}}, 0.7f},  {{{0, 1}}, 0.7f},  {{{1, 1}}, 0.3f},  {{{1, -1}}, 0.3f},
                         {{{2, 0}}, 0.17f}, {{{0, 2}}, 0.17f}, {{{2, 1}}, 0.05f}, {{{2, -1}}, 0.05f},
                         {{{1, 2}}, 0.05f}, {{{1, -2}}, 0.05f}};

// The digits of `index`, mirrored about the point, and wrapped to lie within a half of 0.
static float halton(uint32_t index, uint32_t base)
{
    float sum = 0;
    for (float place = 1; index > 0; index /= base) {
        place /= (float)base;
        sum += place * (float)(index % base);
    }
    return remainderf(sum, 1);
}

static float2 halton_point(uint32_t index)
{
    return (float2){{halton(index, 2), halton(index, 3)}};
}

static float2 phasor(float turns)
{
    return (float2){{cosf(2 * GLM_PIf * turns), sinf(2 * GLM_PIf * turns)}};
}

// glms_vec2_complex_mul takes a stray third argument.
static float2 complex_product(float2 a, float2 b)
{
    float2 product;
    glm_vec2_complex_mul(a.raw, b.raw, product.raw);
    return product;
}

// The box round the velocities that the camera gives to things that stand still, in pixels a frame.
typedef struct velocity_range {
    float2 middle, width;
} velocity_range;

static velocity_range find_velocities(const view_shape *now, const view_shape *last)
{
    float4 rows[4];
    view_clip_rows(last, now->position, GLMS_VEC2_ZERO, rows);
    float2 anchor_px = {{(float)(last->size.x & 1U) / 2, (float)(last->size.y & 1U) / 2}};
    float2 low = {{FLT_MAX, FLT_MAX}};
    float2 high = glms_vec2_negate(low);
    for (int i = 0; i < 18; i++) {
        const int column = i % 3 - 1;
        const int row = i / 3 % 3 - 1;
        float2 at_px = {{0.4f * (float)column * (float)now->size.x, 0.4f * (float)row * (float)now->size.y}};
        float3 across =
            glms_vec3_muladds(now->right, at_px.x / now->focal_px, glms_vec3_scale(now->down, at_px.y / now->focal_px));
        float nearness = i < 9 ? 0 : 1 / (nearest_in_near_planes * now->near_m);
        float4 point =
            now->orthographic ? glms_vec4(across, 1) : glms_vec4(glms_vec3_add(now->forward, across), nearness);
        float2 clip = {{glms_vec4_dot(rows[0], point), glms_vec4_dot(rows[1], point)}};
        float2 last_px = glms_vec2_divs(clip, MAX(glms_vec4_dot(rows[3], point), 1e-3f));
        float2 velocity_px = glms_vec2_sub(glms_vec2_add(at_px, anchor_px), last_px);
        low = glms_vec2_minv(low, velocity_px);
        high = glms_vec2_maxv(high, velocity_px);
    }
    return (velocity_range){glms_vec2_lerp(low, high, 0.5f), glms_vec2_sub(high, low)};
}

// Moves the old samples with their surfaces. Speeds that differ by a whole cycle look the same.
static void carry_samples(jitter_record *record, velocity_range range)
{
    for (uint32_t wave = 0; wave < JITTER_WAVES; wave++) {
        float2 cycles = waves[wave].cycles;
        float span = MIN(fabsf(cycles.x) * range.width.x + fabsf(cycles.y) * range.width.y, 1);
        float2 step = phasor(span / JITTER_SPEEDS);
        float2 turn = glms_vec2_scale(phasor(glms_vec2_dot(cycles, range.middle) - span / 2), retention);
        for (uint32_t speed = 0; speed < JITTER_SPEEDS; speed++) {
            record->sums[wave][speed] = complex_product(record->sums[wave][speed], turn);
            turn = complex_product(turn, step);
        }
    }
}

// Minimises the sum of |sum + sample|^4, which heeds the worst speeds most. Only two of its terms depend on the sample.
static float2 best_candidate(const jitter_record *record, uint32_t age)
{
    float2 linear[JITTER_WAVES] = {0};
    float2 quadratic[JITTER_WAVES] = {0};
    for (uint32_t wave = 0; wave < JITTER_WAVES; wave++) {
        for (uint32_t speed = 0; speed < JITTER_SPEEDS; speed++) {
            float2 sum = record->sums[wave][speed];
            linear[wave] = glms_vec2_muladds(sum, 2 * (glms_vec2_norm2(sum) + 1), linear[wave]);
            quadratic[wave] = glms_vec2_add(quadratic[wave], complex_product(sum, sum));
        }
    }

    float2 best = GLMS_VEC2_ZERO;
    float least_cost = FLT_MAX;
    for (uint32_t i = 0; i < CANDIDATES; i++) {
        float2 candidate = halton_point(age % 1024 * CANDIDATES + i);
        float cost = 0;
        for (uint32_t wave = 0; wave < JITTER_WAVES; wave++) {
            float2 sample = phasor(glms_vec2_dot(waves[wave].cycles, candidate));
            cost += waves[wave].weight * (glms_vec2_dot(linear[wave], sample) +
                                          glms_vec2_dot(quadratic[wave], complex_product(sample, sample)));
        }
        if (cost < least_cost) {
            least_cost = cost;
            best = candidate;
        }
    }
    return best;
}

float2 jitter_next_px(jitter_record *record, uint32_t age, const view_shape *now, const view_shape *last)
{
    float2 jitter_px = halton_point(age);
    if (age == 0) {
        *record = (jitter_record){0};
    } else {
        velocity_range range = find_velocities(now, last);
        carry_samples(record, range);
        if (glms_vec2_norm(range.middle) + glms_vec2_norm(range.width) > resting_px)
            jitter_px = best_candidate(record, age);
    }

    for (uint32_t wave = 0; wave < JITTER_WAVES; wave++) {
        float2 sample = phasor(glms_vec2_dot(waves[wave].cycles, jitter_px));
        for (uint32_t speed = 0; speed < JITTER_SPEEDS; speed++)
            record->sums[wave][speed] = glms_vec2_add(record->sums[wave][speed], sample);
    }
    return jitter_px;
}
