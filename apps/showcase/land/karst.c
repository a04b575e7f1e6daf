#include "showcase/land/karst.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/land/crags.h"

#include <assert.h>
#include <string.h>

enum {
    SITE_CELLS = 44,
    INDEX_CELLS = 96,
    MOST_IN_CELL = 10,
    MOST_SIGHTS = 48,
    SHOULDERS = 3,
};

// The towers that reach into one square of the world.
typedef struct tower_list {
    int count;
    karst_tower towers[MOST_IN_CELL];
} tower_list;

static tower_list lists[INDEX_CELLS][INDEX_CELLS];
static karst_tower sighted[MOST_SIGHTS];
static int sighted_count;

static const float farthest_reach = 1.25f; // Of a tower's radius, with its buttresses.

// A tower that is placed for a shot: degrees to the right of north, and up to its summit.
typedef struct tower_sight {
    float distance_m, bearing, elevation;
} tower_sight;

static const tower_sight from_town[] = {
    {800, -44, 17},        {850, -27, 19.5f}, {1000, 14, 14.5f},  {800, 35, 19.5f}, {850, 50, 13},
    {1350, -16.5f, 16.5f}, {1350, 6, 13.5f},  {1400, 25, 18},     {1500, -36, 15},  {2000, -9, 13},
    {2100, -1.5f, 12},     {1900, 12, 14.5f}, {2000, -22.5f, 14},
};

static const tower_sight from_meadow[] = {
    {760, -6, 15}, {900, -15, 9.5f}, {680, 5, 11}, {1250, -70, 8}, {1050, -79, 12}, {1500, -56, 5},
};

static const tower_sight from_lake[] = {
    {720, 236, 13}, {900, 227, 9}, {1500, 211, 8.5f}, {1900, 223.5f, 7}, {2100, 206, 6}, {760, 180, 10},
};

// These stand in the sea, and their heights are from its bed.
static const tower_sight from_harbour[] = {
    {620, 17, 9.5f}, {900, 24.5f, 5.5f}, {1500, 8, 7}, {2300, 13, 5}, {2600, 30, 3.6f},
};

static const tower_sight behind_harbour[] = {{700, -36, 15.5f}, {900, -25, 15.5f}};

static const tower_sight from_snowfield[] = {
    {520, -106, 9.5f},
    {600, -100.5f, 6},
    {470, -112, 5.5f},
    {980, -96, 5},
};

static int cell_along(float place_m)
{
    return (int)glm_clamp((place_m / WORLD_SIDE_M + 0.5f) * INDEX_CELLS, 0, INDEX_CELLS - 1);
}

static void add_tower(karst_tower tower)
{
    float reach_m = farthest_reach * tower.radius_m;
    for (int row = cell_along(tower.place.y - reach_m); row <= cell_along(tower.place.y + reach_m); row++) {
        for (int column = cell_along(tower.place.x - reach_m); column <= cell_along(tower.place.x + reach_m);
             column++) {
            tower_list *list = &lists[row][column];
            assert(list->count < MOST_IN_CELL);
            list->towers[list->count++] = tower;
        }
    }
}

static void add_sights(vec2s eye, const tower_sight *sights, int count)
{
    for (const tower_sight *sight = sights; sight < sights + count; sight++) {
        vec3s out = times(compass(glm_rad(sight->bearing - 90)), sight->distance_m);
        float height_m = sight->distance_m * tanf(glm_rad(sight->elevation));
        assert(sighted_count < MOST_SIGHTS);
        sighted[sighted_count] = (karst_tower){xy(eye.x + out.x, eye.y + out.z), height_m, 30 + 0.47f * height_m, 0};
        add_tower(sighted[sighted_count++]);
    }
}

static bool has_room(const river_course *river, karst_tower tower)
{
    vec2s at = tower.place;
    float clear_m = glm_min(river_beside(river, at).from_bank_m, apart_m(at, LAKE) - 0.85f * LAKE_RADIUS_M);
    clear_m = glm_min(clear_m, distance_to_stroke(at, xy(0, 100), xy(0, -1400)) - 520);
    clear_m = glm_min(clear_m, distance_to_stroke(at, MEADOW, xy(-3000, -600)) - 650);
    clear_m = glm_min(clear_m, apart_m(at, HARBOUR_CLIFF) - 400);
    clear_m = glm_min(clear_m, COAST_X_M - 300 - at.x);
    return clear_m > tower.radius_m;
}

