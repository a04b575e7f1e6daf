#include "showcase/kit/puppet.h"

#include <jansson.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CLIP_KEYS = 97,
    GLTF_BYTE = 5121,
    GLTF_INDEX = 5125,
    GLTF_FLOAT = 5126,
};

static const char one_texel[] =
    "data:image/"
    "png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR42mNoaPgPAAODAgA+WCglAAAAAElFTkSuQmCC";

typedef struct glb_draft {
    demo_stage *stage;
    uint8_t *bytes; // Of its buffer.
    size_t size;
    json_t *views, *accessors;
} glb_draft;

// Where a run of items lies in the buffer.
typedef struct glb_view {
    int index, count;
} glb_view;

static int append(json_t *array, json_t *item)
{
    json_array_append_new(array, item);
    return (int)json_array_size(array) - 1;
}

static json_t *triple(vec3s value)
{
    return json_pack("[fff]", (double)value.x, (double)value.y, (double)value.z);
}

static void add_bytes(glb_draft *draft, const void *bytes, size_t size)
{
    uint8_t *grown = stage_resize(draft->stage, draft->bytes, draft->size + size);
    if (grown) {
        memcpy(grown + draft->size, bytes, size);
        draft->bytes = grown;
        draft->size += size;
    }
}

static glb_view add_view(glb_draft *draft, const void *items, int count, size_t item_bytes)
{
    size_t size = (size_t)count * item_bytes;
    json_t *view = json_pack("{si si si}", "buffer", 0, "byteOffset", (int)draft->size, "byteLength", (int)size);
    add_bytes(draft, items, size);
    return (glb_view){append(draft->views, view), count};
}

static int add_accessor(glb_draft *draft, glb_view view, size_t offset, int component, const char *type)
{
    return append(draft->accessors, json_pack("{si si si si ss}", "bufferView", view.index, "byteOffset", (int)offset,
                                              "count", view.count, "componentType", component, "type", type));
}

static void set_member(json_t *array, int index, const char *key, json_t *value)
{
    json_object_set_new(json_array_get(array, (size_t)index), key, value);
}

static json_t *add_primitive(glb_draft *draft, sketch_layer *layer, int material)
{
    static const struct {
        const char *name, *type;
        size_t offset;
        int component;
    } attributes[] = {
        {"POSITION", "VEC3", offsetof(sketch_vertex, position), GLTF_FLOAT},
        {"NORMAL", "VEC3", offsetof(sketch_vertex, normal), GLTF_FLOAT},
        {"COLOR_0", "VEC3", offsetof(sketch_vertex, color), GLTF_FLOAT},
        {"TEXCOORD_0", "VEC2", offsetof(sketch_vertex, uv), GLTF_FLOAT},
        {"JOINTS_0", "VEC4", offsetof(sketch_vertex, binding.joints), GLTF_BYTE},
        {"WEIGHTS_0", "VEC4", offsetof(sketch_vertex, binding.weights), GLTF_BYTE},
    };

    vec3s least = grey(INFINITY);
    vec3s most = grey(-INFINITY);
    for (sketch_vertex *vertex = layer->vertices; vertex < layer->vertices + layer->vertex_count; vertex++) {
        vertex->normal = sketch_normal(vertex);
        least = glms_vec3_minv(least, vertex->position);
        most = glms_vec3_maxv(most, vertex->position);
    }

    glb_view view = add_view(draft, layer->vertices, (int)layer->vertex_count, sizeof(sketch_vertex));
    set_member(draft->views, view.index, "byteStride", json_integer(sizeof(sketch_vertex)));
    int first = (int)json_array_size(draft->accessors);
    json_t *named = json_object();
    for (int i = 0; i < LENGTH_OF(attributes); i++) {
        int accessor = add_accessor(draft, view, attributes[i].offset, attributes[i].component, attributes[i].type);
        json_object_set_new(named, attributes[i].name, json_integer(accessor));
    }
    set_member(draft->accessors, first, "min", triple(least));
    set_member(draft->accessors, first, "max", triple(most));
    set_member(draft->accessors, first + LENGTH_OF(attributes) - 1, "normalized", json_true());

    glb_view indices = add_view(draft, layer->indices, (int)layer->index_count, sizeof(uint32_t));
    return json_pack("{so si si}", "attributes", named, "indices",
                     add_accessor(draft, indices, 0, GLTF_INDEX, "SCALAR"), "material", material);
}

