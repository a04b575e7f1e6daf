#include "showcase/harbour.h"

#include "showcase/gulls.h"
#include "showcase/kit/noise.h"
#include "showcase/kit/solids.h"
#include "showcase/land/land.h"
#include "showcase/surf.h"
#include "showcase/town/junk.h"
#include "showcase/town/terrace.h"

enum {
    STREETS = 6, // From the water's edge inland.
    PLOTS = 24,  // Along each, from the south.
};

static const float plot_m = 12.5f;
static const float south_m = 1370;
static const float mole_half_m = 26;
static const float quay_y = SEA_LEVEL_M + 2.8f;

// The first place west of the sea where the ground reaches a height, or a place inland.
static vec3s coast_at(float z, float height_m)
{
    vec2s at = xy(COAST_X_M + 90, z);
    while (land_at(at).y < height_m && at.x > COAST_X_M - 90)
        at.x -= 1;
    return land_at(at);
}

// Besides the town's: a watchtower, a warehouse, a tall house and a low one.
static const house_plan own_plans[] = {{HOUSE_HALL, 5.4f, 5.4f, 3, true},
                                       {HOUSE_GABLED, 11.5f, 5.5f, 1, true},
                                       {HOUSE_GABLED, 5.2f, 5.5f, 3, true},
                                       {HOUSE_STEPPED, 9, 6, 1, true}};

typedef struct city_kit {
    const town_kit *town;
    model_prefab footing, stilts;
    model_prefab own_houses[LENGTH_OF(own_plans)];
} city_kit;

// A deck on braced poles, for a house that hangs on the cliff.
static model_prefab stilts_model(const town_palette *palette)
{
    const float tier_m = 4;
    model_sketch sketch = {.stage = palette->stage};
    sketch_use(&sketch, palette->timber, times(WARM_WOOD, 0.5f));
    solid_beam(&sketch, xyz(-5, -0.15f, 0), xyz(5, -0.15f, 0), 8.4f, 0.3f);
    for (int pole = 0; pole < 8; pole++) {
        vec3s top = xyz(3.1f * (float)(pole % 4) - 4.65f, 0, pole < 4 ? 3.8f : 0);
        solid_rod(&sketch, plus(top, xyz(0, -22, -2)), plus(top, xyz(0, 1, 0)), 0.17f, 5);
        for (int tier = 0; tier < 3 && pole % 4 < 3; tier++) {
            vec3s joint = plus(top, times(xyz(0, -1, -0.09f), tier_m * (float)(tier + 1)));
            solid_rod(&sketch, joint, plus(joint, xyz(3.1f, 0, 0)), 0.11f, 4);
            if ((pole + tier) % 2)
                solid_rod(&sketch, joint, plus(joint, xyz(3.1f, tier_m, 0.36f)), 0.09f, 4);
        }
    }
    solid_rod(&sketch, xyz(-4.65f, 0.9f, 3.8f), xyz(4.65f, 0.9f, 3.8f), 0.07f, 4);
    return sketch_finish(&sketch);
}

// Scrub spills over a footing's edge, and a tree may have rooted beside it.
static void overgrow(const flora_kit *flora, placement footing, uint32_t *random)
{
    const model_prefab *const trees[] = {&flora->camphors[0], &flora->maple, &flora->pines[0], &flora->blossom};
    for (int i = 0; i < 5; i++) {
        vec3s root = xyz(random_between(random, -6, 6), -random_between(random, 1, 11), 4.8f);
        root = i % 2 ? root : xyz(-5.8f, root.y, 0.7f * root.x);
        prefab_place(flora->stage, &flora->shrubs[i % SHRUB_KINDS],
                     placement_within(footing, (placement){root, 9 * root.x, random_between(random, 0.7f, 1.6f)}));
    }

    int kind = (int)random_between(random, 0, 1.6f * LENGTH_OF(trees));
    if (kind < LENGTH_OF(trees))
        prefab_place(
            flora->stage, trees[kind],
            placement_within(footing, (placement){xyz(-6, -3, 2), (float)kind, random_between(random, 0.6f, 0.9f)}));
}

