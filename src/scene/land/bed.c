#include "scene/land/bed.h"

#include "base/points.h"

static bed *bed_create(ql_error *error)
{
    bed *ground = memory_zeroed(1, sizeof *ground);
    if (ground)
        ground->references = 1;
    else
        fail_memory(error);
    return ground;
}

bed *bed_of_terrain(const ql_terrain_desc *desc, const importer *tools, ql_error *error)
{
    landform *form = landform_create(desc, tools, error);
    bed *ground = form ? bed_create(error) : NULL;
    if (!ground) {
        landform_destroy(form);
        return NULL;
    }
    ground->form = form;
    ground->origin = form->origin;
    ground->size_m = form->size_m;
    return ground;
}

bed *bed_of_object(struct scene *world, uint32_t object, ql_error *error)
{
    bed *ground = bed_create(error);
    if (!ground || !mesh_bed_create(world, object, &ground->mesh, error)) {
        bed_release(ground, NULL);
        return NULL;
    }
    ground->origin = ground->mesh.bounds.min;
    ground->size_m = point_minus(ground->mesh.bounds.max, ground->origin);
    ground->range_m = (float)ground->size_m.y;
    return ground;
}

void bed_release(bed *ground, library *assets)
{
    if (!ground || --ground->references > 0)
        return;

    bed_layers_free(&ground->layers, assets);
    landform_destroy(ground->form);
    mesh_bed_free(&ground->mesh);
    memory_free(ground);
}

static bool add_layer(const ql_terrain_layer *desc, cover_site site, bed_layers *made, ql_error *error)
{
    library *assets = site.assets;
    if (!isfinite(desc->size_m + desc->variation + desc->tint.r + desc->tint.g + desc->tint.b) ||
        desc->cover.mask.vertex_colors)
        return fail(error, QL_ERROR_ARGUMENT,
                    "a number is NaN or infinite, or its mask is `vertex_colors`, which terrain lacks");
    uint32_t material =
        desc->material.id ? pool_find(&assets->materials, desc->material.id) : library_plain_material(assets, error);
    if (material == NO_INDEX)
        return desc->material.id && fail(error, QL_ERROR_ARGUMENT, "its material is a stale id");

    site.seed = site.sibling_count = made->count++;
    site.siblings = made->covers;
    pool_retain(&assets->materials, material);
    made->materials[site.seed] = material;
    bool done = cover_create(&desc->cover, &site, &made->covers[site.seed], error);
    made->descs[site.seed] = *desc;
    made->descs[site.seed].cover = made->covers[site.seed].desc;
    return done;
}

bool bed_layers_create(const bed *ground, const ql_terrain_layer *descs, uint32_t count, cover_site site,
                       bed_layers *made, ql_error *error)
{
    made->count = 0;
    if (count > MOST_LAYERS || (count > 0 && !descs))
        return fail(error, QL_ERROR_ARGUMENT, "`layers` is NULL, or there are more than %u", MOST_LAYERS);

    site.origin_y_m = ground->origin.y;
    site.range_m = ground->range_m;
    const ql_terrain_layer plain = {.variation = QL_NONE};
    for (uint32_t i = 0; i < MAX(count, 1); i++)
        if (!add_layer(count > 0 ? &descs[i] : &plain, site, made, error))
            return fail_within(error, "layer %u", i);
    return true;
}

void bed_layers_free(bed_layers *layers, library *assets)
{
    for (; layers->count > 0; layers->count--) {
        cover_free(&layers->covers[layers->count - 1], assets);
        library_release_material(assets, layers->materials[layers->count - 1]);
    }
}

// Which cell of a level a place lies in. The terrain's far edge belongs to its last.
static int64_t cell_along(double place_m, double cell_m, uint32_t cells, uint32_t level)
{
    return (int64_t)CLAMP(place_m / cell_m, 0, cells - 0.5) >> level;
}

