// What an emitter's description may say, and what it means.
#include "features/particles/emitters.h"

_Static_assert(QL_CURVE_KEYS == CURVE_KEYS && QL_PARTICLE_RIBBON == KIND_RIBBON, "the shaders have their own names");

// The given keys, each a value and in w its place.
typedef struct curve_keys {
    float4 keys[CURVE_KEYS];
    uint32_t count; // Up to the last that is not zero.
} curve_keys;

static curve_keys keys_of(const ql_life_curves *curves, uint32_t curve)
{
    curve_keys found = {0};
    for (uint32_t i = 0; i < CURVE_KEYS; i++) {
        ql_key plain = curve == CURVE_SIZE ? curves->size[i] : curves->opacity[i];
        ql_color_key color = curve == CURVE_COLOR ? curves->color[i] : curves->emission[i];
        found.keys[i] = curve < CURVE_COLOR ? (float4){{plain.value, 0, 0, plain.at}}
                                            : (float4){{color.value.r, color.value.g, color.value.b, color.at}};
        found.count = glms_vec4_eq(found.keys[i], 0) ? found.count : i + 1;
    }
    return found;
}

static bool is_within(float value, float lowest, float highest)
{
    return value >= lowest && value <= highest;
}

static bool are_within(const float *values, size_t count, float lowest, float highest)
{
    for (size_t i = 0; i < count; i++)
        if (!is_within(values[i], lowest, highest))
            return false;
    return true;
}

#define ALL_WITHIN(lowest, highest, ...) \
    are_within((const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})), lowest, highest)

static bool are_curves_sound(const ql_life_curves *curves)
{
    for (uint32_t curve = 0; curve < CURVES; curve++) {
        curve_keys given = keys_of(curves, curve);
        for (uint32_t i = 0; i < given.count; i++)
            if (!are_within(given.keys[i].raw, 3, 0, 1e6f) || !is_within(given.keys[i].w, 0, 1) ||
                (i > 0 && given.keys[i].w <= given.keys[i - 1].w))
                return false;
    }
    return true;
}

static const char *fault_of_motion(const ql_emitter_desc *desc)
{
    const ql_launch *launch = &desc->launch;
    const ql_forces *forces = &desc->forces;
    const ql_collision *collision = &desc->collision;
    if (!is_within(desc->rate_per_s, 0, 1e9f) || !is_within(desc->duration_s, 0, 1e9f) ||
        !is_within(desc->start_s, -1e9f, 1e9f))
        return "`rate_per_s` and `duration_s` must be from 0 to 1e9, and `start_s` within 1e9 of 0";
    if (desc->life_s != 0 && !is_within(desc->life_s, 1e-3f, 120))
        return "`life_s` must be from 0.001 to 120";
    if (!ALL_WITHIN(0, 1, desc->life_variation, desc->size_variation, launch->speed_variation, collision->bounce))
        return "a variation, or `bounce`, is not from 0 to 1";
    if (!ALL_WITHIN(0, 1e4f, launch->volume_m.x, launch->volume_m.y, launch->volume_m.z, launch->burst_radius_m))
        return "`volume_m` and `burst_radius_m` must be from 0 to 10 km";
    if (!is_within(launch->spread_degrees, -FLT_MAX, 180))
        return "`spread_degrees` must be at most 180";
    if (!ALL_WITHIN(-1e5f, 1e5f, launch->speed_mps, launch->inherit, forces->acceleration.x, forces->acceleration.y,
                    forces->acceleration.z, forces->wind, forces->turbulence, forces->attraction, forces->swirl,
                    collision->friction) ||
        !(fabs(collision->floor_m) < 6e10))
        return "a speed, a force or the floor is NaN, or too large";
    if (!is_within(forces->drag_per_s, 0, 1e5f) ||
        (forces->turbulence_m != 0 && !is_within(forces->turbulence_m, 1e-3f, 1e5f)))
        return "`drag_per_s` must be from 0 to 100,000, and `turbulence_m` from 1 mm to 100 km";
    return desc->local && (collision->world || collision->floor) ? "`local` particles cannot collide" : NULL;
}

static const char *fault_of_flipbook(const ql_emitter_desc *desc)
{
    const ql_flipbook *book = &desc->flipbook;
    uint64_t cells = (uint64_t)MAX(book->columns, 1) * MAX(book->rows, 1);
    if (book->frames > cells || (book->frames ? book->frames : cells) > 256)
        return "a flipbook has at most 256 `frames`, and no more than its `columns` times its `rows`";
    if (!ALL_WITHIN(-1e4f, 1e4f, book->frames_per_s, book->motion_scale))
        return "`frames_per_s` or `motion_scale` is NaN, or over 10,000";
    return !desc->texture.id && (cells > 1 || book->motion_texture.id) ? "a flipbook needs a `texture`" : NULL;
}