static void build_plot(const city_kit *city, vec2s place, float drop_m, uint32_t *random)
{
    const town_kit *kit = city->town;
    float chance = random_between(random, 0, 1);
    placement where = {land_at(place), PI / 2 + random_between(random, -0.5f, 0.1f), 1};
    if (chance < 0.24f) {
        prefab_place(kit->palette.stage, chance < 0.06f ? &kit->trees->blossom : &kit->trees->pines[chance < 0.15f],
                     (placement){where.position, 40 * chance, 1.1f});
        return;
    }

    where.position.y = glm_max(glm_max(where.position.y, land_at(xy(place.x - 2, place.y)).y) + 0.6f, quay_y);
    bool is_raised = where.position.y > quay_y + 3;
    bool hangs = is_raised && drop_m > 7 && chance < 0.7f;
    prefab_place(kit->palette.stage, hangs ? &city->stilts : &city->footing, where);
    if (is_raised && !hangs)
        overgrow(kit->trees, where, random);

    const int shared = HOUSE_KINDS - DISTANT_STEPPED;
    int kind = (int)random_between(random, 0, shared + LENGTH_OF(own_plans) - 0.01f);
    where.scale = random_between(random, 0.8f, 1.05f);
    where.yaw -= chance > 0.6f ? PI / 2 : 0;
    house_place_weathered(&kit->palette,
                          kind < shared ? &kit->houses[DISTANT_STEPPED + kind] : &city->own_houses[kind - shared],
                          where, random);
}

// The streets climb the cliff where it is low, and keep to its top where it is high.
static void build_city(const town_kit *kit)
{
    city_kit city = {.town = kit, .stilts = stilts_model(&kit->palette)};
    city.footing = terrace_model(&kit->palette, (terrace_plan){xy(5.6f, 4.6f), 22, 5, RAIL_FRONT});
    for (int i = 0; i < LENGTH_OF(own_plans); i++)
        city.own_houses[i] = house_model(&kit->palette, own_plans[i], 30 + (uint32_t)i);

    uint32_t random = 3;
    ql_point outline[2 * PLOTS];
    for (int plot = 0; plot < PLOTS; plot++) {
        float z = south_m - plot_m * (float)plot;
        float shore_x = coast_at(z, SEA_LEVEL_M + 1).x;
        for (int street = 0; street < STREETS; street++) {
            vec2s place = xy(shore_x - 9.5f * (float)street, z + random_between(&random, -2, 2));
            float drop_m = land_at(xy(place.x - 3, place.y)).y - land_at(xy(place.x + 6, place.y)).y;
            if (drop_m < 17)
                build_plot(&city, place, drop_m, &random);
        }
        outline[plot] = (ql_point){shore_x, 0, z};
        outline[2 * PLOTS - 1 - plot] = (ql_point){shore_x - 9.5f * STREETS, 0, z};
    }
    stage_edit(kit->palette.stage,
               &(ql_edit_desc){QL_EDIT_RAISE, outline, 2 * PLOTS, .area = true, .fade_m = 6, .bare = true});

    placement crown = {plus(coast_at(south_m - plot_m * (PLOTS + 1), SEA_LEVEL_M + 62), xyz(-3, 3, 0)), 0.2f, 1.6f};
    prefab_place(kit->palette.stage, &city.footing, crown);
    prefab_place(kit->palette.stage, &kit->pagoda, crown);
    for (int i = 0; i < 4; i++)
        overgrow(kit->trees, placement_within(crown, (placement){xyz(0, -3 * (float)i, 0), PI / 2 * (float)(i % 2), 1}),
                 &random);
}

// Scrub and pines hold on to its ledges, and blocks have fallen to its foot.
static void clothe_cliff(const flora_kit *flora)
{
    uint32_t random = 12;
    for (int i = 0; i < 3200; i++) {
        float z = random_between(&random, 860, south_m);
        flora_cling(flora, xy(COAST_X_M + random_between(&random, -55, 25), z), 1.9f, &random);
    }
    for (int i = 0; i < 40; i++) {
        vec3s foot = coast_at(random_between(&random, 900, 1260), SEA_LEVEL_M - 1);
        prefab_place(flora->stage, &flora->boulders[i % BOULDER_KINDS],
                     (placement){foot, (float)i, random_between(&random, 2, 6)});
    }
}

