// A mesh as cloth: particles, and the links between them.
#ifndef ASSET_WEAVE_SHARED_H
#define ASSET_WEAVE_SHARED_H

#include "base/shared.h"

#define MOST_LINK_COLORS 64u

GPU_STRUCT(weave_particle)
{
    float3 rest;        // In the mesh's space.
    float tether_m;     // It goes no further than this from its anchor,
    uint anchor;        // which is the nearest pinned particle.
    uint place, vertex; // That it is drawn by.
    uint fan_end;       // Its triangles, as the pairs of their other corners, follow the particle's before it.
};
GPU_READ_ONLY_POINTER_TYPE(weave_particle, 16);

// Links of one colour share no particle.
GPU_STRUCT(weave_link)
{
    uint2 ends;
    float length_m;
    uint kind;
};
GPU_READ_ONLY_POINTER_TYPE(weave_link, 16);

#define LINK_FIRST_PINNED 1u
#define LINK_SECOND_PINNED 2u
#define LINK_BENDS 4u // It spans an edge, and is soft.

// A hash table finds a vertex's particle by its place. A free slot has NO_PARTICLE.
GPU_STRUCT(weave_key)
{
    float3 rest;
    uint particle;
};
GPU_READ_ONLY_POINTER_TYPE(weave_key, 16);

#define NO_PARTICLE 0xffffffffu

// From the bits of a place's three floats.
SHARED_FUNCTION uint weave_hash(uint x, uint y, uint z)
{
    // Minus zero is zero, and the low bits of round numbers are all alike.
    x = x << 1 == 0 ? 0 : x;
    y = y << 1 == 0 ? 0 : y;
    z = z << 1 == 0 ? 0 : z;
    return ((x ^ x >> 15) * 0x9e3779b1u ^ (y ^ y >> 15) * 0x85ebca77u ^ (z ^ z >> 15) * 0xc2b2ae3du) >> 12;
}

#endif
