#include "scene/land/grass.h"

#include "base/points.h"
#include "scene/land/regions.h"

extern const gpu_shader shader_sow;

enum {
    SPOTS = GRASS_SURVEY_SIDE * GRASS_SURVEY_SIDE,
    BLADE_BYTES = GRASS_GROUPS * GROUP_BLADES * sizeof(uint4),
};

_Static_assert(GRASS_SURVEY_SIDE <= MOST_SURVEY_SIDE, "a region is one survey");

static const float tallest_share = 1.6f; // Of the mean height.

typedef struct lawn_content {
    region_content base;
    sow_job *job; // Until it is installed. NULL if nothing grows.
    gpu_buffer blades;
    affine box;
    float growth; // The mean.
} lawn_content;

// Notes the spots' range of heights, and gives each its share.
static void weigh_spots(const lawn *grass, const bed_survey *survey, const bed_spot *spots, lawn_content *made,
                        grass_spot *weighed)
{
    const bed *ground = grass->planted.base.ground;
    for (uint32_t i = 0; i < SPOTS; i++) {
        const bed_spot *spot = &spots[i];
        weighed[i] = (grass_spot){spot->height_m, -1, {{spot->normal.x, spot->normal.z}}};
        if (isnan(spot->height_m))
            continue;

        made->base.low_m = made->base.low_m < spot->height_m ? made->base.low_m : spot->height_m;
        made->base.high_m = made->base.high_m > spot->height_m ? made->base.high_m : spot->height_m;
        uint2 point = {i % GRASS_SURVEY_SIDE, i / GRASS_SURVEY_SIDE};
        if (made->job) {
            bed_place at = bed_locate(ground, survey->x + survey->spacing_m * point.x,
                                      survey->z + survey->spacing_m * point.y, spot, 0);
            weighed[i].share = bed_growth(ground, &grass->planted.where, &at);
            made->growth += weighed[i].share / SPOTS;
        }
    }
}

// Round all that its blades can reach, however they bend and however wide they grow.
static void fit_box(const lawn *grass, const bed_survey *survey, region_key key, lawn_content *made)
{
    const float steepest_rise = 3; // More than this is a ledge, with no ground between its spots.
    float reach_m = tallest_share * grass->record.height_m + ldexpf(4 * grass->record.width_m, (int)key.level);
    float inner_m = (float)survey->spacing_m * (GRASS_SURVEY_SIDE - 1) / 2;
    float half_height_m = (made->base.high_m - made->base.low_m + reach_m) / 2;
    ql_point middle = {survey->x + inner_m, made->base.low_m + half_height_m, survey->z + inner_m};
    made->box = (affine){{.raw = {{inner_m + reach_m, 0, 0}, {0, half_height_m, 0}, {0, 0, inner_m + reach_m}}},
                         point_step(middle, grass->planted.base.ground->origin, 1)};

    sow_job *job = made->job;
    job->first_cell = (uint2){key.place.x * GRASS_CELLS, key.place.y * GRASS_CELLS};
    job->level = key.level;
    job->inner_share = inner_m / (inner_m + reach_m);
    job->steepest = steepest_rise * (float)survey->spacing_m / half_height_m;
    for (grass_spot *spot = job->spots; spot < job->spots + SPOTS; spot++)
        spot->height = spot->share < 0 ? 0 : (spot->height - (float)middle.y) / half_height_m;
}

// Levels above the last have no blades, and only lead to those that do.
static region_content *build(const land *owner, region_key key)
{
    const lawn *grass = (const lawn *)owner;
    lawn_content *made = memory_allocate(sizeof *made);
    if (!made)
        return NULL;

    float thinning_m = ldexpf(grass->record.width_m, (int)MIN(key.level, grass->last_level + 1));
    *made = (lawn_content){.base = {NAN, NAN, thinning_m, 2 * thinning_m, sizeof *made}};
    made->job = key.level <= grass->last_level ? memory_zeroed(1, sizeof *made->job) : NULL;
    ql_bounds area = region_area(owner, key);
    const bed_survey survey = {area.min.x, area.min.z,
                               ldexp(owner->finest_m.x, (int)key.level) / (GRASS_SURVEY_SIDE - 1), GRASS_SURVEY_SIDE};
    bed_spot spots[SPOTS];
    grass_spot unused[SPOTS];
    bed_read(owner->ground, &survey, spots);
    weigh_spots(grass, &survey, spots, made, made->job ? made->job->spots : unused);
    if (made->growth > 0) {
        fit_box(grass, &survey, key, made);
        made->base.bytes += BLADE_BYTES;
    } else {
        memory_free(made->job);
        made->job = NULL;
    }

    // The survey may miss a peak or a hollow, and blades stand on top.
    float margin_m = key.level > grass->last_level ? (float)survey.spacing_m : 0;
    made->base.low_m -= margin_m;
    made->base.high_m += margin_m;
    return &made->base;
}

