// Cells and portals, from the `extras` of a node or its mesh. docs/interiors.md has the format.
#include "asset/gltf/scene.h"

#include "asset/gltf/accessor.h"

#include <string.h>
#include <strings.h>

enum {
    CORNERS = 8
};

typedef struct marker {
    gltf_reader *reader;
    const json_t *node, *mesh;
    const char *name;
} marker;

// A mesh's bounds, and its distinct vertices until there are too many for a box.
typedef struct outline {
    float3 min, max;
    float3 corners[CORNERS + 1];
    uint32_t corner_count;
} outline;

static bool refuse(const marker *mark, const char *fault)
{
    return GLTF_MALFORMED(mark->reader, AT(mark->node, NULL), "\"%.100s\" %s", mark->name, fault);
}

// People type these by hand, so case and surrounding spaces do not count.
static bool is_word(const char *text, const char *word)
{
    if (!text)
        return false;

    text += strspn(text, " \t");
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && text[length + strspn(text + length, " \t")] == '\0';
}

static const json_t *find_extra(const marker *mark, const char *wanted)
{
    const json_t *owners[] = {mark->node, mark->mesh};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        json_t *extras = json_object_get(owners[i], "extras");
        for (void *at = json_object_iter(extras); at; at = json_object_iter_next(extras, at))
            if (is_word(json_object_iter_key(at), wanted))
                return json_object_iter_value(at);
    }
    return NULL;
}

static void warn_of_unknown_extras(const marker *mark)
{
    json_t *extras = json_object_get(mark->node, "extras");
    for (void *at = json_object_iter(extras); at; at = json_object_iter_next(extras, at)) {
        const char *key = json_object_iter_key(at);
        if (strncasecmp(key, "qianli", strlen("qianli")) == 0 && !is_word(key, "qianli") &&
            !is_word(key, "qianli_open"))
            gltf_warn(
                mark->reader, AT(mark->node, NULL),
                "\"%.100s\" has the extra \"%.100s\", which is ignored; the known ones are qianli and qianli_open",
                mark->name, key);
    }
}

// A custom property is a number until its type is changed, so 1 and 0 are taken too, and text.
static bool read_open(const marker *mark, const json_t *value)
{
    const char *text = json_string_value(value);
    double number = json_is_number(value) ? json_number_value(value) : -1;
    if (json_is_false(value) || number == 0 || is_word(text, "false") || is_word(text, "0"))
        return false;
    return !value || json_is_true(value) || number == 1 || is_word(text, "true") || is_word(text, "1") ||
           refuse(mark, "has a qianli_open that is not true or false");
}

static void add_vertex(outline *shape, float3 vertex)
{
    shape->min = glms_vec3_minv(shape->min, vertex);
    shape->max = glms_vec3_maxv(shape->max, vertex);
    for (uint32_t i = 0; i < shape->corner_count; i++)
        if (glms_vec3_distance(shape->corners[i], vertex) <= 1e-6f * glms_vec3_norm(vertex))
            return;
    if (shape->corner_count <= CORNERS)
        shape->corners[shape->corner_count++] = vertex;
}

static void add_primitive(const marker *mark, const json_t *primitive, outline *shape)
{
    gltf_reader *reader = mark->reader;
    const json_t *attributes = gltf_object(reader, primitive, "attributes");
    const gltf_accessor *positions = gltf_find_accessor(reader, AT(attributes, "POSITION"), 3, 3);
    const gltf_accessor *indices = gltf_find_index_accessor(reader, AT(primitive, "indices"));
    if (!positions)
        return;

    uint32_t count = (indices ? indices : positions)->count;
    gltf_spend(reader, AT(mark->node, NULL), count * sizeof(float3)); // For the time that this loop takes.
    for (uint32_t i = 0; i < count && gltf_ok(reader); i++) {
        uint32_t index = indices ? gltf_read_index(indices, i) : i;
        float3 vertex = {{NAN, NAN, NAN}};
        if (index < positions->count)
            gltf_read_floats(positions, index, vertex.raw);
        if (isfinite(vertex.x + vertex.y + vertex.z))
            add_vertex(shape, vertex);
        else
            refuse(mark, "has a mesh with an index out of range, or a position that is not finite");
    }
}

static bool has_every_corner(const outline *shape, const affine *box)
{
    float tolerance = 1e-3f * glms_vec3_distance(shape->min, shape->max);
    ql_bounds cube = {{-1, -1, -1}, {1, 1, 1}};
    uint32_t found = 0;
    for (uint32_t corner = 0; corner < CORNERS; corner++) {
        float3 place = point_offset(affine_apply(box, bounds_corner(&cube, corner)), (ql_point){0});
        for (uint32_t i = 0; i < CORNERS; i++)
            found |= (uint32_t)(glms_vec3_distance(place, shape->corners[i]) <= tolerance) << i;
    }
    return found == (1U << CORNERS) - 1;
}

