#version 460
// Resolves the suns' cascades to a mask of the picture, with a channel for each sun. The variant is the filter.
#include "gpu/prelude.glsl"

#include "features/shadows/shadows_shared.h"
#include "shading/gbuffer.glsl"
#include "shading/shadow.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(receiver_params);

void main()
{
    const float least_facing = -0.1; // Shading may turn a normal a little toward the eye.
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    float depth = all(lessThan(pixel.xy, view.size)) ? texelFetch(textures[params.depth], pixel, 0).x : 0;
    if (depth == 0)
        return;

    gpu_shadows shadows = params.shadows;
    shadows.method = variant;
    gpu_view_shadows maps = shadows.views.at[gl_WorkGroupID.z];
    surface seen = gbuffer_unpack(texelFetch(uint_textures[params.normals], pixel, 0).xy,
                                  texelFetch(uint_textures[params.material], pixel, 0).xy);
    shaded_point point =
        shadow_point(shadows, maps, view_position(view, vec2(pixel.xy) + 0.5, depth), seen.face_normal, pixel.xy);

    vec4 shares = vec4(0);
    for (uint sun = 0; sun * CASCADE_COUNT < shadows.cascades_per_view; sun++) {
        vec3 toward = params.suns.at[sun].toward;
        point.face_normal = shadowed_side(seen, toward);
        if (seen.model >= MODEL_THIN || dot(seen.normal, toward) > least_facing)
            shares[sun] = sun_shadow(shadows, SKIP(gpu_cascade, maps.cascades, sun * CASCADE_COUNT), point);
    }
    imageStore(images[params.mask], pixel, shares);
}
