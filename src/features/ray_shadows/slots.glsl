// What is known of one light's shadow at one pixel, and its form in an image.
#include "features/ray_shadows/ray_shadows_shared.h"
#include "shading/chief_lamp.glsl"
#include "shading/gbuffer.glsl"
#include "shading/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(ray_shadow_params);

struct shadow_slot {
    uint light;        // Among the suns, or the view's seen lamps.
    float lead;        // How far rays are to replace its map. With 0, the slot is empty.
    float open;        // The share of rays that met nothing,
    float doubted;     // and of those that met nothing but passed something that only the map has.
    float penumbra_px; // Half its width; 0 where no ray was stopped.
};

const shadow_slot EMPTY_SLOT = shadow_slot(0, 0, 0, 0, 0);

ivec3 slot_texel(ivec2 pixel, uint slot)
{
    return ivec3(pixel, gl_WorkGroupID.z * params.slots + slot);
}

void slot_store(ivec2 pixel, uint slot, shadow_slot kept)
{
    imageStore(uint_images[params.result], slot_texel(pixel, slot),
               uvec4(chief_pack(kept.light, kept.open + 0.49 / 255, kept.lead),
                     packHalf2x16(vec2(kept.doubted, kept.penumbra_px)), 0, 0));
}

shadow_slot slot_load(ivec2 pixel, uint slot)
{
    uvec2 words = texelFetch(uint_textures[params.found], slot_texel(pixel, slot), 0).xy;
    vec2 halves = unpackHalf2x16(words.y);
    return shadow_slot(chief_index(words.x), chief_lead(words.x), chief_share(words.x), halves.x, halves.y);
}

struct receiver_point {
    float depth;
    vec3 position; // In eye space.
    float pixel_m;
    surface seen;
};

receiver_point receiver_at(gpu_view view, ivec3 pixel)
{
    float depth = texelFetch(textures[params.depth], pixel, 0).x;
    return receiver_point(depth, view_position(view, vec2(pixel.xy) + 0.5, depth),
                          view_spread(view, distance_from_depth(view, depth)) / view.focal_px,
                          gbuffer_unpack(texelFetch(uint_textures[params.normals], pixel, 0).xy,
                                         texelFetch(uint_textures[params.material], pixel, 0).xy));
}
