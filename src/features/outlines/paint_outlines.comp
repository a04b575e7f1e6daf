#version 460
// Paints each pixel by its distance from the silhouettes' points in the tiles round it.
#include "gpu/prelude.glsl"

#include "features/outlines/outlines_shared.h"
#include "shading/view.glsl"

#include "features/outlines/outlines.glsl"

PARAMETERS(paint_outlines_params);

// One group's line at the pixel, from the nearest point of its silhouette.
struct stroke {
    uint outline, group;
    float inside_px; // How far within the line's outer edge.
    float distance_m;
    vec2 source_px; // In the crop, just inside the silhouette.
};

const stroke NO_STROKE = stroke(0, 0, -0.5, 1e30, vec2(0));

float width_px(gpu_crop crop, gpu_outline style)
{
    return min(style.width * crop.pixels_per_point, OUTLINE_MOST_PX);
}

// A point stands for a pixel's length of silhouette, or the line's edge would ripple.
stroke stroke_from(gpu_crop crop, uvec2 source)
{
    outlined_pixel seed = params.tables.pixels.at[pixel_index(params.tables, source)];
    gpu_outline style = params.tables.outlines.at[seed.outline - 1];
    vec4 edge = unpackSnorm4x8(seed.edge);
    vec2 offset_px = vec2(gl_GlobalInvocationID.xy) - vec2(source) - edge.xy;
    vec2 along = vec2(-edge.w, edge.z);
    float apart_px = length(offset_px - along * clamp(dot(offset_px, along), -0.5, 0.5));
    return stroke(seed.outline, style.group, max(width_px(crop, style), 1) - apart_px, seed.distance_m,
                  vec2(source) + 0.5 + edge.xy - 0.5 * edge.zw);
}

// Keeps the lines of the two nearest groups.
void keep(stroke found, inout stroke first, inout stroke second)
{
    if (found.group == first.group) {
        if (found.inside_px > first.inside_px)
            first = found;
    } else if (found.group == second.group) {
        if (found.inside_px > second.inside_px)
            second = found;
    } else if (found.distance_m < max(first.distance_m, second.distance_m)) {
        if (first.distance_m > second.distance_m)
            first = found;
        else
            second = found;
    }
}

void gather(gpu_crop crop, inout stroke first, inout stroke second)
{
    int reach = int(ceil((crop.widest_px + 1) / OUTLINE_TILE_PX));
    ivec2 low = max(ivec2(gl_WorkGroupID.xy) - reach, 0);
    ivec2 high = min(ivec2(gl_WorkGroupID.xy) + reach, ivec2(params.tables.size / OUTLINE_TILE_PX) - 1);
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            for (uvec2 bits = params.tables.tiles.at[tile_index(params.tables, uvec2(x, y))]; bits != uvec2(0);) {
                uint bit = bits.x != 0 ? findLSB(bits.x) : 32 + findLSB(bits.y);
                bits &= bits.x != 0 ? uvec2(bits.x - 1, ~0u) : uvec2(0, bits.y - 1);

                uvec2 source = uvec2(x, y) * OUTLINE_TILE_PX + uvec2(bit % OUTLINE_TILE_PX, bit / OUTLINE_TILE_PX);
                if (distance(vec2(source), vec2(gl_GlobalInvocationID.xy)) > crop.widest_px + 2)
                    continue;

                stroke found = stroke_from(crop, source);
                if (found.inside_px > NO_STROKE.inside_px)
                    keep(found, first, second);
            }
        }
    }
}

// Whether the scene lies no nearer than this, at the four texels round a point of the picture. TAA's memory of depth is
// used where there is one, since it does not shake.
vec4 are_clear(gpu_crop crop, gpu_view view, vec2 position_px, float distance_m)
{
    vec2 size = params.picture_size;
    if (params.has_nearness != 0) {
        vec3 uv = vec3(round(position_px) / size, 0);
        vec4 nearness = abs(textureGather(sampler2DArray(textures[crop.nearness], samplers[SAMPLER_CLAMP]), uv));
        return step(nearness * distance_m, vec4(1));
    }

    vec2 drawn_px = (position_px - size / 2) * view.size.y / size.y + view.axis_px;
    vec3 uv = vec3(round(drawn_px) / view.size, gl_WorkGroupID.z);
    vec4 depths = textureGather(sampler2DArray(textures[params.depth], samplers[SAMPLER_CLAMP]), uv);
    return step(depths, vec4(depth_from_distance(view, max(distance_m, 1e-20))));
}

// A line shows where nothing is in front of it; or of its object's edge, so that the ground does not hide it.
float shown_share(gpu_crop crop, stroke line)
{
    const float leeway_px = 4;
    const float leeway_share = 0.003; // Nearness is a half float.
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    float distance_m =
        line.distance_m * (1 - leeway_share) - leeway_px * view_spread(view, line.distance_m) / view.focal_px;
    vec2 pixel = crop.corner_px + vec2(gl_GlobalInvocationID.xy);
    if (are_clear(crop, view, crop.corner_px + line.source_px, distance_m) != vec4(0))
        return 1;
    return dot(are_clear(crop, view, pixel + 0.25, distance_m) + are_clear(crop, view, pixel + 0.75, distance_m),
               vec4(0.125));
}

vec3 paint(gpu_crop crop, stroke line, outlined_pixel own, vec3 color)
{
    if (line.outline == 0)
        return color;

    // The object's edge pixels already hold some background, which would show as a fringe under an exact share.
    gpu_outline style = params.tables.outlines.at[line.outline - 1];
    float alpha = saturate(line.inside_px + 0.5) * min(width_px(crop, style), 1);
    if (group_of(params.tables, own.outline) == line.group)
        alpha *= 1 - own.coverage * own.coverage;
    else if (own.distance_m < line.distance_m)
        alpha *= 1 - own.coverage;

    vec4 ink = unpackUnorm4x8(style.color);
    return mix(color, ink.rgb, ink.a * alpha * mix(style.hidden, 1, shown_share(crop, line)));
}

void main()
{
    gpu_crop crop = params.crops.at[gl_WorkGroupID.z];
    ivec2 pixel = crop.corner_px + ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(uvec2(pixel), params.picture_size)))
        return;

    stroke first = NO_STROKE;
    stroke second = NO_STROKE;
    gather(crop, first, second);
    if (first.outline == 0 && second.outline == 0)
        return;

    outlined_pixel own = params.tables.pixels.at[pixel_index(params.tables, gl_GlobalInvocationID.xy)];
    vec4 color = texelFetch(textures[crop.picture], ivec3(pixel, 0), 0);
    bool is_first_nearer = first.distance_m < second.distance_m;
    color.rgb = paint(crop, is_first_nearer ? second : first, own, color.rgb);
    color.rgb = paint(crop, is_first_nearer ? first : second, own, color.rgb);
    imageStore(images[crop.result], ivec3(pixel, 0), color);
}
