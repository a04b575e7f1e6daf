// The grid of pixels at which light is gathered, and the surfaces that they show.
#include "features/gi/drift.glsl"
#include "features/gi/round.glsl"
#include "shading/gbuffer.glsl"
#include "shading/view.glsl"

layout(local_size_x = GATHER_GROUP_SIDE, local_size_y = GATHER_GROUP_SIDE) in;

const float MOST_FRAMES = 200;

gather_point make_point(vec3 position, vec3 normal, float drift, float frames)
{
    uint packed = packSnorm4x8(vec4(octahedral_from_direction(normal), drift / MOST_DRIFT, 0));
    return gather_point(position, packed | uint(frames + 0.5) << 24);
}

vec3 point_normal(gather_point point)
{
    return direction_from_octahedral(unpackSnorm4x8(point.packed).xy);
}

float point_drift(gather_point point)
{
    return unpackSnorm4x8(point.packed).z * MOST_DRIFT;
}

float point_frames(gather_point point)
{
    return point.packed >> 24;
}

gather_grid own_grid()
{
    return ROUND.histories.at[gl_WorkGroupID.z].now[params.kind];
}

uint grid_index(ivec2 place, uvec2 size)
{
    uvec2 inside = uvec2(clamp(place, ivec2(0), ivec2(size) - 1));
    return inside.y * size.x + inside.x;
}

// Where this view's grid starts in `source` and `result`.
uint view_start()
{
    return gl_WorkGroupID.z * ROUND.size.x * ROUND.size.y;
}

ivec3 grid_pixel(gpu_view view, uvec2 place)
{
    return ivec3(min(place * ROUND.stride_px + ROUND.first_px, view.size - 1), gl_WorkGroupID.z);
}

uvec2 layer_at(gpu_view view, ivec3 pixel)
{
    return ROUND.layer.at[(pixel.z * view.size.y + pixel.y) * view.size.x + pixel.x];
}

// 0 where there is no surface of that kind.
float depth_at(gpu_view view, ivec3 pixel, uint kind)
{
    return kind == GATHER_LAYER ? uintBitsToFloat(layer_at(view, pixel).y)
                                : texelFetch(textures[ROUND.depth], pixel, 0).x;
}

surface solid_at(ivec3 pixel)
{
    return gbuffer_unpack(texelFetch(uint_textures[ROUND.normals], pixel, 0).xy,
                          texelFetch(uint_textures[ROUND.material], pixel, 0).xy);
}

float openness_at(gpu_view view, ivec3 pixel)
{
    bool has_detail = ROUND.detail != NO_INDIRECT && params.kind == GATHER_SOLID;
    return !has_detail ? 1 : sample_clamped(ROUND.detail, (vec2(pixel.xy) + 1) / view.size, pixel.z).a;
}

float pixel_width_m(gpu_view view, vec3 position)
{
    return view_spread(view, dot(view.forward, position)) / view.focal_px;
}

// How well a point stands for a surface: 1 in its plane and facing its way. Others near it count a little, so that
// leaves and tiles, of which no two agree, still share their light.
float likeness(gather_point point, vec3 position, vec3 normal, float leeway_m)
{
    vec3 apart = point.position - position;
    vec3 own = point_normal(point);
    float off_plane = max(abs(dot(apart, normal)), abs(dot(apart, own))) / leeway_m;
    float facing = normal == vec3(0) ? 1 : square(square(saturate(dot(own, normal))));
    return point_frames(point) > 0 ? (0.03 + 0.97 * facing) / (1 + square(square(off_plane))) : 0;
}

void light_add(inout gathered_light sum, gathered_light added, float weight)
{
    sum.bounced += added.bounced * weight;
    sum.sky += added.sky * weight;
    sum.lean += added.lean * weight;
    sum.sky_weight += added.sky_weight * weight;
    sum.open += added.open * weight;
}

const gathered_light NO_LIGHT = gathered_light(vec3(0), 0, vec3(0), 0, 0, 0);

gathered_light light_scaled(gathered_light light, float scale)
{
    gathered_light scaled = NO_LIGHT;
    light_add(scaled, light, scale);
    return scaled;
}
