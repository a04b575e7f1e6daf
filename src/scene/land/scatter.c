#include "scene/land/scatter.h"

#include "base/points.h"
#include "scene/land/regions.h"

#include <string.h>

enum {
    REGION_CELLS = 16,
    SURVEY_SIDE = REGION_CELLS + 1,
    MOST_KINDS = 256,
    EVERY_LEVEL = 32,
};

// What each of a cell's random numbers is for.
enum {
    FOR_X = 1,
    FOR_Z,
    FOR_GROWING,
    FOR_KIND,
    FOR_TURN,
    FOR_SIZE,
};

typedef struct seedling {
    ql_point foot; // From the bed's origin.
    float3 normal;
    uint2 cell; // Of level 0.
    bool is_kept;
} seedling;

typedef struct scatter_content {
    region_content base;
    uint32_t count;
    seedling items[];
} scatter_content;

static float random_for(const scatter_land *sown, uint2 cell, uint32_t purpose)
{
    return cell_random(cell.x, cell.y, sown->seed + purpose);
}

static bed_spot spot_between(const bed_spot *spots, double u, double v)
{
    uint2 corner = {MIN((uint32_t)u, REGION_CELLS - 1), MIN((uint32_t)v, REGION_CELLS - 1)};
    float across = (float)(u - corner.x);
    float down = (float)(v - corner.y);
    bed_spot sum = {0};
    for (uint32_t i = 0; i < 4; i++) {
        const bed_spot *near = &spots[(corner.y + i / 2) * SURVEY_SIDE + corner.x + i % 2];
        float weight = (i % 2 ? across : 1 - across) * (i / 2 ? down : 1 - down);
        sum.height_m += weight * near->height_m;
        sum.bare += weight * near->bare;
        sum.normal = glms_vec3_muladds(near->normal, weight, sum.normal);
        sum.color = glms_vec4_muladds(near->color, weight, sum.color);
    }
    sum.normal = glms_vec3_normalize(sum.normal);
    return sum;
}

static ql_point foot_in(const scatter_land *sown, uint2 cell)
{
    const float jitter = 0.84f; // Of a cell, which keeps neighbours a little apart.
    return (ql_point){(cell.x + 0.5 + jitter * (random_for(sown, cell, FOR_X) - 0.5)) * sown->spacing_m, 0,
                      (cell.y + 0.5 + jitter * (random_for(sown, cell, FOR_Z) - 0.5)) * sown->spacing_m};
}

static bool grows(const scatter_land *sown, const bed_spot *spot, seedling *tried)
{
    if (isnan(spot->height_m))
        return false;

    const bed *ground = sown->planted.base.ground;
    bed_place at = bed_locate(ground, tried->foot.x, tried->foot.z, spot, 0);
    tried->foot.y = spot->height_m;
    tried->normal = spot->normal;
    return random_for(sown, tried->cell, FOR_GROWING) < bed_growth(ground, &sown->planted.where, &at);
}

// Stand-ins on terrain go by the survey, so that far regions need no fine tiles.
static uint32_t sow_region(const scatter_land *sown, region_key key, const bed_survey *survey, const bed_spot *spots,
                           seedling *found)
{
    const bed *ground = sown->planted.base.ground;
    uint32_t seed = sown->seed;
    uint32_t count = 0;
    for (uint32_t i = 0; i < REGION_CELLS * REGION_CELLS; i++) {
        uint2 cell = {key.place.x * REGION_CELLS + i % REGION_CELLS, key.place.y * REGION_CELLS + i / REGION_CELLS};
        seedling tried = {.cell = kept_cell(cell, key.level, seed), .is_kept = is_kept_above(cell, key.level, seed)};
        tried.foot = foot_in(sown, tried.cell);
        bed_spot spot = key.level > 0 && ground->form
                            ? spot_between(spots, (tried.foot.x - survey->x) / survey->spacing_m,
                                           (tried.foot.z - survey->z) / survey->spacing_m)
                            : bed_spot_at(ground, tried.foot.x, tried.foot.z);
        if (grows(sown, &spot, &tried))
            found[count++] = tried;
    }
    return count;
}