// A wood stands behind the city, and along the cliff's edge.
static void wood_skyline(const flora_kit *flora)
{
    const model_prefab *const trees[] = {&flora->camphors[0], &flora->pines[0], &flora->camphors[1], &flora->maple,
                                         &flora->pines[1]};
    uint32_t random = 15;
    for (int i = 0; i < 150; i++) {
        float z = random_between(&random, 880, south_m);
        float inland_m = z < south_m - plot_m * (PLOTS + 3) ? 26 : 9.5f * STREETS;
        vec2s place = xy(coast_at(z, SEA_LEVEL_M + 1).x - inland_m - random_between(&random, 0, 30), z);
        land_stand(flora->stage, trees[i % LENGTH_OF(trees)], place, (float)i, random_between(&random, 0.8f, 1.3f));
    }
}

// It runs out from the city's foot to a beacon, with rocks to break the waves.
placement harbour_mole(void)
{
    vec3s root = coast_at(1296, SEA_LEVEL_M + 1);
    return (placement){xyz(root.x + mole_half_m, quay_y, root.z), 0, 1};
}

static void build_mole(const town_kit *kit)
{
    demo_stage *stage = kit->palette.stage;
    placement middle = harbour_mole();
    placement head = placement_within(middle, (placement){xyz(mole_half_m + 4, 0.3f, 0), PI / 2, 1});
    model_prefab mole =
        terrace_model(&kit->palette, (terrace_plan){xy(mole_half_m, 2.5f), 12, 2, RAIL_FRONT | RAIL_BACK});
    model_prefab platform =
        terrace_model(&kit->palette, (terrace_plan){xy(5, 5), 12, 2.3f, RAIL_FRONT | RAIL_LEFT | RAIL_RIGHT});
    prefab_place(stage, &mole, middle);
    prefab_place(stage, &platform, head);
    place_with_lanterns(&kit->lanterns, &kit->pavilion, head);

    uint32_t random = 9;
    for (int i = 0; i < 40; i++) {
        vec3s at = xyz(random_between(&random, -mole_half_m, mole_half_m + 12), 0, random_between(&random, 4, 9));
        at.y = SEA_LEVEL_M - quay_y - 0.3f * (at.z - 3);
        flora_pile_stones(kit->trees,
                          placement_within(middle, (placement){at, (float)i, random_between(&random, 1.4f, 2.8f)}), i);
    }
}

static void break_waves(demo_stage *stage)
{
    vec3s places[14];
    for (int i = 0; i < LENGTH_OF(places); i++) {
        float step = (float)i;
        places[i] = i < 7 ? placement_point(harbour_mole(), xyz(mole_half_m + 10 - 9 * step, 0, 10))
                          : plus(coast_at(1290 - 9 * step - step * step, SEA_LEVEL_M), xyz(6, 0, 0));
        places[i].y = SEA_LEVEL_M;
    }
    surf_break(stage, places, LENGTH_OF(places));
}

static void moor_junks(const town_kit *kit, ql_object sea)
{
    // East and north of the roads, yaw and scale.
    const vec4s junks[] = {{{3, 50, 2.1f, 2.8f}},   {{62, 170, 1.7f, 3.2f}}, {{-28, 250, -2.2f, 3}},
                           {{20, 420, 1.2f, 3.4f}}, {{-24, 42, 1.2f, 1.5f}}, {{-40, 70, 2, 1.4f}}};
    model_prefab ship = junk_model(&kit->palette);
    for (const vec4s *junk = junks; junk < junks + LENGTH_OF(junks); junk++)
        boat_moor(kit, sea,
                  (placement){xyz(HARBOUR_ROADS.x + junk->x, SEA_LEVEL_M, HARBOUR_ROADS.y - junk->y), junk->z, junk->w},
                  junk->w > 2 ? &ship : NULL);
}

void harbour_build(const town_kit *kit, ql_object sea)
{
    build_city(kit);
    clothe_cliff(kit->trees);
    wood_skyline(kit->trees);
    build_mole(kit);
    break_waves(kit->palette.stage);
    moor_junks(kit, sea);
    gulls_release(kit->palette.stage, xyz(HARBOUR_ROADS.x - 20, SEA_LEVEL_M + 20, HARBOUR_ROADS.y - 48));
}
