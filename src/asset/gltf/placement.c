// Places a node's mesh, with EXT_mesh_gpu_instancing; its light, of KHR_lights_punctual; and its camera.
#include "asset/gltf/scene.h"

#include "asset/gltf/extras.h"
#include "asset/gltf/labels.h"
#include "asset/gltf/primitive.h"

#include <string.h>

enum {
    BYTES_PER_PART = 3 * sizeof(model_part) // A growing array, and the model's copy of it.
};

typedef struct instancing {
    const json_t *attributes; // NULL for a node that is placed once.
    const gltf_accessor *translations, *rotations, *scales;
    uint32_t count;
} instancing;

static const gltf_accessor *find_instance_data(gltf_reader *reader, instancing *instances, const char *key,
                                               uint32_t width)
{
    const gltf_accessor *accessor = gltf_find_accessor(reader, AT(instances->attributes, key), width, width);
    if (accessor && instances->count != GLTF_NONE && accessor->count != instances->count)
        GLTF_MALFORMED(reader, AT(instances->attributes, key), "has %u elements, but another attribute has %u",
                       accessor->count, instances->count);
    if (accessor)
        instances->count = accessor->count;
    return accessor;
}

static instancing read_instancing(gltf_reader *reader, const json_t *node)
{
    const json_t *extension = gltf_extension(reader, node, "EXT_mesh_gpu_instancing");
    instancing instances = {.attributes = gltf_object(reader, extension, "attributes"), .count = GLTF_NONE};
    instances.translations = find_instance_data(reader, &instances, "TRANSLATION", 3);
    instances.rotations = find_instance_data(reader, &instances, "ROTATION", 4);
    instances.scales = find_instance_data(reader, &instances, "SCALE", 3);
    return instances.count == GLTF_NONE ? (instancing){.count = 1} : instances;
}

static affine instance_transform(const instancing *instances, uint32_t index)
{
    float3 translation = {{0, 0, 0}};
    float4 rotation = {{0, 0, 0, 1}};
    float3 scale = {{1, 1, 1}};
    if (instances->translations)
        gltf_read_floats(instances->translations, index, translation.raw);
    if (instances->rotations)
        gltf_read_floats(instances->rotations, index, rotation.raw);
    if (instances->scales)
        gltf_read_floats(instances->scales, index, scale.raw);
    return gltf_compose((ql_point){translation.x, translation.y, translation.z}, rotation, scale);
}

// A zero scale is how glTF hides a thing. With only one axis flattened, it can still be seen.
static bool is_collapsed(const affine *transform)
{
    int flat_axes = 0;
    for (int axis = 0; axis < 3; axis++)
        flat_axes += glms_vec3_norm2(transform->linear.col[axis]) == 0;
    return flat_axes >= 2;
}

bool gltf_count_parts(gltf_reader *reader, const json_t *node)
{
    uint32_t index = gltf_index(reader, node, "mesh", &reader->meshes);
    if (index == GLTF_NONE)
        return false;

    const gltf_mesh *mesh = gltf_use_mesh(reader, index);
    uint64_t part_count = MIN((uint64_t)read_instancing(reader, node).count * mesh->piece_count, UINT32_MAX);
    return part_count > 0 && gltf_spend(reader, AT(node, NULL), part_count * BYTES_PER_PART);
}

void gltf_place_mesh(gltf_reader *reader, uint32_t node_index, const affine *model_from_node)
{
    const json_t *node = gltf_item(&reader->nodes, node_index);
    uint32_t index = gltf_index(reader, node, "mesh", &reader->meshes);
    const gltf_mesh *mesh = &reader->mesh_states[index];
    instancing instances = read_instancing(reader, node);
    uint64_t part_count = (uint64_t)instances.count * mesh->piece_count;
    if (!ARRAY_RESERVE(reader->parts, reader->parts.count + part_count)) {
        gltf_fail_memory(reader);
        return;
    }

    gltf_extras extras = gltf_open_extras(reader, node, gltf_item(&reader->meshes, index));
    shadow_use shadows = {gltf_extra_switch(&extras, "qianli_cast_shadow"),
                          gltf_extra_switch(&extras, "qianli_receive_shadow")};
    bool may_grow = !instances.attributes && (reader->animations.count > 0 || gltf_has(node, "skin"));
    for (uint32_t i = 0; i < instances.count && gltf_ok(reader); i++) {
        affine model_from_mesh = *model_from_node;
        if (instances.attributes) {
            affine node_from_mesh = instance_transform(&instances, i);
            model_from_mesh = affine_multiply(model_from_node, &node_from_mesh);
            gltf_check_transform(reader, instances.attributes, &model_from_mesh);
        }
        for (uint32_t piece = 0; piece < mesh->piece_count && (may_grow || !is_collapsed(&model_from_mesh)); piece++)
            reader->parts.items[reader->parts.count++] = (model_part){
                model_from_mesh, mesh->pieces[piece].primitive, mesh->pieces[piece].material,       node_index,
                shadows,         mesh->pieces[piece].variants,  .is_at_node = !instances.attributes};
    }
}

