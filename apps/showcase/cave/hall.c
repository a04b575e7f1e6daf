#include "showcase/cave/hall.h"

#include "showcase/kit/noise.h"

enum {
    VAULT_SLICES = 192,
    VAULT_RINGS = 220,
    LIP_RINGS = 16,
    RIM_CORNERS = 48,
    FLOOR_CELLS = 220,
};

static const vec2s mouth_m = {{4.6f, 6.4f}}; // Half its width, and its height.
static const float length_m = 48;
static const float lava_level_m = -0.55f;
static const float sill_m = 2.5f; // How far the hole reaches out over the ledge.

static float stream_x_m(float z_m)
{
    return -3.6f + 2.2f * sinf(0.3f * z_m + 4.7f) + 0.6f * sinf(0.9f * z_m);
}

vec3s hall_lava_point(float z_m)
{
    return xyz(stream_x_m(z_m), lava_level_m, z_m);
}

// Terraces that rise toward the walls, cut by the stream's bed. Outside the mouth it dips under the ledge.
float hall_floor_m(float x_m, float z_m)
{
    float swell = noise_at(x_m / 40, z_m / 40, (noise_layers){5, 5, 5, 126});
    float rise = 2.4f * swell - 1 + 2.2f * ramp(8, 16, hypotf(x_m, glm_max(z_m - 30, 0)));
    float steps = 3 * rise;
    float terraced = (floorf(steps) + ramp(0.7f, 1, fraction(steps))) / 3;
    float bed = ramp(2.3f, 0.6f, fabsf(x_m - stream_x_m(z_m)) + 2 * swell - 1) * ramp(12, 15, z_m);
    float bumps_m = 0.15f * noise_at(x_m / 8, z_m / 8, (noise_layers){8, 8, 3, 127});
    float inside_m = (1 - bed) * (0.7f * terraced + 0.3f * rise) - bed;
    float outside_m = 0.03f - 0.6f * ramp(0.3f, 2.5f,
                                          glm_max(-sill_m - z_m, fabsf(x_m) - mouth_m.x) -
                                              1.6f * noise_at(x_m / 8, z_m / 8, (noise_layers){6, 6, 2, 134}));
    return bumps_m + glm_lerp(outside_m, inside_m, ramp(2, 12, z_m));
}

static void draw_floor(model_sketch *sketch, surface_look rock, surface_look lava)
{
    const float half_width_m = 21;
    sketch_use(sketch, rock, grey(0.8f));
    for (int row = 0; row <= FLOOR_CELLS; row++) {
        float z_m = glm_lerp(length_m + 3, -sill_m - 4, share_of(row, FLOOR_CELLS));
        for (int column = 0; column <= FLOOR_CELLS; column++) {
            float x_m =
                glm_lerp(mouth_m.x + 4, half_width_m, ramp(0, 16, z_m)) * (2 * share_of(column, FLOOR_CELLS) - 1);
            float y_m = hall_floor_m(x_m, z_m);
            sketch_point(sketch, xyz(x_m, y_m, z_m), x_m, z_m,
                         times(blend(xyz(0.62f, 0.54f, 0.44f), grey(1), ramp(-2, 5, z_m)),
                               0.25f + 0.75f * ramp(lava_level_m, -0.1f, y_m)));
        }
    }
    sketch_stitch(sketch, FLOOR_CELLS + 1, FLOOR_CELLS + 1);

    sketch_use(sketch, lava, grey(1));
    for (int row = 0; row <= FLOOR_CELLS; row++) {
        float z_m = glm_lerp(length_m, 12, share_of(row, FLOOR_CELLS));
        for (int side = -1; side <= 1; side += 2)
            sketch_point(sketch, xyz(stream_x_m(z_m) + 2.2f * (float)side, lava_level_m, z_m), 2.2f * (float)side, z_m,
                         grey(1));
    }
    sketch_stitch(sketch, 2, FLOOR_CELLS + 1);
}

// A lopsided arch that is `wider_m` outside the hole's edge.
static vec3s arch_point(float around, float wider_m)
{
    float ragged = 1 + 0.5f * sinf(PI * around) * (noise_at(around, 0, (noise_layers){5, 1, 3, 131}) - 0.5f);
    return xyz((mouth_m.x + wider_m) * cosf(PI * around) * ragged,
               (mouth_m.y + wider_m) * glm_max(sinf(PI * around), 0) * ragged, 0);
}

vec3s hall_vault_point(float around, float in)
{
    float opened = ramp(0.1f, 0.55f, in);
    float closing = sqrtf(1 - glm_pow2(glm_clamp_zo((in - 0.7f) / 0.3f)));
    float bulge = noise_at(around / 2, 0.9f * in, (noise_layers){12, 7, 5, 128}) - 0.5f;
    float ledges = noise_at(around / 2, 0.9f * in, (noise_layers){50, 5, 3, 129}) - 0.5f;
    float flutes = noise_at(around / 2, 0.9f * in, (noise_layers){8, 44, 2, 130}) - 0.5f;
    noise_cell hollow = noise_cell_at(around / 2 + 0.03f * ledges, 0.9f * in, (noise_layers){30, 17, 1, 155});
    float worn = 0.06f * ledges + 0.1f * flutes * ramp(0.15f, 0.3f, fabsf(around - 0.5f)) +
                 0.1f * (0.25f - glm_pow2(hollow.nearest));
    float size = closing * (1 + ramp(0.02f, 0.2f, in) * (0.5f * bulge + worn));

    vec3s hall = xyz(15 * cosf(PI * around), 12.5f * powf(glm_max(sinf(PI * around), 0), 0.85f), 0);
    vec3s point = times(blend(arch_point(around, -0.5f), hall, opened), size);
    return xyz(point.x, point.y - 0.3f - 1.2f * opened, length_m * in);
}