void karst_plan(const river_course *river)
{
    memset(lists, 0, sizeof lists);
    sighted_count = 0;
    add_sights(xy(0, 0), from_town, LENGTH_OF(from_town));
    add_sights(MEADOW, from_meadow, LENGTH_OF(from_meadow));
    add_sights(LAKE_LANDING, from_lake, LENGTH_OF(from_lake));
    add_sights(HARBOUR_ROADS, from_harbour, LENGTH_OF(from_harbour));
    add_sights(HARBOUR_ROADS, behind_harbour, LENGTH_OF(behind_harbour));
    add_sights(SNOWFIELD, from_snowfield, LENGTH_OF(from_snowfield));
    add_tower((karst_tower){CAVE_TOWER, 165, 135, .sound_m = 70});

    for (int row = 0; row < SITE_CELLS; row++) {
        for (int column = 0; column < SITE_CELLS; column++) {
            vec2s at = xy(((float)column + noise_hash(column, row, 230)) / SITE_CELLS - 0.5f,
                          ((float)row + noise_hash(column, row, 231)) / SITE_CELLS - 0.5f);
            at = glms_vec2_scale(at, WORLD_SIDE_M);
            float thickness =
                ramp(3500, 2300, apart_m(at, xy(1500, -700))) * (0.85f + noise_hills(at.x, at.y, 1200, 1, 232));
            float height_m = 75 + 230 * glm_pow2(noise_hash(column, row, 233));
            karst_tower tower = {at, height_m, 35 + height_m * (0.45f + 0.3f * noise_hash(column, row, 234)), 0};
            if (noise_hash(column, row, 235) < thickness && has_room(river, tower))
                add_tower(tower);
        }
    }
}

const karst_tower *karst_sighted(int index)
{
    return index < sighted_count ? &sighted[index] : NULL;
}

// A dome on sheer sides and a skirt of scree, from 1 at its middle to 0 where `out` is 1.
static float dome_share(float out)
{
    float sheer = glm_pow2(glm_pow2(glm_pow2(out / 0.5f)));
    return glm_pow2(glm_max(1 - out * out, 0)) * (0.42f + 0.58f / (1 + sheer));
}

// Lesser peaks lean on a tower's sides.
static float shoulders_share(const karst_tower *tower, vec2s place, float worn)
{
    float share = 0;
    for (int i = 0; i < SHOULDERS; i++) {
        float chance = noise_hash((int)tower->place.x, (int)tower->place.y + i, 229);
        vec2s way = xy(noise_hash((int)tower->place.x, i, 227) - 0.5f, noise_hash((int)tower->place.y, i, 228) - 0.5f);
        vec2s middle =
            glms_vec2_muladds(glms_vec2_normalize(way), (0.68f - 0.36f * chance) * tower->radius_m, tower->place);
        float out = apart_m(place, middle) / (0.42f * tower->radius_m);
        share = glm_max(share, (0.4f + 0.5f * chance) * dome_share(glm_max(out + 1.6f * worn, 0)));
    }
    return share;
}

static float tower_height_m(const karst_tower *tower, vec2s place)
{
    float out = apart_m(place, tower->place) / tower->radius_m;
    if (out >= farthest_reach)
        return 0;

    float buttresses = noise_hills(place.x, place.y, 0.5f * tower->radius_m, 4, 236);
    float foot = ramp(1.1f, farthest_reach, out);
    out = glm_clamp_zo(out * (1 + 0.16f * buttresses) + 0.05f * buttresses + 0.04f) + foot;
    float sound_m = tower->height_m * dome_share(out);
    if (sound_m < tower->sound_m)
        return sound_m;

    float pillar = crags_pillar(place, 0.23f * tower->radius_m);
    float worn = 0.045f * buttresses - 0.06f * pillar + foot;
    float share = glm_max(dome_share(1.12f * out - 0.075f * pillar), shoulders_share(tower, place, worn));
    float height_m = tower->height_m * share * (1 + 0.05f * pillar);
    height_m = glm_lerp(height_m, crags_ledged_m(place, height_m, 0.2f * tower->height_m), ramp(0.1f, 0.3f, share));
    return tower->sound_m > 0 ? glm_lerp(sound_m, height_m, ramp(1, 1.4f, sound_m / tower->sound_m)) : height_m;
}

float karst_height_m(vec2s place)
{
    const tower_list *list = &lists[cell_along(place.y)][cell_along(place.x)];
    float height_m = 0;
    for (int i = 0; i < list->count; i++) {
        float own_m = tower_height_m(&list->towers[i], place);
        height_m = glm_max(height_m, own_m);
    }
    return height_m;
}

float karst_nearness(vec2s place)
{
    const tower_list *list = &lists[cell_along(place.y)][cell_along(place.x)];
    float nearness = 0;
    for (const karst_tower *tower = list->towers; tower < list->towers + list->count; tower++)
        nearness = glm_max(nearness, ramp(farthest_reach, 0.8f, apart_m(place, tower->place) / tower->radius_m));
    return nearness;
}
