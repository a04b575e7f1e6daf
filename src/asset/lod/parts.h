// The parts of a piece that touch nothing else: leaves, tiles, bolts, or the whole mesh.
//
// Collapses cannot take a part below a few triangles, so small ones are thinned instead: one is dropped, and a like
// neighbour grows to cover for it. Cook et al., "Stochastic Simplification of Aggregate Detail" (2007).
#pragma once

#include "asset/lod/coverage.h"
#include "asset/lod/moments.h"
#include "asset/lod/piece.h"

// Means over a part's area, by which like parts find each other.
typedef struct part_look {
    float3 facing; // Of unit length if it is flat, and zero if it is closed.
    float3 normal, color;
    float2 uv;
} part_look;

typedef struct part {
    moments whole;        // Of all that it stands for: itself before any collapse, and the parts dropped in its favour.
    part_look look;       // Likewise.
    symmetric own_spread; // Before any collapse.
    uint32_t first, count; // Its run of `triangles`.
    uint32_t live_count, least_count;
    uint32_t heir;  // Itself, unless it has been dropped.
    uint32_t match; // The likest part when that was last looked for.
    uint32_t rank;  // In `sorted`.
    float exposure; // The share of it that other parts are not expected to hide.
    bool is_card, has_changed;
} part;

typedef struct ranked_part {
    float3 centre; // With the axis of the order first.
    uint32_t part;
} ranked_part;

typedef struct part_list {
    piece *work;
    part *items;
    uint32_t count;
    uint32_t *of_point;  // PIECE_NONE for a point that is joined to a locked one.
    uint32_t *triangles; // The piece's, by part.
    veil *originals;     // Those triangles before any collapse.
    ranked_part *sorted; // Along the axis that the parts spread most on.
} part_list;

// False when memory runs out.
bool parts_find(part_list *parts, piece *work);

// What it would cost if the part simply vanished. Nothing that is done to it costs more.
float part_vanishing_cost(const part *item);

// Finds the part's match and the cost of dropping it in that one's favour. False if there is no other part.
bool part_plan_drop(const part_list *parts, uint32_t index, float *cost);
void part_drop(part_list *parts, uint32_t index);

// Shifts what is left of a part to the mean colour and normal of all that it stands for. `is_done` marks wedges.
void part_restore_look(const part_list *parts, const part *item, bool *is_done);