static region_content *build(const land *owner, region_key key)
{
    const scatter_land *sown = (const scatter_land *)owner;
    ql_bounds area = region_area(owner, key);
    const bed_survey survey = {area.min.x, area.min.z, ldexp(sown->spacing_m, (int)key.level), SURVEY_SIDE};
    bed_spot spots[SURVEY_SIDE * SURVEY_SIDE];
    seedling found[REGION_CELLS * REGION_CELLS];
    bed_read(owner->ground, &survey, spots);
    uint32_t count = key.level <= sown->last_level ? sow_region(sown, key, &survey, spots, found) : 0;

    size_t bytes = sizeof(scatter_content) + count * sizeof(seedling);
    scatter_content *made = memory_allocate(bytes);
    if (!made)
        return NULL;

    float coarse_m = ldexpf(sown->thinning_m, (int)MIN(key.level, sown->last_level + 1));
    *made = (scatter_content){{NAN, NAN, coarse_m / 2, coarse_m, bytes}, count};
    memcpy(made->items, found, count * sizeof(seedling));
    for (const bed_spot *spot = spots; spot < spots + COUNT_OF(spots); spot++) {
        if (!isnan(spot->height_m)) {
            made->base.low_m = made->base.low_m < spot->height_m ? made->base.low_m : spot->height_m;
            made->base.high_m = made->base.high_m > spot->height_m ? made->base.high_m : spot->height_m;
        }
    }
    return &made->base;
}

static ql_scattered describe(const scatter_land *sown, const seedling *grown)
{
    const ql_scatter_desc *desc = &sown->desc;
    uint32_t kind = 0;
    while (kind + 1 < sown->kinds.count &&
           random_for(sown, grown->cell, FOR_KIND) >= sown->kinds.items[kind].chosen_below)
        kind++;

    float spread = MIN(or_default(desc->scale_spread, 0.25f), 0.95f);
    float scale = or_default(sown->kinds.items[kind].desc.scale, 1) *
                  (1 + spread * (2 * random_for(sown, grown->cell, FOR_SIZE) - 1));
    float3 up = glms_vec3_normalize(glms_vec3_lerp(GLMS_YUP, grown->normal, CLAMP(desc->align, 0, 1)));
    versors turn = glms_quat_mul(glms_quat_from_vecs(GLMS_YUP, up),
                                 glms_quatv(2 * GLM_PIf * random_for(sown, grown->cell, FOR_TURN), GLMS_YUP));
    ql_point foot = point_step(grown->foot, sown->planted.base.ground->origin, 1);
    foot.y -= desc->sink_m;
    return (ql_scattered){{foot, {turn.x, turn.y, turn.z, turn.w}, {scale, scale, scale}}, kind};
}

// It widens along the slope, so that it neither digs in nor juts out.
static mat3s stand_in_growth(uint32_t level, float3 normal)
{
    const float steepest = 0.3f;
    float wider = powf(STAND_IN_GROWTH, (float)level);
    float rise = (1 - wider) / MAX(normal.y, steepest);
    return (mat3s){
        .raw = {{wider, rise * normal.x, 0}, {0, powf(STAND_IN_RISE, (float)level), 0}, {0, rise * normal.z, wider}}};
}

static bool show(scene *world, land *owner, land_region *shown, ql_error *error)
{
    const scatter_land *sown = (const scatter_land *)owner;
    const scatter_content *made = (const scatter_content *)shown->content;
    bool sways = shown->key.level == 0 || owner->blend_span > 0;
    for (const seedling *grown = made->items; grown < made->items + made->count; grown++) {
        ql_scattered placed = describe(sown, grown);
        affine placement = affine_from_transform(&placed.transform);
        if (shown->key.level > 0)
            placement.linear = glms_mat3_mul(stand_in_growth(shown->key.level, grown->normal), placement.linear);

        const species *kind = &sown->kinds.items[placed.kind];
        for (const species_part *part = kind->parts.items; part < kind->parts.items + kind->parts.count; part++) {
            const instance_source source = {part->mesh,
                                            .style.material = sways ? part->swaying_material : part->material,
                                            .world_from_mesh = affine_multiply(&placement, &part->model_from_mesh)};
            if (!region_add_instance(world, owner, shown, source, grown->is_kept && shown->key.level < sown->last_level,
                                     error))
                return false;
        }
    }
    return true;
}