// The importer keeps UVs and makes tangents only for a material that has maps, so a texel stands in for the real ones.
static json_t *stand_in_material(const ql_material_desc *look)
{
    json_t *material = json_pack("{s{s{si}} sb}", "pbrMetallicRoughness", "baseColorTexture", "index", 0, "doubleSided",
                                 look->double_sided);
    if (look->normal_texture.id || look->hair.strength > 0)
        json_object_set_new(material, "normalTexture", json_pack("{si}", "index", 0));
    return material;
}

static vec3s from_parent(const puppet_rig *rig, int joint)
{
    const puppet_joint *own = &rig->joints[joint];
    return joint ? minus(own->position, rig->joints[own->parent].position) : own->position;
}

// The joints, and then the mesh's own.
static json_t *make_nodes(const puppet_rig *rig)
{
    json_t *nodes = json_array();
    for (int joint = 0; joint < rig->joint_count; joint++) {
        append(nodes,
               json_pack("{ss so}", "name", rig->joints[joint].name, "translation", triple(from_parent(rig, joint))));
        json_t *children = json_array();
        for (int child = 1; child < rig->joint_count; child++)
            if (rig->joints[child].parent == joint)
                append(children, json_integer(child));
        if (json_array_size(children) > 0)
            set_member(nodes, joint, "children", json_incref(children));
        json_decref(children);
    }
    append(nodes, json_pack("{si si}", "mesh", 0, "skin", 0));
    return nodes;
}

static json_t *add_skin(glb_draft *draft, const puppet_rig *rig)
{
    mat4s joints_from_model[MOST_PUPPET_JOINTS];
    json_t *joints = json_array();
    for (int joint = 0; joint < rig->joint_count; joint++) {
        joints_from_model[joint] = glms_translate_make(times(rig->joints[joint].position, -1));
        append(joints, json_integer(joint));
    }
    glb_view view = add_view(draft, joints_from_model, rig->joint_count, sizeof(mat4s));
    return json_pack("{so si}", "joints", joints, "inverseBindMatrices",
                     add_accessor(draft, view, 0, GLTF_FLOAT, "MAT4"));
}

// `accessors` are of its times and its values.
static void add_channel(json_t *clip, int joint, const char *path, const int accessors[2])
{
    int sampler =
        append(json_object_get(clip, "samplers"), json_pack("{si si}", "input", accessors[0], "output", accessors[1]));
    append(json_object_get(clip, "channels"),
           json_pack("{si s{si ss}}", "sampler", sampler, "target", "node", joint, "path", path));
}

static json_t *add_clip(glb_draft *draft, const puppet_rig *rig, const puppet_clip *clip)
{
    float times_s[CLIP_KEYS];
    joint_pose poses[CLIP_KEYS][MOST_PUPPET_JOINTS] = {0};
    for (int key = 0; key < CLIP_KEYS; key++) {
        times_s[key] = clip->duration_s * share_of(key, CLIP_KEYS - 1);
        clip->pose(clip->subject, fraction(share_of(key, CLIP_KEYS - 1)), poses[key]);
    }
    int input = add_accessor(draft, add_view(draft, times_s, CLIP_KEYS, sizeof(float)), 0, GLTF_FLOAT, "SCALAR");
    set_member(draft->accessors, input, "min", json_pack("[f]", 0.0));
    set_member(draft->accessors, input, "max", json_pack("[f]", (double)clip->duration_s));

    json_t *made = json_pack("{ss s[] s[]}", "name", clip->name, "samplers", "channels");
    for (int joint = 0; joint < rig->joint_count; joint++) {
        versors turns[CLIP_KEYS];
        vec3s places[CLIP_KEYS];
        vec3s scales[CLIP_KEYS];
        for (int key = 0; key < CLIP_KEYS; key++) {
            turns[key] = turn_of(poses[key][joint].degrees);
            places[key] = plus(from_parent(rig, joint), poses[key][joint].shift);
            scales[key] = grey(1 + poses[key][joint].swell);
        }

        const char *const paths[] = {"rotation", "translation", "scale"};
        const void *const values[] = {turns, places, scales};
        for (int i = 0; i < LENGTH_OF(paths); i++) {
            glb_view view = add_view(draft, values[i], CLIP_KEYS, i ? sizeof(vec3s) : sizeof(versors));
            add_channel(made, joint, paths[i],
                        (int[]){input, add_accessor(draft, view, 0, GLTF_FLOAT, i ? "VEC3" : "VEC4")});
        }
    }
    return made;
}