// Tries each three corners as the first one's neighbours. The mesh's own axes would not do once a rotation is applied.
static bool fit_box(const outline *shape, affine *box)
{
    const float3 *corners = shape->corners;
    for (uint32_t choice = 0; shape->corner_count == CORNERS && choice < CORNERS * CORNERS * CORNERS; choice++) {
        const uint32_t picked[3] = {choice % CORNERS, choice / CORNERS % CORNERS, choice / CORNERS / CORNERS};
        if (picked[0] == 0 || picked[0] >= picked[1] || picked[1] >= picked[2])
            continue;

        box->translation = (ql_point){corners[0].x, corners[0].y, corners[0].z};
        for (int axis = 0; axis < 3; axis++) {
            box->linear.col[axis] = glms_vec3_scale(glms_vec3_sub(corners[picked[axis]], corners[0]), 0.5f);
            box->translation = point_add_scaled(box->translation, box->linear.col[axis], 1);
        }
        if (has_every_corner(shape, box))
            return true;
    }
    return false;
}

// A portal may be larger than its opening, so any mesh's bounds will do. A cell must be no larger than its room.
static affine read_shape(const marker *mark, bool is_portal)
{
    affine node_from_cube = affine_identity();
    if (!mark->mesh)
        return node_from_cube;

    outline shape = {.min = {{INFINITY, INFINITY, INFINITY}}, .max = {{-INFINITY, -INFINITY, -INFINITY}}};
    gltf_list primitives = gltf_read_list(mark->reader, mark->mesh, "primitives");
    for (uint32_t i = 0; i < primitives.count; i++)
        add_primitive(mark, gltf_item(&primitives, i), &shape);
    if (shape.corner_count < 3)
        refuse(mark, "has a mesh with no area");
    if (!gltf_ok(mark->reader) || fit_box(&shape, &node_from_cube))
        return node_from_cube;
    if (!is_portal)
        refuse(mark, "is a cell, so its mesh must be a box of 8 corners; overlap several for another shape");

    float3 centre = glms_vec3_center(shape.min, shape.max);
    float3 half = glms_vec3_sub(shape.max, centre);
    return gltf_compose((ql_point){centre.x, centre.y, centre.z}, (float4){{0, 0, 0, 1}}, half);
}

static void make_z_thinnest(mat3s *axes)
{
    for (int axis = 0; axis < 2; axis++) {
        float3 other = axes->col[axis];
        if (glms_vec3_norm2(other) < glms_vec3_norm2(axes->col[2])) {
            axes->col[axis] = axes->col[2];
            axes->col[2] = other;
        }
    }
}

static bool read_zone(const marker *mark, const json_t *kind, const affine *model_from_node, zone_source *zone)
{
    const char *word = json_string_value(kind);
    const json_t *open = find_extra(mark, "qianli_open");
    zone->is_portal = is_word(word, "portal");
    if (!zone->is_portal && open)
        return refuse(mark, "has the extra qianli_open, but its qianli is not \"portal\"");
    if (!zone->is_portal && !is_word(word, "cell"))
        return refuse(mark, "has the extra qianli, which must be the text \"cell\" or \"portal\"");
    if (gltf_extension(mark->reader, mark->node, "EXT_mesh_gpu_instancing"))
        return refuse(mark, "is a cell or portal, so it cannot use EXT_mesh_gpu_instancing");

    zone->is_open = zone->is_portal && read_open(mark, open);
    affine node_from_cube = read_shape(mark, zone->is_portal);
    zone->parent_from_cube = affine_multiply(model_from_node, &node_from_cube);
    mat3s *axes = &zone->parent_from_cube.linear;
    make_z_thinnest(axes);
    if (zone->is_portal && glms_vec3_norm2(glms_vec3_cross(axes->col[0], axes->col[1])) == 0)
        return refuse(mark, "is a portal with no area");
    if (!zone->is_portal && glms_mat3_det(*axes) == 0)
        return refuse(mark, "is a cell with no volume");
    return gltf_check_transform(mark->reader, mark->node, &zone->parent_from_cube) && gltf_ok(mark->reader);
}

bool gltf_place_zone(gltf_reader *reader, const json_t *node, const affine *model_from_node)
{
    const json_t *name = json_object_get(node, "name");
    marker mark = {reader, node, gltf_item(&reader->meshes, gltf_index(reader, node, "mesh", &reader->meshes)),
                   json_is_string(name) ? json_string_value(name) : ""};
    warn_of_unknown_extras(&mark);
    const json_t *kind = find_extra(&mark, "qianli");
    if (!kind && !find_extra(&mark, "qianli_open"))
        return false;

    zone_source zone = {.name = gltf_keep_text(reader, mark.name)};
    if (read_zone(&mark, kind, model_from_node, &zone) && !ARRAY_PUSH(reader->placed_zones, zone))
        gltf_fail_memory(reader);
    return true;
}

void gltf_describe_zones(gltf_reader *reader)
{
    asset_model *model = reader->model;
    uint32_t count = reader->placed_zones.count;
    model->zones = gltf_allocate(reader, &model->memory, count, sizeof *model->zones);
    ql_model_portal *portals = gltf_allocate(reader, &model->memory, count, sizeof *portals);
    model->info.portals = portals;
    for (uint32_t i = 0; model->zones && portals && i < count; i++) {
        const zone_source *zone = &reader->placed_zones.items[i];
        model->zones[i] = *zone;
        if (zone->is_portal)
            portals[model->info.portal_count++] = (ql_model_portal){zone->name, !zone->is_open};
        else
            model->info.cell_count++;
    }
}
