// Chooses which lamps have shadows in a view, and how large their maps are.
#pragma once

#include "features/shadows/shadows.h"

enum {
    MOST_SHADOWED_LAMPS = 2048
};

// A face sees this much more than it must, for the filter.
#define FACE_MARGIN 1.25f

// How many lamps can have shadows at once.
uint32_t lamp_limit(const shadows_job *job, uint32_t atlas_px);

// Past this distance the lamp lights nothing in the world.
float lamp_reach_m(const scene *world, const ql_light_desc *lamp);

// Updates the view's lamps. `camera` gives its planes. False when memory runs out.
bool lamps_choose(const shadows_job *job, const shadowed_view *view, const gpu_view *camera, uint32_t atlas_px);

// Gives each its place in the atlas, if there is room.
void lamps_fit(const shadows_job *job, const shadowed_view *view);

void lamp_give_back(lamp_history *history, shadowed_lamp *lamp);
void lamp_history_free(lamp_history *history);