static ql_model load_glb(const glb_draft *draft, const json_t *document)
{
    demo_stage *stage = draft->stage;
    size_t text_size = (json_dumpb(document, NULL, 0, JSON_COMPACT) + 3) / 4 * 4;
    uint32_t head[] = {0x46546c67, 2, 0, (uint32_t)text_size, 0x4e4f534a}; // "glTF" and "JSON".
    const uint32_t buffer_head[] = {(uint32_t)draft->size, 0x4e4942};      // "BIN".
    size_t size = sizeof head + text_size + sizeof buffer_head + draft->size;
    head[2] = (uint32_t)size;
    char *file = draft->bytes ? stage_resize(stage, NULL, size) : NULL;
    if (!file)
        return (ql_model){0};

    memcpy(file, head, sizeof head);
    memset(file + sizeof head, ' ', text_size);
    json_dumpb(document, file + sizeof head, text_size, JSON_COMPACT);
    memcpy(file + sizeof head + text_size, buffer_head, sizeof buffer_head);
    memcpy(file + size - draft->size, draft->bytes, draft->size);
    ql_model model = ql_model_create(stage->renderer, file, size, &stage->error);
    free(file);
    return model;
}

ql_model puppet_finish(model_sketch *sketch, const puppet_rig *rig)
{
    demo_stage *stage = sketch->stage;
    glb_draft draft = {stage, .views = json_array(), json_array()};
    json_t *primitives = json_array();
    json_t *materials = json_array();
    ql_material_desc looks[MOST_SKETCH_SURFACES];
    uint32_t count = 0;
    for (; count < MOST_SKETCH_SURFACES && sketch->layers[count].index_count > 0; count++) {
        looks[count] = ql_material_describe(stage->renderer, sketch->layers[count].look.material);
        append(primitives,
               add_primitive(&draft, &sketch->layers[count], append(materials, stand_in_material(&looks[count]))));
        stage->contents.mesh_count++;
        stage->contents.triangle_count += sketch->layers[count].index_count / 3;
    }

    json_t *clips = json_array();
    for (int i = 0; i < rig->clip_count; i++)
        append(clips, add_clip(&draft, rig, &rig->clips[i]));
    json_t *skin = add_skin(&draft, rig);
    json_t *document =
        json_pack("{s{ss} s[{s[ii]}] so s[{so}] so s[o] so so so s[{si}]}", "asset", "version", "2.0", "scenes",
                  "nodes", 0, rig->joint_count, "nodes", make_nodes(rig), "meshes", "primitives", primitives,
                  "materials", materials, "skins", skin, "animations", clips, "accessors", draft.accessors,
                  "bufferViews", draft.views, "buffers", "byteLength", (int)draft.size);
    json_object_set_new(document, "images", json_pack("[{ss}]", "uri", one_texel));
    json_object_set_new(document, "textures", json_pack("[{si}]", "source", 0));
    ql_model model = load_glb(&draft, document);
    json_decref(document);
    free(draft.bytes);

    for (uint32_t i = 0; i < count && stage->error.status == QL_OK; i++)
        ql_material_update(stage->renderer, ql_model_material(stage->renderer, model, i), &looks[i], &stage->error);
    sketch_free(sketch);
    return model;
}

ql_object puppet_place(demo_stage *stage, ql_model model, placement where, float start_s)
{
    if (stage->error.status != QL_OK)
        return (ql_object){0};

    ql_object object = ql_object_create(
        stage->world, &(ql_object_desc){model, .transform = placement_transform(where), .layers = MOVING_LAYER});
    ql_object_play(stage->world, object, &(ql_play_desc){.start_s = start_s});
    const ql_model_info *info = ql_model_describe(stage->renderer, model);
    stage->contents.instance_count += info->instance_count;
    stage->contents.placed_triangle_count += info->placed_triangle_count;
    return object;
}