// Level 0 reaches until its things are two pixels wide, unless that would be too many. If they are then still large, or
// are the last, they blend into their stand-ins. A wood goes on to the horizon; anything else, until it is a pixel
// high.
static void choose_levels(scatter_land *sown)
{
    const float most_small_in_level = 80000;
    const float most_trees_in_level = 250000;
    const float painted_levels = 2;          // Beyond which terrain takes a wood's colour.
    const float ordinary_per_m = 1.0f / 935; // A pixel at 1080p.
    float height_m = 1e-3f;
    float width_m = 1e-3f;
    for (const species *kind = sown->kinds.items; kind < sown->kinds.items + sown->kinds.count; kind++) {
        height_m = MAX(height_m, kind->height_m);
        width_m = MAX(width_m, kind->width_m);
    }

    land *base = &sown->planted.base;
    bool is_wood = sown->is_wood = height_m > 3 && width_m > 0.2f * sown->spacing_m;
    float reach_m = sown->spacing_m * sqrtf((is_wood ? most_trees_in_level : most_small_in_level) / GLM_PIf);
    sown->thinning_m = (is_wood ? width_m : MAX(width_m, height_m)) / 2;
    if (sown->desc.distance_m > 0)
        reach_m = MIN(reach_m, sown->desc.distance_m);
    base->finest_per_m = sown->thinning_m / reach_m;

    float whole_px = 2 * base->finest_per_m / ordinary_per_m;
    float levels = is_wood ? (base->ground->form ? painted_levels : EVERY_LEVEL) : log2f(MAX(whole_px / 2, 1));
    if (sown->desc.distance_m > 0)
        levels = MIN(levels, log2f(sown->desc.distance_m / reach_m));
    sown->last_level = (uint32_t)ceilf(levels);
    base->blend_span = is_wood && sown->desc.distance_m <= 0 ? 0 : 0.5f;
}

static bool prepare_kinds(scene *world, scatter_land *sown, ql_error *error)
{
    uint64_t signature = 1;
    for (uint32_t i = 0; i < sown->kinds.count; i++)
        signature = species_signature(world->assets, &sown->kinds.items[i], signature);
    if (signature == sown->signature)
        return true;

    land *base = &sown->planted.base;
    regions_free(world, base);
    regions_plant(base);
    for (uint32_t i = 0; i < sown->kinds.count; i++)
        species_measure(world->assets, &sown->kinds.items[i]);
    choose_levels(sown);
    for (uint32_t i = 0; i < sown->kinds.count; i++)
        if (!species_dress(world->assets, &sown->kinds.items[i], &sown->desc, base->blend_span > 0, error))
            return false;
    sown->signature = signature;
    return true;
}

static bool begin_frame(scene *world, land *owner, graph *frame)
{
    ql_error fault;
    bool is_ready = prepare_kinds(world, (scatter_land *)owner, &fault);
    if (!is_ready)
        graph_fail(frame, fault.status, "%s", fault.message);
    return is_ready;
}

static void empty(scene *world, land *owner)
{
    scatter_land *sown = (scatter_land *)owner;
    for (uint32_t i = 0; i < sown->kinds.count; i++)
        species_free(world->assets, &sown->kinds.items[i]);
    ARRAY_FREE(sown->kinds);
    cover_free(&sown->planted.where, world->assets);
}

const land_kind scatter_kind = {build, NULL, NULL, show, NULL, begin_frame, NULL, empty, 16, QL_REGION_SCATTER};

