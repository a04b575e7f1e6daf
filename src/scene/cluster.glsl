// Reads the streams of a stored cluster. asset/cluster_shared.h describes them.
#ifndef SCENE_CLUSTER_GLSL
#define SCENE_CLUSTER_GLSL

#include "asset/cluster_shared.h"
#include "shading/common.glsl"

// clang-format off
layout(buffer_reference, scalar, buffer_reference_align = 4) restrict readonly buffer stream_of_words { uint at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 8) restrict readonly buffer stream_of_pairs { uvec2 at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) restrict readonly buffer stream_of_vec3 { vec3 at[]; };
// clang-format on

struct cluster {
    gpu_address data;
    cluster_header header;
};

cluster cluster_open(gpu_address data)
{
    return cluster(data, cluster_header_pointer(data).at[0]);
}

uint cluster_vertex_count(cluster source)
{
    return source.header.counts & 255;
}

uint cluster_triangle_count(cluster source)
{
    return source.header.counts >> 8 & 255;
}

bool cluster_has_flag(cluster source, uint flag)
{
    return (source.header.counts >> 16 & flag) != 0;
}

bool cluster_has_normals(cluster source)
{
    return source.header.positions_and_normals >> 16 != 0;
}

bool cluster_has_tangents(cluster source)
{
    return (source.header.tangents_and_colors & 0xffff) != 0;
}

bool cluster_has_colors(cluster source)
{
    return source.header.tangents_and_colors >> 16 != 0;
}

gpu_address cluster_stream(cluster source, uint start_word)
{
    return source.data + start_word * 4;
}

uvec3 cluster_triangle(cluster source, uint triangle)
{
    uint corners = stream_of_words(source.data).at[CLUSTER_HEADER_WORDS + triangle];
    return uvec3(corners, corners >> 8, corners >> 16) & 255;
}

vec3 cluster_position(cluster source, uint vertex)
{
    gpu_address stream = cluster_stream(source, source.header.positions_and_normals & 0xffff);
    if (cluster_has_flag(source, CLUSTER_WIDE_POSITIONS))
        return stream_of_vec3(stream).at[vertex];

    uvec2 bits = stream_of_pairs(stream).at[vertex];
    uvec3 steps = uvec3(bits.x, bits.x >> 21 | bits.y << 11, bits.y >> 10) & 0x1fffff;
    return source.header.origin + vec3(steps) * source.header.step;
}

gpu_address stream_after_positions(cluster source)
{
    uint position_words = cluster_vertex_count(source) * (cluster_has_flag(source, CLUSTER_WIDE_POSITIONS) ? 3 : 2);
    return cluster_stream(source, (source.header.positions_and_normals & 0xffff) + position_words);
}

// Only in a cluster that has CLUSTER_HAS_PAST.
vec3 cluster_past_position(cluster source, uint vertex)
{
    return stream_of_vec3(stream_after_positions(source)).at[vertex];
}

// Only in one that has CLUSTER_HAS_BINDINGS.
uint cluster_binding(cluster source, uint vertex)
{
    return stream_of_words(stream_after_positions(source)).at[vertex];
}

vec3 cluster_normal(cluster source, uint vertex)
{
    uint word = stream_of_words(cluster_stream(source, source.header.positions_and_normals >> 16)).at[vertex];
    return direction_from_octahedral(unpackSnorm2x16(word));
}

vec4 cluster_tangent(cluster source, uint vertex)
{
    uint word = stream_of_words(cluster_stream(source, source.header.tangents_and_colors & 0xffff)).at[vertex];
    return vec4(direction_from_octahedral(unpackSnorm2x16(word)), (word & 1) != 0 ? -1 : 1);
}

vec4 cluster_color(cluster source, uint vertex)
{
    stream_of_words stream = stream_of_words(cluster_stream(source, source.header.tangents_and_colors >> 16));
    return vec4(unpackHalf2x16(stream.at[2 * vertex]), unpackHalf2x16(stream.at[2 * vertex + 1]));
}

// Zero if the cluster lacks that set.
vec2 cluster_uv(cluster source, uint set, uint vertex)
{
    uint start_word = source.header.uvs >> 16 * set & 0xffff;
    if (start_word == 0)
        return vec2(0);
    if (cluster_has_flag(source, CLUSTER_WIDE_UVS << set))
        return uintBitsToFloat(stream_of_pairs(cluster_stream(source, start_word)).at[vertex]);

    uint word = stream_of_words(cluster_stream(source, start_word)).at[vertex];
    vec2 origin = set == 0 ? source.header.uv_origin[0] : source.header.uv_origin[1];
    return origin + vec2(word & 0xffff, word >> 16) * CLUSTER_UV_STEP;
}

#endif
