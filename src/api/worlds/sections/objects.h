// An entry of a world file's objects, which objects.c loads and objects_save.c saves.
#pragma once

#include "api/worlds/section.h"

typedef struct morph_entry {
    uint32_t target;
    float weight;
} morph_entry;

typedef struct node_entry {
    const char *name;
    ql_transform transform; // A part that is not given is the model's own. The position is then NaN.
    bool hidden;
    const morph_entry *morphs;
    uint32_t morph_count;
} node_entry;

typedef struct object_entry {
    ql_object_desc desc;
    const char *parent_node, *variant;
    ql_rgb tint, emission;
    ql_vec4 parameters[QL_OBJECT_PARAMETERS];
    ql_outline outline; // With no width, there is none.
    float parts_plants_m, stirs_water_m;
    bool sheds_weather, leaves_prints;
    ql_print_desc prints;
    const ql_play_desc *play;
    uint32_t play_count;
    bool keeps_volume;
    MAYBE(ql_fur_desc) fur;
    MAYBE(ql_cloth_desc) cloth;
    const node_entry *nodes;
    uint32_t node_count;
    transform_list at;
} object_entry;

extern const node_entry blank_node;

bool describe_object(world_saver *saver, uint32_t index, void *entry);
void save_objects(world_saver *saver);

extern const record_form prints_form, play_form, fur_form, cloth_form, bounds_form;

static inline bool has_own_section(const scene_object *object)
{
    return object->is_land || object->is_water;
}