// On the triangles that a patch of the block's level has.
static bed_spot spot_in_block(landform *form, const lattice_block *block, const block_heights *read, double x, double z)
{
    const double rounding_m = 1e-6;
    bed_spot spot = {.height_m = NAN, .color = {{1, 1, 1, 1}}};
    if (MIN(x, z) < -rounding_m || x > form->size_m.x + rounding_m || z > form->size_m.z + rounding_m ||
        (read->has_holes && landform_is_holed(form, x, z)))
        return spot;

    uint2 cell = {(uint32_t)(cell_along(x, form->cell_m.x, form->cells.x, block->level) - block->first_x),
                  (uint32_t)(cell_along(z, form->cell_m.z, form->cells.y, block->level) - block->first_z)};
    float u = (float)((x - read->xs[cell.x]) / (read->xs[cell.x + 1] - read->xs[cell.x]));
    float v = (float)((z - read->zs[cell.y]) / (read->zs[cell.y + 1] - read->zs[cell.y]));
    const float weights[4] = {1 - MAX(u, v), MAX(u - v, 0), MAX(v - u, 0), MIN(u, v)};
    spot.height_m = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint2 corner = {cell.x + i % 2, cell.y + i / 2};
        spot.height_m += weights[i] * read->heights[corner.y * block->size.x + corner.x];
        spot.bare += weights[i] * read->bare[corner.y * block->size.x + corner.x];
        if (weights[i] > 0)
            spot.normal = glms_vec3_muladds(block_normal(block, read, corner, 1), weights[i], spot.normal);
    }
    spot.normal = glms_vec3_normalize(spot.normal);
    return spot;
}

static lattice_block block_for(const landform *form, const bed_survey *survey)
{
    uint32_t level = 0;
    while (ldexp(MIN(form->cell_m.x, form->cell_m.z), (int)level + 1) <= survey->spacing_m)
        level++;

    double span_m = survey->spacing_m * (survey->side - 1);
    int64_t first_x = cell_along(survey->x, form->cell_m.x, form->cells.x, level);
    int64_t first_z = cell_along(survey->z, form->cell_m.z, form->cells.y, level);
    return (lattice_block){
        level,
        first_x - 1,
        first_z - 1,
        {(uint32_t)(cell_along(survey->x + span_m, form->cell_m.x, form->cells.x, level) - first_x + 4),
         (uint32_t)(cell_along(survey->z + span_m, form->cell_m.z, form->cells.y, level) - first_z + 4)}};
}

void bed_read(const bed *ground, const bed_survey *survey, bed_spot *spots)
{
    lattice_block block = {0};
    block_heights read;
    if (ground->form) {
        block = block_for(ground->form, survey);
        landform_read(ground->form, &block, &read);
    }
    for (uint32_t row = 0; row < survey->side; row++) {
        for (uint32_t column = 0; column < survey->side; column++) {
            double x = survey->x + survey->spacing_m * column;
            double z = survey->z + survey->spacing_m * row;
            *spots++ =
                ground->form ? spot_in_block(ground->form, &block, &read, x, z) : mesh_bed_spot(&ground->mesh, x, z);
        }
    }
}

bed_spot bed_spot_at(const bed *ground, double x, double z)
{
    bed_spot spot;
    bed_read(ground, &(bed_survey){x, z, 0, 1}, &spot);
    return spot;
}

bed_place bed_locate(const bed *ground, double x, double z, const bed_spot *spot, float blur_m)
{
    bed_place at = {
        {(float)x, spot->height_m, (float)z, glm_deg(acosf(MIN(spot->normal.y, 1))), spot->bare, .blur_m = blur_m},
        {{(float)(x / ground->size_m.x), (float)(z / ground->size_m.z)}},
        spot->color};
    at.place.ragged = ragged_at(at.place);
    return at;
}

void bed_weigh_layers(const bed *ground, const bed_place *at, float weights[MOST_LAYERS])
{
    float left = 1;
    for (uint32_t i = ground->layers.count; i-- > 1;) {
        const cover *layer = &ground->layers.covers[i];
        weights[i] = left > 0 ? layer_takes(layer->rules, cover_weight(layer, at->place, at->uv, at->color), left) : 0;
        left -= weights[i];
    }
    weights[0] = left;
}

float bed_growth(const bed *ground, const cover *plants, const bed_place *at)
{
    float growth =
        cover_weight(plants, at->place, at->uv, at->color) * (plants->rules.is_bare ? 1 : 1 - at->place.bare);
    if (growth <= 0 || plants->rules.layers == 0 || !ground->form)
        return growth;

    float weights[MOST_LAYERS];
    float on_layers = 0;
    bed_weigh_layers(ground, at, weights);
    for (uint32_t i = 0; i < ground->layers.count; i++)
        on_layers += plants->rules.layers >> i & 1U ? weights[i] : 0;
    return growth * growth_on_layers(on_layers);
}