static bool install(scene *world, land *owner, region_content *content, ql_error *error)
{
    lawn *grass = (lawn *)owner;
    lawn_content *made = (lawn_content *)content;
    if (!made->job)
        return true;
    if (!gpu_buffer_create(world->assets->device, GPU_MEMORY_DEVICE, BLADE_BYTES, &made->blades))
        return gpu_check(world->assets->device, error);

    made->job->blades = made->blades.address;
    bool is_listed = ARRAY_PUSH(grass->unsown, *made->job) || fail_memory(error);
    memory_free(made->job);
    made->job = NULL;
    return is_listed;
}

static bool show(scene *world, land *owner, land_region *shown, ql_error *error)
{
    const lawn *grass = (const lawn *)owner;
    const lawn_content *made = (const lawn_content *)shown->content;
    if (!made->blades.block)
        return true;

    ((gpu_land_part *)table_edit(&world->lands.part_table, shown->part))->data = made->blades.address;
    const instance_source source = {grass->meshes[MIN(shown->key.level, GRASS_SHAPES - 1)],
                                    .style.material = grass->surface.index, .world_from_mesh = made->box};
    return region_add_instance(world, owner, shown, source, false, error);
}

static void discard(scene *world, region_content *content)
{
    lawn_content *made = (lawn_content *)content;
    memory_free(made->job);
    gpu_buffer_destroy(world->assets->device, &made->blades);
}

// A frame that failed has sown nothing.
static bool begin_frame(scene *world, land *owner, graph *frame)
{
    (void)world;
    lawn *grass = (lawn *)owner;
    if (grass->failures != graph_failures(frame))
        regions_make_stale(owner, &owner->root, NULL);
    grass->failures = graph_failures(frame);
    return graph_is_ready(frame, (gpu_pipeline_desc){.shader = &shader_sow});
}

static void end_frame(scene *world, land *owner, graph *frame, graph_buffer uploads)
{
    const uint32_t most_at_once = 1 << 12;
    (void)world;
    lawn *grass = (lawn *)owner;
    for (uint32_t first = 0; first < grass->unsown.count; first += most_at_once) {
        uint32_t count = MIN(grass->unsown.count - first, most_at_once);
        graph_pass *pass = graph_compute(frame, &shader_sow);
        graph_combine_buffer(pass, uploads);
        GRAPH_DISPATCH(pass, ((uint3){GRASS_GROUPS * GROUP_BLADES, count, 1}), sow_params,
                       .jobs = graph_constants(frame, grass->unsown.items + first, count * sizeof(sow_job)),
                       .grass = grass->surface.record.address);
    }
    ARRAY_FREE(grass->unsown);
}

static void empty(scene *world, land *owner)
{
    lawn *grass = (lawn *)owner;
    for (uint32_t i = 0; i < grass->mesh_count; i++)
        library_release_mesh(world->assets, grass->meshes[i]);
    land_material_free(world->assets, &grass->surface);
    cover_free(&grass->planted.where, world->assets);
    ARRAY_FREE(grass->unsown);
}

const land_kind grass_kind = {
    build, install, NULL, show, discard, begin_frame, end_frame, empty, .builds_per_frame = 48};

static float3 color_or(ql_rgb given, float3 fallback)
{
    float3 color = glms_vec3_clamp((float3){{given.r, given.g, given.b}}, 0, 1);
    return glms_vec3_max(color) > 0 ? color : fallback;
}