// Moves a point along Z until it is on the hillside.
static vec3s onto_hillside(const demo_stage *stage, placement site, vec3s point)
{
    point.z = -sill_m;
    for (int halving = 0; halving < 12; halving++) {
        float step_m = ldexpf(8, -halving);
        vec3s tried = placement_point(site, plus(point, xyz(0, 0.04f, step_m)));
        if (ql_terrain_height(stage->world, stage->terrain, tried.x, tried.z) < tried.y)
            point.z += step_m;
    }
    return point;
}

// A roll of rock that comes out of the hillside, and goes round the hole's edge to meet the vault.
static vec3s lip_point(const demo_stage *stage, placement site, float around, float rolled)
{
    float lumps = noise_at(around, rolled / 4, (noise_layers){6, 12, 4, 132});
    vec3s point =
        onto_hillside(stage, site, arch_point(around, -0.5f + (0.5f + 1.3f * lumps) * (1 + cosf(PI * rolled))));
    point.z += 0.8f * (1 - rolled) - 3.4f * lumps * sinf(PI * rolled);
    point.y -= 0.3f;
    return point;
}

// Rock that sees the sky is dark and mossy.
static vec3s weathered(vec3s point, float in)
{
    float moss = ramp(-0.3f, 0.3f, noise_hills(point.x, point.y + point.z, 1.6f, 3, 133) - 25 * in - 0.9f);
    return blend(blend(xyz(0.46f, 0.47f, 0.47f), xyz(0.13f, 0.22f, 0.08f), moss), grey(1), ramp(0, 0.14f, in));
}

static void draw_vault(model_sketch *sketch, placement site, surface_look rock)
{
    float rim_z_m[VAULT_SLICES + 1];
    sketch_use(sketch, rock, grey(1));
    for (int ring = -LIP_RINGS; ring <= VAULT_RINGS; ring++) {
        for (int slice = 0; slice <= VAULT_SLICES; slice++) {
            float around = share_of(slice, VAULT_SLICES);
            float in = share_of(ring, VAULT_RINGS);
            vec3s point = ring > 0 ? hall_vault_point(around, in)
                                   : lip_point(sketch->stage, site, around, 1 + share_of(ring, LIP_RINGS));
            if (ring > 0)
                point.z += rim_z_m[slice] * ramp(0.3f, 0, in);
            else
                rim_z_m[slice] = point.z;
            sketch_point(sketch, point, length_m * in * (ring > 0 ? 1 : 1.3f), 30 * fabsf(around - 0.5f),
                         weathered(point, in));
        }
    }
    sketch_stitch(sketch, VAULT_SLICES + 1, LIP_RINGS + VAULT_RINGS + 1);
}

// It leaves a cliff, which rises from Z = 0.
static void cut_ledge(demo_stage *stage, placement site)
{
    const vec2s outline[] = {{{-9, -1}}, {{9, -1}}, {{7, -13}}, {{-7, -13}}};
    ql_point corners[LENGTH_OF(outline)];
    for (int i = 0; i < LENGTH_OF(outline); i++)
        corners[i] = to_ql_point(placement_point(site, xyz(outline[i].x, 0, outline[i].y)));
    stage_edit(stage, &(ql_edit_desc){QL_EDIT_LEVEL, corners, LENGTH_OF(corners), .area = true, .radius_m = 1,
                                      .fade_m = 9, .bare = true});
}

static void cut_hole(demo_stage *stage, placement site)
{
    ql_point corners[RIM_CORNERS + 2];
    for (int i = 0; i < RIM_CORNERS; i++)
        corners[i] =
            to_ql_point(placement_point(site, onto_hillside(stage, site, arch_point(share_of(i, RIM_CORNERS - 1), 0))));
    corners[RIM_CORNERS] = to_ql_point(placement_point(site, xyz(-mouth_m.x, 0, -sill_m - 0.1f)));
    corners[RIM_CORNERS + 1] = to_ql_point(placement_point(site, xyz(mouth_m.x, 0, -sill_m - 0.1f)));
    stage_edit(stage, &(ql_edit_desc){QL_EDIT_HOLE, corners, LENGTH_OF(corners), .area = true});
}

void hall_build(demo_stage *stage, placement site, const hall_looks *looks)
{
    cut_ledge(stage, site);
    if (stage->error.status != QL_OK)
        return;

    // The lip asks for the hillside's height, so the hole comes last.
    model_sketch sketch = {.stage = stage};
    draw_floor(&sketch, looks->floor, looks->lava);
    draw_vault(&sketch, site, looks->vault);
    cut_hole(stage, site);

    model_prefab hall = sketch_finish(&sketch);
    prefab_place(stage, &hall, site);
}
