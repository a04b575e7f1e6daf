#include "showcase/flora/flora.h"

#include "showcase/flora/species.h"
#include "showcase/kit/noise.h"
#include "showcase/land/karst.h"
#include "showcase/land/land.h"

void flora_make(flora_kit *kit, demo_stage *stage, const soil_kit *soils)
{
    leaf_kit leaves = leaves_paint(stage);
    kit->stage = stage;
    kit->willow = willow_model(&leaves, 11);
    kit->blossom = blossom_model(&leaves, 5);
    kit->maple = maple_model(&leaves, 3);
    kit->bamboo = bamboo_model(&leaves, 2);
    kit->fir = fir_model(&leaves, 6);
    kit->dead_poplar = dead_poplar_model(&leaves, 4);
    for (uint32_t i = 0; i < VARIANTS; i++) {
        kit->camphors[i] = camphor_model(&leaves, 8 + 999 * i);
        kit->pines[i] = pine_model(&leaves, 21 + 999 * i);
        kit->snowy_firs[i] = snowy_fir_model(&leaves, 31 + 999 * i);
    }

    for (uint32_t i = 0; i < SHRUB_KINDS; i++)
        kit->shrubs[i] = shrub_model(&leaves, i ? leaves.camphor : leaves.maple, 71 + 999 * i);
    for (uint32_t i = 0; i < BOULDER_KINDS; i++)
        kit->boulders[i] = boulder_model(stage, soils->field_stone, (surface_look){0}, 41 + 999 * i);
    kit->snowy_boulder = boulder_model(stage, soils->field_stone, soils->snow, 45);

    const vec3s petals[FLOWER_KINDS] = {xyz(0.9f, 0.88f, 0.8f), xyz(0.9f, 0.65f, 0.04f), xyz(0.8f, 0.25f, 0.45f),
                                        xyz(0.35f, 0.24f, 0.75f)};
    surface_look soft = {
        stage_material(stage, &(ql_material_desc){.roughness = 0.8f, .specular = 0.2f, .translucency.share = 0.3f}), 1};
    for (uint32_t i = 0; i < FLOWER_KINDS; i++)
        kit->flowers[i] = flowers_model(stage, soft, petals[i], 51 + 999 * i);
}

void flora_pile_stones(const flora_kit *kit, placement top, int kind)
{
    float ground_m = land_at(xy(top.position.x, top.position.z)).y;
    placement stone = top;
    while (stone.position.y + 0.6f * stone.scale > ground_m) {
        prefab_place(kit->stage, &kit->boulders[kind++ % BOULDER_KINDS], stone);
        stone.yaw += 2;
        stone.scale *= 1.25f;
        stone.position.y -= 0.62f * stone.scale;
    }
}

void flora_cling(const flora_kit *kit, vec2s place, float size, uint32_t *random)
{
    vec3s root = land_at(place);
    float slope = hypotf(land_at(xy(place.x + 1, place.y)).y - root.y, land_at(xy(place.x, place.y + 1)).y - root.y);
    float thicket = noise_hills(root.x + root.z, root.y, 9 * size, 2, 72);
    if (slope > 3.2f + 6 * thicket || root.y < SEA_LEVEL_M + 4)
        return;

    float chance = random_between(random, 0, 1);
    bool is_pine = chance < 0.1f && slope < 2.5f;
    const model_prefab *kind = is_pine ? &kit->pines[chance < 0.05f] : &kit->shrubs[(int)(97 * chance) % SHRUB_KINDS];
    float scale = size * random_between(random, 0.6f, 1.3f) * (is_pine ? 0.28f : 1);
    root.y -= is_pine ? 3.5f * scale : 0; // From afar a bare trunk is lost, and the crown would float.
    if (is_pine || root.y < SNOW_LINE_M)
        prefab_place(kit->stage, kind, (placement){root, 90 * chance, scale});
}

// A scatter is even on the map, and so would leave their sides bare.
static void clothe_towers(const flora_kit *kit)
{
    uint32_t random = 14;
    for (int i = 0; karst_sighted(i); i++) {
        const karst_tower *tower = karst_sighted(i);
        const int tries = 700;
        for (int tried = 0; tried < tries; tried++) {
            vec3s out = times(compass(2.4f * (float)tried), 0.72f * tower->radius_m * sqrtf(share_of(tried, tries)));
            flora_cling(kit, xy(tower->place.x + out.x, tower->place.y + out.z), 0.8f + 0.018f * tower->radius_m,
                        &random);
        }
    }
}

static ql_scatter_kind kind_of(const model_prefab *prefab, float weight, float scale)
{
    const stage_part *parts = prefab->parts;
    return (ql_scatter_kind){.mesh = parts[0].mesh, parts[0].material, weight, scale, parts[1].mesh, parts[1].material};
}

