#version 460
// Gives each glossy pixel its reflection in place of its stand-in. A second, narrower blur hides the first one's taps.
#include "gpu/prelude.glsl"

#include "features/reflections/texels.glsl"

#include "features/reflections/filter.glsl"

// An image slides over its mirror, and would be smeared by history that followed the surface. So a flat mirror moves
// as the nearest image round the pixel does, which takes in that image's outline. In a curved one, images lie close to
// the surface.
void move_with_image(gpu_view view, glossy_point point)
{
    const int apart_px = 2;
    const float most_turn = 0.003;
    const ivec2 offsets[] = {{0, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    float spread = 1;
    ivec3 nearest;
    uint flat_count = 0;
    for (int i = 0; i < offsets.length(); i++) {
        ivec3 pixel =
            ivec3(clamp(point.pixel.xy + offsets[i] * apart_px, ivec2(0), ivec2(view.size) - 1), point.pixel.z);
        uvec2 lobe = words_at(params.lobes, pixel);
        if (lobe.y == 0 || distance(unpack_normal(lobe.x), point.lobe.normal) > most_turn)
            continue;

        ivec3 texel = ivec3(pixel.xy / params.stride_px, pixel.z);
        float own = reflection_unpack(words_at(params.blurred, texel)).spread;
        nearest = own < spread ? texel : nearest;
        spread = min(spread, own);
        flat_count++;
    }

    // A cylinder is flat along at most one diagonal.
    if (flat_count < 4 || spread == 1)
        return;

    vec3 image = point.position - point.toward_eye * (point.pixel_m * eye_px(view) * spread / (1 - spread));
    vec2 moved_px = passing_px(view, image) + unpackHalf2x16(words_at(params.slides, nearest).x);
    imageStore(images[params.velocity], point.pixel, clamp(moved_px, -LARGEST_HALF, LARGEST_HALF).xyxy);
}

void add_to_pixel(gpu_view view, ivec3 pixel)
{
    glossy_point point = point_at(view, pixel);
    reflection_sum mean = take_nearest(view, point, params.blurred, own_level);
    float radius_px = 0.6 * lobe_radius_px(view, point, mean_of(mean).spread);
    if (radius_px > 0.5 * own_side_px())
        take_disc(mean, view, point, params.blurred, radius_px, 6);

    reflection seen = mean_of(mean);
    vec3 stand_in = ambience_unpack(words_at(params.stand_ins, pixel)).diffuse;
    float exposure = picture_exposure(view);
    vec4 color = texelFetch(textures[params.color], pixel, 0);
    vec3 kept = max(color.rgb - stand_in * (seen.known * exposure), 0);
    vec3 added = point.lobe.weight * seen.radiance * exposure;
    imageStore(images[params.color], pixel,
               vec4(min(kept + added, params.is_exposed != 0 ? LARGEST_HALF : 1e30), color.a));

    // Where the surface's own light is the greater, or the image is a blur, it is the surface that must stay sharp.
    const float roughest_mirror = 0.15;
    vec3 own = color.rgb - stand_in * exposure;
    vec3 mirrored = added + stand_in * ((1 - seen.known) * exposure);
    if (params.is_temporal != 0 && point.lobe.roughness < roughest_mirror && luminance(mirrored) >= luminance(own))
        move_with_image(view, point);
}

void main()
{
    ivec3 texel;
    if (!own_texel(texel))
        return;

    gpu_view view = params.views.at[texel.z];
    for (uint i = 0; i < own_side_px() * own_side_px(); i++) {
        ivec3 pixel = ivec3(texel.xy * params.stride_px + uvec2(i % 2, i / 2), texel.z);
        if (is_glossy(view, pixel))
            add_to_pixel(view, pixel);
    }
}