static bool add_kinds(library *assets, scatter_land *sown, const ql_scatter_desc *desc, ql_error *error)
{
    if (!desc->kinds || desc->kind_count == 0 || desc->kind_count > MOST_KINDS)
        return fail(error, QL_ERROR_ARGUMENT, "it needs from 1 to %d kinds", MOST_KINDS);
    if (!ARRAY_RESERVE(sown->kinds, desc->kind_count))
        return fail_memory(error);

    float total = FLT_MIN;
    for (uint32_t i = 0; i < desc->kind_count; i++) {
        species *kind = &sown->kinds.items[sown->kinds.count++];
        if (!species_create(assets, &desc->kinds[i], kind, error))
            return fail_within(error, "kind %u", i);
        kind->chosen_below = total += or_default(kind->desc.weight, 1);
    }
    for (uint32_t i = 0; i < desc->kind_count; i++)
        sown->kinds.items[i].chosen_below /= total;
    return true;
}

uint32_t scatter_add(scene *world, const ql_scatter_desc *desc, uint32_t ground_object, const importer *tools,
                     ql_error *error)
{
    const planting how = {ground_object, tools, &desc->cover, desc->seed, desc->no_shadow};
    scatter_land *sown = (scatter_land *)land_add_plants(world, &scatter_kind, sizeof *sown, &how, error);
    if (!sown)
        return NO_INDEX;

    land *base = &sown->planted.base;
    sown->desc = *desc;
    sown->desc.kinds = NULL;
    sown->desc.cover = sown->planted.where.desc;
    sown->spacing_m = MAX(or_default(desc->spacing_m, 8), 0.01f);
    sown->seed = cell_hash(desc->seed, (uint32_t)MIN(1000 * sown->spacing_m, 1e9f), 3);
    base->finest_m = point_scale((ql_point){1, 0, 1}, (double)REGION_CELLS * sown->spacing_m);
    if (add_kinds(world->assets, sown, desc, error) && prepare_kinds(world, sown, error))
        return base->object;

    scene_remove_object(world, base->object);
    return NO_INDEX;
}

ground_turf scatter_turf(const library *assets, const scatter_land *sown)
{
    const species *chief = sown->kinds.items;
    for (uint32_t i = 1; i < sown->kinds.count; i++)
        chief = or_default(sown->kinds.items[i].desc.weight, 1) > or_default(chief->desc.weight, 1)
                    ? &sown->kinds.items[i]
                    : chief;

    // A wood is mostly seen at a slant, so its trees' sides count too.
    uint32_t leaves = sown->is_wood ? species_leaves(assets, chief) : NO_LEAVES;
    float crowns = chief->width_m * (chief->width_m + chief->height_m) / (sown->spacing_m * sown->spacing_m);
    return (ground_turf){sown->planted.where.rules, .hiding = leaves == NO_LEAVES ? 0 : 1 - expf(-1.2f * crowns),
                         leaves, chief->width_m, ldexpf(sown->thinning_m, (int)MIN(sown->last_level, 2))};
}

uint32_t scatter_list(const scatter_land *sown, const ql_bounds *box, ql_scattered *items, uint32_t capacity)
{
    const bed *ground = sown->planted.base.ground;
    ql_point low = point_minus(box->min, ground->origin);
    ql_point high = point_minus(box->max, ground->origin);
    uint2 first = {(uint32_t)(CLAMP(low.x, 0, ground->size_m.x) / sown->spacing_m),
                   (uint32_t)(CLAMP(low.z, 0, ground->size_m.z) / sown->spacing_m)};
    uint2 last = {(uint32_t)(CLAMP(high.x, 0, ground->size_m.x) / sown->spacing_m),
                  (uint32_t)(CLAMP(high.z, 0, ground->size_m.z) / sown->spacing_m)};

    uint32_t count = 0;
    for (uint2 cell = first; cell.y <= last.y; cell.y++) {
        for (cell.x = first.x; cell.x <= last.x; cell.x++) {
            seedling tried = {foot_in(sown, cell), .cell = cell};
            if (tried.foot.x < low.x || tried.foot.x >= high.x || tried.foot.z < low.z || tried.foot.z >= high.z)
                continue;
            bed_spot spot = bed_spot_at(ground, tried.foot.x, tried.foot.z);
            if (grows(sown, &spot, &tried) && count++ < capacity)
                items[count - 1] = describe(sown, &tried);
        }
    }
    return count;
}
