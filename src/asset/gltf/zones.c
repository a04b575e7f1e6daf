// Cells and portals, from the `extras` of a node or its mesh. docs/interiors.md has the format.
#include "asset/gltf/scene.h"

#include "asset/gltf/accessor.h"
#include "asset/gltf/draco.h"
#include "asset/gltf/extras.h"

enum {
    CORNERS = 8
};

// A mesh's bounds, and its distinct vertices until there are too many for a box.
typedef struct outline {
    float3 min, max;
    float3 corners[CORNERS + 1];
    uint32_t corner_count;
} outline;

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

static void add_corners(const gltf_extras *mark, const gltf_accessor *positions, const gltf_accessor *indices,
                        outline *shape)
{
    gltf_reader *reader = mark->reader;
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
            gltf_refuse_extras(mark, "has a mesh with an index out of range, or a position that is not finite");
    }
}

static void add_primitive(const gltf_extras *mark, const json_t *object, outline *shape)
{
    gltf_reader *reader = mark->reader;
    gltf_primitive primitive = {.object = object};
    const gltf_accessor **streams = primitive.streams;
    streams[STREAM_POSITIONS] =
        gltf_find_accessor(reader, AT(gltf_object(reader, object, "attributes"), "POSITION"), 3, 3);
    if (!streams[STREAM_POSITIONS])
        return;

    if (!gltf_open_draco(reader, &primitive))
        streams[STREAM_INDICES] = gltf_find_index_accessor(reader, AT(object, "indices"));
    gltf_bind_draco(reader, &primitive);
    if (gltf_ok(reader) && gltf_decode_draco(&primitive))
        add_corners(mark, streams[STREAM_POSITIONS], streams[STREAM_INDICES], shape);
    else
        gltf_fail(reader, primitive.fault.status, AT(object, NULL), "%s", primitive.fault.message);
    gltf_free_draco(&primitive);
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
static affine read_shape(const gltf_extras *mark, bool is_portal)
{
    affine node_from_cube = affine_identity();
    if (!mark->held)
        return node_from_cube;

    outline shape = {.min = {{INFINITY, INFINITY, INFINITY}}, .max = {{-INFINITY, -INFINITY, -INFINITY}}};
    gltf_list primitives = gltf_read_list(mark->reader, mark->held, "primitives");
    for (uint32_t i = 0; i < primitives.count; i++)
        add_primitive(mark, gltf_item(&primitives, i), &shape);
    if (shape.corner_count < 3)
        gltf_refuse_extras(mark, "has a mesh with no area");
    if (!gltf_ok(mark->reader) || fit_box(&shape, &node_from_cube))
        return node_from_cube;
    if (!is_portal)
        gltf_refuse_extras(mark,
                           "is a cell, so its mesh must be a box of 8 corners; overlap several for another shape");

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

static bool read_zone(const gltf_extras *mark, const json_t *kind, const affine *model_from_node, zone_source *zone)
{
    const char *word = json_string_value(kind);
    const json_t *open = gltf_find_extra(mark, "qianli_open");
    zone->is_portal = gltf_is_word(word, "portal");
    if (!zone->is_portal && open)
        return gltf_refuse_extras(mark, "has the extra qianli_open, but its qianli is not \"portal\"");
    if (!zone->is_portal && !gltf_is_word(word, "cell"))
        return gltf_refuse_extras(mark, "has the extra qianli, which must be the text \"cell\" or \"portal\"");
    if (gltf_extension(mark->reader, mark->node, "EXT_mesh_gpu_instancing"))
        return gltf_refuse_extras(mark, "is a cell or portal, so it cannot use EXT_mesh_gpu_instancing");

    zone->is_open = zone->is_portal && gltf_extra_switch(mark, "qianli_open");
    affine node_from_cube = read_shape(mark, zone->is_portal);
    zone->parent_from_cube = affine_multiply(model_from_node, &node_from_cube);
    mat3s *axes = &zone->parent_from_cube.linear;
    make_z_thinnest(axes);
    if (zone->is_portal && glms_vec3_norm2(glms_vec3_cross(axes->col[0], axes->col[1])) == 0)
        return gltf_refuse_extras(mark, "is a portal with no area");
    if (!zone->is_portal && glms_mat3_det(*axes) == 0)
        return gltf_refuse_extras(mark, "is a cell with no volume");
    return gltf_check_transform(mark->reader, mark->node, &zone->parent_from_cube) && gltf_ok(mark->reader);
}

bool gltf_place_zone(gltf_reader *reader, uint32_t node_index, const affine *model_from_node)
{
    const json_t *node = gltf_item(&reader->nodes, node_index);
    gltf_extras mark =
        gltf_open_extras(reader, node, gltf_item(&reader->meshes, gltf_index(reader, node, "mesh", &reader->meshes)));
    gltf_check_extras(&mark, node);
    gltf_check_extras(&mark, mark.held);
    const json_t *kind = gltf_find_extra(&mark, "qianli");
    if (!kind && !gltf_find_extra(&mark, "qianli_open"))
        return false;

    zone_source zone = {.name = gltf_keep_text(reader, mark.name), .node = node_index};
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