#define KINDS(...) \
    .kinds = (ql_scatter_kind[]){__VA_ARGS__}, .kind_count = LENGTH_OF(((ql_scatter_kind[]){__VA_ARGS__}))

static void sow_woods(const flora_kit *kit)
{
    stage_scatter(kit->stage,
                  (ql_scatter_desc){KINDS(kind_of(&kit->camphors[0], 5, 1), kind_of(&kit->camphors[1], 4, 1.1f),
                                          kind_of(&kit->maple, 2, 1), kind_of(&kit->pines[0], 1, 1),
                                          kind_of(&kit->blossom, 0.2f, 1.3f)),
                                    .spacing_m = 8, .cover = {.below_degrees = 48, .layers = 1U << SOIL_BROADLEAF},
                                    .seed = 1, .scale_spread = 0.35f, .sink_m = 1.8f});
    stage_scatter(
        kit->stage,
        (ql_scatter_desc){KINDS(kind_of(&kit->fir, 4, 1), kind_of(&kit->pines[0], 1, 1), kind_of(&kit->pines[1], 1, 1)),
                          .spacing_m = 8, .cover = {.below_degrees = 50, .layers = 1U << SOIL_CONIFERS}, .seed = 2,
                          .scale_spread = 0.35f, .sink_m = 0.3f});
    stage_scatter(kit->stage,
                  (ql_scatter_desc){KINDS(kind_of(&kit->snowy_firs[0], 3, 1), kind_of(&kit->snowy_firs[1], 3, 1.1f),
                                          kind_of(&kit->snowy_firs[1], 1, 0.45f)),
                                    .spacing_m = 7.5f,
                                    .cover = {.below_m = 820,
                                              .fade_m = 120,
                                              .below_degrees = 36,
                                              .share = 0.55f,
                                              .patch_m = 330,
                                              .layers = 1U << SOIL_SNOW},
                                    .seed = 3, .scale_spread = 0.35f});
}

// Groves on the open ground, and trees that stand alone there.
static void sow_groves(const flora_kit *kit)
{
    stage_scatter(kit->stage,
                  (ql_scatter_desc){
                      KINDS(kind_of(&kit->bamboo, 1, 1)), .spacing_m = 5,
                      .cover = {.below_m = 30, .fade_m = 10, .share = 0.12f, .patch_m = 110, .layers = 1U << SOIL_TURF},
                      .seed = 4, .flexibility = 2, .distance_m = 900});
    stage_scatter(kit->stage, (ql_scatter_desc){KINDS(kind_of(&kit->blossom, 2, 1.3f), kind_of(&kit->camphors[1], 2, 1),
                                                      kind_of(&kit->maple, 1, 0.9f), kind_of(&kit->pines[1], 2, 1),
                                                      kind_of(&kit->shrubs[1], 7, 1.5f)),
                                                .spacing_m = 12,
                                                .cover = {.share = 0.09f, .patch_m = 55, .layers = 1U << SOIL_TURF},
                                                .seed = 15, .distance_m = 1500});
}

static void sow_ground(const flora_kit *kit)
{
    const uint32_t open = 1U << SOIL_TURF;
    stage_grass(kit->stage, (ql_grass_desc){.cover = {.below_degrees = 42, .layers = open},
                                            .blades_per_m2 = 460,
                                            .height_m = 0.42f,
                                            .width_m = 0.011f,
                                            .clumping = 0.8f,
                                            .lean = 0.6f,
                                            .color = {0.075f, 0.17f, 0.035f},
                                            .dry_color = {0.3f, 0.29f, 0.09f}});
    for (uint32_t i = 0; i < FLOWER_KINDS; i += 2)
        stage_scatter(kit->stage,
                      (ql_scatter_desc){KINDS(kind_of(&kit->flowers[i], 3, 1), kind_of(&kit->flowers[i + 1], 2, 1)),
                                        .spacing_m = 0.75f,
                                        .cover = {.share = 0.3f, .patch_m = 8 + 2 * (float)i, .layers = open},
                                        .seed = 6 + i, .flexibility = 1, .distance_m = 70});

    stage_scatter(kit->stage,
                  (ql_scatter_desc){KINDS(kind_of(&kit->boulders[0], 3, 0.5f), kind_of(&kit->boulders[1], 3, 0.9f),
                                          kind_of(&kit->boulders[2], 2, 1.4f), kind_of(&kit->boulders[3], 1, 2.4f)),
                                    .spacing_m = 11,
                                    .cover = {.below_degrees = 35,
                                              .share = 0.25f,
                                              .patch_m = 45,
                                              .layers = open | 1U << SOIL_SHINGLE | 1U << SOIL_CONIFERS},
                                    .seed = 9, .scale_spread = 0.5f, .align = 1, .distance_m = 600});
}

void flora_sow(const flora_kit *kit)
{
    sow_ground(kit);
    sow_woods(kit);
    sow_groves(kit);
    clothe_towers(kit);
}
