#include "showcase/harbour.h"

#include "showcase/kit/noise.h"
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

// Trees have rooted in a footing's corners, and at its foot.
static void overgrow(const town_kit *kit, placement footing, uint32_t *random)
{
    const flora_kit *flora = kit->trees;
    const model_prefab *const kinds[] = {&flora->camphors[0], &flora->camphors[1], &flora->maple,
                                         &flora->pines[0],    &flora->camphors[1], &flora->blossom};
    for (int i = 0; i < 2; i++) {
        vec3s root =
            xyz(random_between(random, -6.5f, -3), -random_between(random, 4, 11), random_between(random, 2, 5));
        const model_prefab *kind = kinds[(int)random_between(random, 0, LENGTH_OF(kinds) - 0.01f)];
        prefab_place(flora->stage, kind,
                     placement_within(footing, (placement){root, 9 * root.x, random_between(random, 0.4f, 0.75f)}));
    }
}

static void build_plot(const town_kit *kit, const model_prefab *footing, vec2s place, uint32_t *random)
{
    float chance = random_between(random, 0, 1);
    placement where = {land_at(place), PI / 2 + random_between(random, -0.5f, 0.1f), 1};
    if (chance < 0.2f) {
        prefab_place(kit->palette.stage, chance < 0.06f ? &kit->trees->blossom : &kit->trees->pines[chance < 0.13f],
                     (placement){where.position, 40 * chance, 1.1f});
        return;
    }

    house_kind kind = chance > 0.86f ? DISTANT_HALL : DISTANT_STEPPED + (int)random_between(random, 0, 2.4f);
    where.position.y = glm_max(glm_max(where.position.y, land_at(xy(place.x - 2, place.y)).y) + 0.6f, quay_y);
    prefab_place(kit->palette.stage, footing, where);
    if (where.position.y > quay_y + 3)
        overgrow(kit, where, random);
    where.scale = random_between(random, 0.8f, 1.15f);
    where.yaw -= chance < 0.45f ? PI / 2 : 0;
    prefab_place(kit->palette.stage, &kit->houses[kind], where);
}

// The streets climb the cliff where it is low, and keep to its top where it is high.
static void build_city(const town_kit *kit)
{
    model_prefab footing = terrace_model(&kit->palette, (terrace_plan){xy(5.6f, 4.6f), 22, 9, RAIL_FRONT});
    uint32_t random = 3;
    ql_point outline[2 * PLOTS];
    for (int plot = 0; plot < PLOTS; plot++) {
        float z = south_m - plot_m * (float)plot;
        float shore_x = coast_at(z, SEA_LEVEL_M + 1).x;
        for (int street = 0; street < STREETS; street++) {
            vec2s place = xy(shore_x - 9.5f * (float)street, z + random_between(&random, -2, 2));
            float drop_m = land_at(xy(place.x - 3, place.y)).y - land_at(xy(place.x + 6, place.y)).y;
            if (drop_m < 17)
                build_plot(kit, &footing, place, &random);
            else
                land_stand(kit->palette.stage, &kit->trees->pines[plot % VARIANTS], place, (float)plot, 0.8f);
        }
        outline[plot] = (ql_point){shore_x, 0, z};
        outline[2 * PLOTS - 1 - plot] = (ql_point){shore_x - 9.5f * STREETS, 0, z};
    }
    stage_edit(kit->palette.stage,
               &(ql_edit_desc){QL_EDIT_RAISE, outline, 2 * PLOTS, .area = true, .fade_m = 6, .bare = true});

    placement crown = {plus(coast_at(south_m - plot_m * (PLOTS + 1), SEA_LEVEL_M + 62), xyz(-3, 3, 0)), 0.2f, 1.6f};
    prefab_place(kit->palette.stage, &footing, crown);
    prefab_place(kit->palette.stage, &kit->pagoda, crown);
}

// A height field's cliff is too even, so blocks stand out of its face.
static void roughen_cliff(const flora_kit *flora)
{
    uint32_t random = 12;
    for (int i = 0; i < 140; i++) {
        float height_m = SEA_LEVEL_M + random_between(&random, -2, 52);
        vec3s face = coast_at(random_between(&random, 880, 1215), height_m);
        float scale = random_between(&random, 3, 8.5f);
        if (face.y - land_at(xy(face.x + 4, face.z)).y < 5)
            continue;

        placement block = {plus(face, xyz(-0.5f * scale, 0, 0)), (float)i, scale};
        prefab_place(flora->stage, &flora->boulders[i % BOULDER_KINDS], block);
        block = (placement){plus(face, xyz(0, 0.35f * scale, 0)), (float)i, 0.08f * scale};
        prefab_place(flora->stage, i % 3 ? &flora->camphors[i % VARIANTS] : &flora->pines[i % VARIANTS], block);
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
    roughen_cliff(kit->trees);
    build_mole(kit);
    break_waves(kit->palette.stage);
    moor_junks(kit, sea);
}
