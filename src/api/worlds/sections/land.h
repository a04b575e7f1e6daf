// What the sections of terrain and plants share.
#pragma once

#include "api/worlds/section.h"

extern const world_section terrain_section;
extern const record_form cover_form;

// What a land has as an object.
typedef struct land_look {
    uint32_t layers;
    ql_rgb tint;
    bool hidden, no_shadow, ignores_shadows;
} land_look;

// clang-format off
#define BLANK_LAND_LOOK {.layers = 1, .tint = {1, 1, 1}}
#define LAND_LOOK_FIELDS                                                                                   \
    FIELD_OF_TYPE("object_layers", look.layers, &layers_field, "As an object's `layers`. Default: 0."),    \
    FIELD_AS("tint", look.tint, "Multiplies its colours.", FROM_ZERO),                                     \
    FIELD_AS("hidden", look.hidden, "It is neither drawn nor streamed."),                                  \
    FIELD_AS("no_shadow", look.no_shadow, "It casts none."),                                               \
    FIELD_AS("ignores_shadows", look.ignores_shadows, "It receives none.")
// clang-format on

// Returns the object's id, which may be zero.
uint64_t land_take_look(ql_world *world, ql_object object, const land_look *look);

// Notes whatever else has been done to the object, which cannot be saved. `parent` is the one that it should have.
land_look land_describe_look(world_saver *saver, uint32_t index, uint32_t parent);

// With a note, if its mask is from memory.
ql_cover land_describe_cover(world_saver *saver, const cover *source);

// For a terrain.
bool terrain_can_be_saved(ql_world *world, uint32_t index);

bool land_is_of_kind(ql_world *world, uint32_t index, const land_kind *kind);