const char *emitter_desc_fault(const ql_emitter_desc *desc)
{
    if ((uint32_t)desc->kind > QL_PARTICLE_RIBBON)
        return "`kind` is not a ql_particle_kind";
    if (!is_within(desc->size_m, 0, 1e4f) || !is_within(desc->soft_m, -FLT_MAX, 1e4f) ||
        !is_within(desc->visible_m, 0, FLT_MAX))
        return "`size_m` and `soft_m` must be from 0 to 10 km, and `visible_m` from 0 up";
    if (!ALL_WITHIN(-FLT_MAX, FLT_MAX, desc->color.r, desc->color.g, desc->color.b, desc->color.a) ||
        !ALL_WITHIN(0, 1e10f, desc->emission.r, desc->emission.g, desc->emission.b) || !is_within(desc->additive, 0, 1))
        return "`color` holds a NaN, `emission` is not from 0 to 1e10, or `additive` is not from 0 to 1";
    if (!ALL_WITHIN(0, 1e5f, desc->turn_degrees, desc->spin_degrees_per_s) ||
        !ALL_WITHIN(0, 120, desc->stretch_s, desc->trail_s))
        return "a turn or a spin is not from 0 to 100,000 degrees, or a stretch or a trail from 0 to 120 s";
    if (!are_curves_sound(&desc->curves))
        return "a curve's keys must rise in `at`, from 0 to 1, and have values from 0 to 1,000,000";
    if (desc->mesh.id ? desc->kind != QL_PARTICLE_BILLBOARD || desc->texture.id : desc->material.id != 0)
        return "a `mesh` takes a `material`, and any other particle a `kind` and a `texture`";

    const char *fault = fault_of_motion(desc);
    return fault ? fault : fault_of_flipbook(desc);
}

double emitter_interval_s(const ql_emitter_desc *desc)
{
    const float usual_rate_per_s = 10;
    if (desc->rate_per_s == 0 && desc->burst > 0)
        return INFINITY;
    return (double)MAX(desc->burst, 1) / or_default(desc->rate_per_s, usual_rate_per_s);
}

static void describe_curves(const ql_emitter_desc *desc, gpu_emitter *row)
{
    float4 color = color_or_white(desc->color);
    const float4 scales[CURVES] = {[CURVE_SIZE] = {{or_default(desc->size_m, 0.1f), 0, 0, 1}},
                                   [CURVE_OPACITY] = {{color.a, 0, 0, 1}},
                                   [CURVE_COLOR] = {{color.r, color.g, color.b, 1}},
                                   [CURVE_EMISSION] = {{desc->emission.r, desc->emission.g, desc->emission.b, 1}}};
    for (uint32_t curve = 0; curve < CURVES; curve++) {
        curve_keys given = keys_of(&desc->curves, curve);
        row->key_counts[curve] = MAX(given.count, 1);
        for (uint32_t i = 0; i < row->key_counts[curve]; i++)
            row->keys[curve * CURVE_KEYS + i] =
                glms_vec4_mul(given.count > 0 ? given.keys[i] : GLMS_VEC4_ONE, scales[curve]);
    }
}

static gpu_flipbook describe_flipbook(const ql_emitter_desc *desc, const emitter_assets *assets)
{
    const ql_flipbook *book = &desc->flipbook;
    uint2 grid = {MAX(book->columns, 1), MAX(book->rows, 1)};
    return (gpu_flipbook){assets->texture,
                          assets->motion_texture,
                          grid,
                          book->frames ? book->frames : grid.x * grid.y,
                          or_default(book->frames_per_s, -1),
                          or_default(book->motion_scale, 0.1f),
                          desc->additive};
}

static uint32_t flags_of(const ql_emitter_desc *desc)
{
    return (desc->local ? EMITTER_LOCAL : 0) | (desc->launch.round ? EMITTER_ROUND : 0) |
           (desc->launch.hollow ? EMITTER_HOLLOW : 0) | (desc->launch.outward ? EMITTER_OUTWARD : 0) |
           (desc->collision.world ? EMITTER_MEETS_WORLD : 0) | (desc->collision.floor ? EMITTER_MEETS_FLOOR : 0) |
           (desc->collision.kills ? EMITTER_KILLS : 0) | (desc->unlit ? 0 : EMITTER_LIT) |
           (desc->flipbook.random_start ? EMITTER_RANDOM_FRAME : 0);
}

