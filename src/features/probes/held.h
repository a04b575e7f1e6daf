// The probes that have maps, or are getting them.
#pragma once

#include "features/probes/wanted.h"

enum {
    PROBE_FADE_TICKS = 8, // A new capture takes this long to replace the last.
};

// One capture. A zeroed one is none.
typedef struct probe_maps {
    gpu_buffer buffer;
    ql_point point;
    uint32_t side;
    uint32_t recaptures; // The shape's,
    uint64_t signature;  // and the scene's and the light's, when it was begun.
    bool is_doubtful;    // Part of the scene may have been missing.
} probe_maps;

typedef struct held_probe {
    probe_key key;
    probe_maps shown, fading, next;
    gpu_buffer scratch; // For the next,
    uint32_t traced_tiles;
    uint32_t shown_tick;
    bool is_sudden; // It is shown with no fade.

    // What views have lately asked of it. The first is good only while their batch is drawn.
    const wanted_probe *wanted;
    uint32_t wanted_tick;
    uint32_t side, side_tick;
} held_probe;

// Starts a tick if this is a new frame, and lets go of what has not been wanted for a while.
void held_probes_age(graph *frame, const probes_job *job);

// Makes sure that each wanted probe is held, and tells it what is wanted. False when memory runs out.
bool held_probes_admit(probe_set *probes, bool is_still);

held_probe *held_probe_find(const probe_set *probes, const probe_key *key);

// From 0 to 1.
float held_probe_fade(const probe_set *probes, const held_probe *probe);