static void read_light_kind(gltf_reader *reader, const json_t *object, ql_light_desc *light)
{
    const char *type = gltf_text(reader, object, "type", "");
    if (strcmp(type, "directional") == 0) {
        light->kind = QL_LIGHT_SUN;
        return;
    }

    light->range_m = fmaxf(gltf_number(reader, object, "range", 0), 0);
    if (strcmp(type, "spot") == 0) {
        const json_t *spot = gltf_object(reader, object, "spot");
        float outer = glm_deg(gltf_number(reader, spot, "outerConeAngle", GLM_PI_4f));
        float inner = glm_deg(gltf_number(reader, spot, "innerConeAngle", 0));
        light->kind = QL_LIGHT_SPOT;
        light->outer_cone_degrees = CLAMP(outer, 0, 90);
        light->inner_cone_degrees = CLAMP(inner, 0, light->outer_cone_degrees);
    } else if (strcmp(type, "point") != 0) {
        GLTF_MALFORMED(reader, AT(object, "type"), "must be directional, point or spot");
    }
}

static void read_light_extras(gltf_reader *reader, const json_t *node, const json_t *object, ql_light_desc *light)
{
    gltf_extras extras = gltf_open_extras(reader, node, object);
    gltf_check_extras(&extras, object);
    light->no_shadow = !gltf_extra_switch(&extras, "qianli_cast_shadow");
    light->source_radius_m = gltf_extra_size(&extras, "qianli_radius_m", 1e9f);
    light->source_radius_degrees = gltf_extra_size(&extras, "qianli_radius_degrees", 45);
    if (light->kind == QL_LIGHT_SUN && light->source_radius_m != 0)
        gltf_refuse_extras(&extras, "is a directional light, so it takes qianli_radius_degrees, not qianli_radius_m");
    if (light->kind != QL_LIGHT_SUN && light->source_radius_degrees != 0)
        gltf_refuse_extras(&extras, "is a point or spot light, so it takes qianli_radius_m, not qianli_radius_degrees");
}

void gltf_place_light(gltf_reader *reader, uint32_t node_index, const affine *model_from_node)
{
    const json_t *node = gltf_item(&reader->nodes, node_index);
    const json_t *extension = gltf_extension(reader, node, "KHR_lights_punctual");
    const json_t *object = gltf_item(&reader->lights, gltf_index(reader, extension, "light", &reader->lights));
    if (!object)
        return;

    float3 color = {{1, 1, 1}};
    gltf_floats(reader, object, "color", color.raw, 3);
    float3 back = affine_aim(model_from_node).col[2];
    ql_light_desc light = {.position = model_from_node->translation,
                           .direction = {-back.x, -back.y, -back.z},
                           .color = {fmaxf(color.x, 0), fmaxf(color.y, 0), fmaxf(color.z, 0)},
                           .intensity = gltf_number(reader, object, "intensity", 1)};
    read_light_kind(reader, object, &light);
    read_light_extras(reader, node, object, &light);

    bool shut = light.kind == QL_LIGHT_SPOT && light.outer_cone_degrees == 0;
    if (light.intensity > 0 && glms_vec3_max(color) > 0 && !shut &&
        !ARRAY_PUSH(reader->placed_lights, (ql_model_light){gltf_keep_name(reader, object), node_index, light}))
        gltf_fail_memory(reader);
}

static void read_lens(gltf_reader *reader, const json_t *object, ql_camera *camera)
{
    const char *type = gltf_text(reader, object, "type", "");
    bool orthographic = strcmp(type, "orthographic") == 0;
    if (!orthographic && strcmp(type, "perspective") != 0) {
        GLTF_MALFORMED(reader, AT(object, "type"), "must be perspective or orthographic");
        return;
    }

    gltf_require(reader, object, type);
    const json_t *lens = gltf_object(reader, object, type);
    camera->near_m = fmaxf(gltf_number(reader, lens, "znear", 0), 0);
    if (orthographic) {
        camera->ortho_height_m = 2 * fabsf(gltf_number(reader, lens, "ymag", 0));
        if (camera->ortho_height_m == 0 || isinf(camera->ortho_height_m))
            GLTF_MALFORMED(reader, AT(lens, "ymag"), "must be a size other than 0");
    } else {
        camera->fov_degrees = glm_deg(gltf_number(reader, lens, "yfov", 0));
        if (camera->fov_degrees <= 0 || camera->fov_degrees >= 180)
            GLTF_MALFORMED(reader, AT(lens, "yfov"), "must be an angle between 0 and pi radians");
    }
}

void gltf_place_camera(gltf_reader *reader, uint32_t node_index, const affine *model_from_node)
{
    const json_t *node = gltf_item(&reader->nodes, node_index);
    const json_t *object = gltf_item(&reader->cameras, gltf_index(reader, node, "camera", &reader->cameras));
    if (!object)
        return;

    ql_model_camera placed = {
        .camera = {model_from_node->translation, .rotation = quat_from_axes(affine_aim(model_from_node))},
        .node = node_index};
    placed.name = gltf_keep_text(reader, gltf_text(reader, object, "name", ""));
    placed.node_name = gltf_keep_text(reader, gltf_text(reader, node, "name", ""));
    read_lens(reader, object, &placed.camera);
    if (!ARRAY_PUSH(reader->placed_cameras, placed))
        gltf_fail_memory(reader);
}
