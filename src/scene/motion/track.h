// A clip as one layer of an object plays it.
#pragma once

#include "asset/nodes.h"
#include "base/pool.h"

#include <qianli/animation.h>

typedef struct clip_track {
    ql_play_desc desc; // As it was given, but that its text and marks lie in `copies`.
    char *copies;
    uint32_t source;                  // A model that it holds a reference to; or NO_INDEX, for the object's own.
    bool is_stop;                     // It plays nothing.
    double start_s;                   // When its fade began, by the world's clock.
    double anchor_s, anchored_clip_s; // A time by that clock, and the clip's then, before it is wrapped round.
    double heard_clip_s;              // Up to which events and root motion have been given.

    // Worked out from the two models, and again when either is reloaded.
    const void *bound_to[2];
    const asset_clip *clip; // NULL if there is none by its name.
    float duration_s;
    uint32_t *nodes;       // For each channel, the object's; or NO_INDEX.
    uint32_t root_channel; // Or NO_INDEX.
} clip_track;

// A pose of all of a model's nodes and morph targets.
typedef struct model_pose {
    node_pose *nodes;
    float *weights;
} model_pose;

// NO_INDEX if there is none. `name` may be NULL.
uint32_t model_find_clip(const asset_model *model, const char *name);

// False when memory runs out.
bool track_create(const ql_play_desc *desc, uint32_t source, double time_s, clip_track *made);
bool track_bind(clip_track *track, const asset_model *source, const asset_model *target);
void track_free(clip_track *track);

void track_retime(clip_track *track, const ql_play_desc *desc, double time_s);

// Before it is wrapped round, and after.
double track_clock_s(const clip_track *track, double time_s);
float track_wrapped_s(const clip_track *track, double clock_s);

// The `start_s` with which a new track would have its pose.
float track_start_for(const clip_track *track, double time_s);

// From 0 to 1.
float track_fade(const clip_track *track, double time_s);

// Lays it over a pose by its weight, and marks the nodes that it moves.
void track_apply(const clip_track *track, const asset_model *target, double time_s, model_pose pose, bool *are_driven);

// How far its root goes between two times of its clock, in the model's space.
float3 track_travel(const clip_track *track, const asset_model *target, double from_s, double to_s);
