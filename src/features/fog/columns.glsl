// The columns of froxels, and where in them the air can be seen.
#include "features/fog/fog_shared.h"
#include "shading/air.glsl"
#include "shading/random.glsl"

PARAMETERS(fog_params);

uvec2 unpack_pixel(uint word)
{
    return uvec2(word & 0xffff, word >> 16);
}

float distance_seen(gpu_view view, uint view_index, uvec2 pixel)
{
    float depth = texelFetch(textures[params.depth], ivec3(min(pixel, view.size - 1), view_index), 0).x;
    return depth > 0 ? distance_from_depth(view, depth) : FAR_AWAY_M;
}

// Three pixels that can stand for a column, each with the distance that it sees to: the one that was asked for, the
// column's farthest, and the farthest round it.
struct sight_lines {
    vec3 asked, own, around;
};

sight_lines find_sight_lines(gpu_view view, uint view_index, vec2 position_px)
{
    position_px = min(position_px, view.size - 0.5);
    uvec2 words = texelFetch(uint_textures[params.columns], ivec3(position_px / params.column_px, view_index), 0).xy;
    uvec2 own = unpack_pixel(words.x), around = unpack_pixel(words.y);
    return sight_lines(vec3(floor(position_px) + 0.5, distance_seen(view, view_index, uvec2(position_px))),
                       vec3(own + 0.5, distance_seen(view, view_index, own)),
                       vec3(around + 0.5, distance_seen(view, view_index, around)));
}

// Air is lit only where it is seen. So the light behind a wall cannot leak through it, and the air before a thin thing
// does not stand for the air beside and behind it.
vec3 line_that_sees(sight_lines lines, float distance_m)
{
    return lines.asked.z > distance_m ? lines.asked : lines.own.z > distance_m ? lines.own : lines.around;
}

float farthest_round(gpu_view view, uvec3 column)
{
    return distance_seen(view, column.z, unpack_pixel(texelFetch(uint_textures[params.columns], ivec3(column), 0).y));
}

// Where a point was in the last frame's grid: from 0 to 1 across and down, and in slices. False if it was outside.
bool last_place(gpu_view view, gpu_fog_slicing slicing, vec3 position, out vec3 place)
{
    vec4 clip = project(view.last_clip_from_eye, position);
    float distance_m = view.perspective > 0 ? clip.w : distance_from_depth(view, clip.z);
    vec2 position_px = clip.xy / clip.w + view.axis_px - project(view.clip_from_eye, view.forward).xy;
    place = vec3(position_px / (params.size * params.column_px), fog_slice_at(slicing, max(distance_m, 0)));
    return distance_m > 0 && all(lessThan(abs(place.xy - 0.5), vec2(0.5))) && place.z < FOG_SLICES;
}

// `place.z` is in layers.
vec4 sample_layers(gpu_texture source, vec3 place, uint layer_count)
{
    float layer = clamp(place.z - 0.5, 0, layer_count - 1.001);
    return mix(sample_clamped(source, place.xy, uint(layer)), sample_clamped(source, place.xy, uint(layer) + 1),
               fract(layer));
}

// What the last frame's light must be multiplied by.
float exposure_change(gpu_view view)
{
    return view.exposure.at[0].next / view.exposure.at[0].used;
}