// Blades start to thin where they are a pixel wide, and are gone where they are about a pixel high.
static gpu_grass describe(const ql_grass_desc *desc)
{
    const float most_whole_blades = 200000; // Within the distance at which they start to thin.
    float3 green = color_or(desc->color, (float3){{0.085f, 0.16f, 0.025f}});
    float3 yellower = glms_vec3_clamp(glms_vec3_mul(green, (float3){{2, 1.3f, 1.8f}}), 0, 1);
    gpu_grass record = {{green, color_or(desc->dry_color, yellower), .seed = cell_hash(desc->seed, 1, 2)},
                        CLAMP(or_default(desc->height_m, 0.4f), 0.01f, 10),
                        CLAMP(or_default(desc->width_m, 0.008f), 0.0005f, 0.5f),
                        MIN(or_default(desc->clumping, 0.6f), 1),
                        MIN(or_default(desc->lean, 0.4f), 1),
                        MIN(or_default(desc->flexibility, 1), 3),
                        .cell_m = 1 / sqrtf(CLAMP(or_default(desc->blades_per_m2, 400), 0.1f, 10000))};
    record.finest_per_m = record.width_m / (record.cell_m * sqrtf(most_whole_blades / GLM_PIf));
    record.last_octave = CLAMP(ceilf(log2f(record.height_m / record.width_m) - 0.75f), 3, 8);
    return record;
}

static bool set_up(scene *world, lawn *grass, ql_error *error)
{
    for (; grass->mesh_count < GRASS_SHAPES; grass->mesh_count++) {
        grass->meshes[grass->mesh_count] = blade_mesh_add(world->assets, grass->mesh_count, error);
        if (grass->meshes[grass->mesh_count] == NO_INDEX)
            return false;
    }

    asset_material material = material_plain();
    material.base_color = glms_vec4(grass->record.colors.green, 1);
    material.double_sided = true;
    material.specular = 0.5f;
    material.lobes.translucency = 0.5f; // Each blade's surface sets its own.
    material.land_flags =
        INSTANCE_GRASS | INSTANCE_ALWAYS_STIRS | PROGRAM_DEFORMED | MATERIAL_DEFORMED << INSTANCE_MATERIAL_SHIFT;
    return land_material_set(world->assets, &grass->surface, material, &grass->record, sizeof grass->record, error);
}

uint32_t grass_add(scene *world, const ql_grass_desc *desc, uint32_t ground_object, const importer *tools,
                   ql_error *error)
{
    const planting how = {ground_object, tools, &desc->cover, desc->seed, desc->no_shadow};
    lawn *grass = (lawn *)land_add_plants(world, &grass_kind, sizeof *grass, &how, error);
    if (!grass)
        return NO_INDEX;

    land *base = &grass->planted.base;
    grass->desc = *desc;
    grass->desc.cover = grass->planted.where.desc;
    grass->record = describe(desc);
    grass->last_level = (uint32_t)grass->record.last_octave;
    base->finest_m = point_scale((ql_point){1, 0, 1}, GRASS_CELLS * grass->record.cell_m);
    base->finest_per_m = grass->record.finest_per_m;
    base->blend_span = 0.02f;
    regions_plant(base);
    if (set_up(world, grass, error))
        return base->object;

    scene_remove_object(world, base->object);
    return NO_INDEX;
}

// The ground is mostly seen at a slant, through a depth of blades.
ground_turf grass_turf(const lawn *grass)
{
    const gpu_grass *record = &grass->record;
    float leaf_area = 0.6f * record->height_m * record->width_m / (record->cell_m * record->cell_m);
    return (ground_turf){grass->planted.where.rules, record->colors, 1 - expf(-3 * leaf_area), NO_LEAVES,
                         .far_m = record->width_m};
}

float grass_casting_pixel_m(const scene *world)
{
    float widest_m = 0;
    for (land **each = world->lands.items.items; each < world->lands.items.items + world->lands.items.count; each++) {
        const scene_object *object = object_at(world, (*each)->object);
        if ((*each)->kind == &grass_kind && object->shadows.casts && !object->is_unseen && (*each)->instance_count > 0)
            widest_m = MAX(widest_m, ldexpf(((const lawn *)*each)->record.width_m, GRASS_CASTING_LEVELS));
    }
    return widest_m;
}

static double count_blades(const scene *world, const land_region *top)
{
    double count = 0;
    for (uint32_t i = 0; top->is_split && i < 4; i++)
        count += count_blades(world, &top->children[i]);
    if (top->instances.count == 0)
        return count;

    float nearness = ((const gpu_land_part *)table_row(&world->lands.part_table, top->part))->nearness;
    float standing = CLAMP(nearness * nearness * 0.8f, 1, GRASS_GROUPS); // At its middle, a tenth further off.
    return ((const lawn_content *)top->content)->growth * standing * GROUP_BLADES;
}

uint32_t grass_blade_count(const scene *world, const lawn *grass)
{
    return (uint32_t)count_blades(world, &grass->planted.base.root);
}
