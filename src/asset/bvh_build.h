// Builds trees of bvh_node over boxes.
#pragma once

#include "asset/bvh_shared.h"
#include "base/array.h"
#include "base/maths.h"

// The fourth floats let each step be one vector instruction.
typedef struct bvh_span {
    float4 min, max;
} bvh_span;

typedef struct bvh_item {
    bvh_span box;
    uint32_t word; // The caller's.
} bvh_item;

typedef ARRAY(bvh_node) bvh_nodes;

static inline bvh_span span_empty(void)
{
    return (bvh_span){{{FLT_MAX, FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX, -FLT_MAX}}};
}

static inline bvh_span span_join(bvh_span first, bvh_span second)
{
    return (bvh_span){glms_vec4_minv(first.min, second.min), glms_vec4_maxv(first.max, second.max)};
}

static inline bvh_span span_at(float4 point)
{
    return (bvh_span){point, point};
}

// Returns the child that stands for a few items, which lie from `first` on in their final order.
typedef uint32_t (*bvh_leaf_maker)(void *context, const bvh_item *items, uint32_t first, uint32_t count);

// Reorders the items, of which there is at least one, and adds nodes over them. With no `make_leaf`, each item's word
// is a child. Returns their root; or NO_INDEX, when memory runs out.
uint32_t bvh_build(bvh_nodes *nodes, bvh_item *items, uint32_t count, bvh_leaf_maker make_leaf, void *context);

// Fits a copy of a tree round items that have moved, in a tenth of a build's time. The pattern was built alone, with no
// `make_leaf`, from words that are BVH_LEAF and a place in `items`. The copy's leaves are those items' words.
void bvh_refit(const bvh_nodes *pattern, const bvh_item *items, bvh_node *fitted);
