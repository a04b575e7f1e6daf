#version 460
// Lowers each sun's share in the mask to what its contact shadow lets through.
#include "gpu/prelude.glsl"

#include "features/contact/trace.glsl"

// A mean over a cascade's slice, since a ray that followed each cascade's own texels would show the seams.
float texel_at(gpu_view view, gpu_view_shadows maps, float pixel_m)
{
    const float map_per_diagonal = 2.3; // A cascade's width, over the view's diagonal in the middle of its slice.
    return max(maps.cascades.at[0].texel_m,
               map_per_diagonal * length(vec2(view.size)) * pixel_m / max(maps.cascades.at[0].map.size, 1));
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    vec4 shares = texelFetch(textures[params.darkened], pixel, 0);
    seen_point point = see_point(view, pixel);
    if (point.depth == 0 || shares == vec4(0))
        return;

    gpu_lighting light = params.lighting.at[0];
    float texel_m = texel_at(view, light.shadows.views.at[gl_WorkGroupID.z], point.pixel_m);
    vec4 traced = vec4(1);
    for (uint i = 0; i * CASCADE_COUNT < light.shadows.cascades_per_view; i++) {
        gpu_sun sun = light.suns.at[i];
        if (shares[i] > 0)
            traced[i] = trace_contact(view, point, contact_ray(sun.toward, 1e30, texel_m, sun.spread, false));
    }
    if (any(lessThan(traced, shares)))
        imageStore(images[params.darkened], pixel, min(shares, traced));
}