// The ring holds every burst that one life can span.
static void describe_births(const ql_emitter_desc *desc, gpu_emitter *row)
{
    const double eddy_period_s = 64;
    double interval_s = MIN(emitter_interval_s(desc), 1e12);
    double span_s = desc->duration_s > 0 ? MIN(desc->duration_s, row->life_s) : row->life_s;
    row->burst = MAX(desc->burst, 1);
    row->interval_s = (float)interval_s;
    row->capacity = (uint32_t)MIN((floor(span_s / interval_s) + 1) * row->burst, UINT32_MAX);
    row->eddy_per_burst = (uint32_t)(fmod(interval_s / eddy_period_s, 1) * UINT32_MAX);
    row->eddy_per_step = (uint32_t)(PARTICLE_STEP_S / eddy_period_s * UINT32_MAX);
}

gpu_emitter emitter_describe(const ql_emitter_desc *desc, const emitter_assets *assets, const library *shelf)
{
    const ql_launch *launch = &desc->launch;
    gpu_emitter row = {.book = describe_flipbook(desc, assets),
                       .kind = assets->mesh != NO_INDEX ? KIND_MESH : desc->kind,
                       .flags = flags_of(desc),
                       .seed = desc->seed * 0x9e3779b9U,
                       .life_s = or_default(desc->life_s, 2),
                       .life_variation = desc->life_variation,
                       .size_variation = desc->size_variation,
                       .speed_variation = launch->speed_variation,
                       .half_volume_m = glms_vec3_scale(float3_from(launch->volume_m), 0.5f),
                       .burst_radius_m = launch->burst_radius_m,
                       .speed_mps = or_default(launch->speed_mps, 1),
                       .spread_cosine = cosf(glm_rad(or_default(launch->spread_degrees, 15))),
                       .inherit = launch->inherit,
                       .drag_per_s = desc->forces.drag_per_s,
                       .turbulence = desc->forces.turbulence,
                       .eddies_per_m = 0.5f / or_default(desc->forces.turbulence_m, 1),
                       .attraction = desc->forces.attraction,
                       .swirl = desc->forces.swirl,
                       .bounce = desc->collision.bounce,
                       .friction = or_default(desc->collision.friction, 0.5f),
                       .turn_radians = glm_rad(desc->turn_degrees),
                       .spin_per_s = glm_rad(desc->spin_degrees_per_s),
                       .stretch_s = desc->stretch_s,
                       .trail_s = or_default(desc->trail_s, 0.3f),
                       .soft_m = or_default(desc->soft_m, -1),
                       .visible_m = desc->visible_m};
    describe_curves(desc, &row);
    describe_births(desc, &row);
    if (row.kind == KIND_TRAIL)
        row.trail_steps = (uint32_t)ceilf(row.trail_s / PARTICLE_STEP_S / (TRAIL_KNOTS - 1));
    if (row.kind == KIND_MESH) {
        const library_mesh *mesh = pool_at(&shelf->meshes, assets->mesh);
        row.mesh_centre = glms_vec3_center(mesh->min, mesh->max);
        row.mesh_side = MAX(glms_vec3_max(glms_vec3_sub(mesh->max, mesh->min)), 1e-20f);
    }
    return row;
}

float emitter_reach_m(const gpu_emitter *row, const ql_forces *forces, float scale, float speed_mps, float wind_mps)
{
    const float strongest_eddy = 2.5f;
    float largest_m = 0;
    for (uint32_t i = 0; i < row->key_counts[CURVE_SIZE]; i++)
        largest_m = MAX(largest_m, row->keys[CURVE_SIZE * CURVE_KEYS + i].x);

    float free_s = row->drag_per_s > 0 ? MIN(row->life_s, 1 / row->drag_per_s) : row->life_s;
    float push = glms_vec3_norm(float3_from(forces->acceleration)) + strongest_eddy * fabsf(row->turbulence) +
                 fabsf(row->attraction) + fabsf(row->swirl);
    float launch_mps = row->speed_mps + fabsf(row->inherit) * speed_mps;
    float air_mps = row->drag_per_s > 0 ? fabsf(forces->wind) * wind_mps : 0;
    float way_m = launch_mps * free_s + push * row->life_s * MIN(row->life_s / 2, free_s) + air_mps * row->life_s +
                  (launch_mps + push * free_s + air_mps) * row->stretch_s + largest_m;
    return scale * (glms_vec3_norm(row->half_volume_m) + row->burst_radius_m) +
           way_m * (row->flags & EMITTER_LOCAL ? MAX(scale, 1) : 1);
}
