// Glossy pixels, and the texels that hold what their rays have found.
#include "features/reflections/reflections_shared.h"
#include "shading/gloss.glsl"
#include "shading/list.glsl"
#include "shading/random.glsl"
#include "shading/view.glsl"

layout(local_size_x = REFLECTION_TILE, local_size_y = REFLECTION_TILE) in;
PARAMETERS(reflection_params);

struct reflection {
    vec3 radiance; // In cd/m², times `known`.
    float known;   // The share of the lobe that it stands for. The rest keeps the stand-in.
    float spread;  // How far behind the surface the image lies, as a share of its distance from the eye.
};

const reflection NO_REFLECTION = reflection(vec3(0), 0, 1);

// A texel has the radiance, and then 8 bits each of `known` and `spread`, 4 + 4 for where in the texel's block its
// own pixel is, and this bit unless it is empty. Outside the glossy blocks it is undefined.
const uint TEXEL_IS_FILLED = 1u << 24;

// A thread stands for a square of 2^own_level texels a side.
uint own_level = 0;

uint own_side_px()
{
    return params.stride_px << own_level;
}

bool is_inside(ivec3 texel)
{
    return all(lessThan(uvec2(texel.xy), params.size));
}

// An orthographic view has no eye, and is taken to be seen from as far off as it is high.
float eye_px(gpu_view view)
{
    return view.perspective > 0 ? view.focal_px : view.size.y;
}

// In real time, where a lobe blurs all but what touches its surface over many pixels.
bool shares_rays(gpu_view view, float roughness)
{
    const float least_px = 32;
    return params.stride_px == 1 && params.is_exposed != 0 && square(roughness) * eye_px(view) > least_px;
}

void store_own_texels(gpu_image target, ivec3 texel, uvec2 words)
{
    for (int i = 0; i < 1 << 2 * own_level; i++)
        if (is_inside(texel + ivec3(i % 2, i / 2, 0)))
            imageStore(uint_images[target], texel + ivec3(i % 2, i / 2, 0), words.xyxy);
}

void store_reflection(gpu_image target, ivec3 texel, reflection seen, ivec2 pixel)
{
    uvec2 within = uvec2(pixel) % REFLECTION_BLOCK_PX;
    uint rest = packUnorm4x8(vec4(seen.known, seen.spread, 0, 0)) | within.x << 16 | within.y << 20 | TEXEL_IS_FILLED;
    store_own_texels(target, texel, uvec2(pack_emission(max(seen.radiance, 1e-30)), rest));
}

uvec2 words_at(gpu_texture source, ivec3 place)
{
    return texelFetch(uint_textures[source], place, 0).xy;
}

reflection reflection_unpack(uvec2 words)
{
    vec4 rest = unpackUnorm4x8(words.y);
    return reflection(unpack_emission(words.x), rest.x, rest.y);
}

// The pixel whose ray it holds.
ivec3 texel_owner(ivec3 texel, uvec2 words)
{
    uvec2 within = uvec2(words.y >> 16, words.y >> 20) % REFLECTION_BLOCK_PX;
    return ivec3((texel.xy * params.stride_px & ~(REFLECTION_BLOCK_PX - 1)) + within, texel.z);
}

// For a pass that runs on the glossy tiles. False for a group past the last.
bool own_texel(out ivec3 texel)
{
    uvec3 tile = uvec3(0);
    bool is_listed = list_tile_at(SKIP(gpu_list, params.work, WORK_TILES), tile);
    own_level = tile.z % 2;
    texel = ivec3(tile.xy * REFLECTION_TILE + (gl_LocalInvocationID.xy << own_level), tile.z / 2);
    return is_listed;
}

bool is_glossy(gpu_view view, ivec3 pixel)
{
    return all(lessThan(uvec2(pixel.xy), view.size)) && words_at(params.lobes, pixel).y != 0;
}

struct glossy_point {
    ivec3 pixel;
    gloss lobe;
    vec3 position, toward_eye;
    float depth, distance_m;
    float pixel_m; // A pixel's width there.
};

glossy_point point_at(gpu_view view, ivec3 pixel)
{
    ray sight = view_ray(view, vec2(pixel.xy) + 0.5);
    float depth = texelFetch(textures[params.depth], pixel, 0).x;
    float distance_m = distance_from_depth(view, depth);
    return glossy_point(pixel, gloss_unpack(words_at(params.lobes, pixel)), sight.origin + sight.direction * distance_m,
                        -normalize(sight.direction), depth, distance_m, view_spread(view, distance_m) / view.focal_px);
}

// Of a place that stands still.
vec2 passing_px(gpu_view view, vec3 position)
{
    return velocity_px(project(view.clip_from_eye, position), project(view.last_clip_from_eye, position));
}

// What the lit picture has been multiplied by.
float picture_exposure(gpu_view view)
{
    return params.is_exposed != 0 ? view.exposure.at[0].next : 1;
}

gpu_list_pointer miss_list(uint view_index, uint level)
{
    return SKIP(gpu_list, params.misses, view_index * MISS_LEVELS + level);
}

uint traced_level(uint view_index)
{
    uint level = 0;
    while (level + 1 < MISS_LEVELS && miss_list(view_index, level).at[0].wanted > params.misses.at[0].capacity)
        level++;
    return level;
}
