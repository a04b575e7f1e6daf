#version 460
// Where there is no bounce light: averages the horizons round each pixel, and works out the sky's light that is left.
// The horizons are at half size. A thread takes the 2 x 2 pixels that share the same 4 x 4 of them, and so reads those
// once.
#include "gpu/prelude.glsl"

#include "features/ao/ao_shared.h"
#include "shading/gbuffer.glsl"
#include "shading/indirect.glsl"
#include "shading/sky.glsl"
#include "shading/view.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(ao_params);

ivec3 own_pixel(int corner)
{
    return ivec3(2 * ivec2(gl_GlobalInvocationID.xy) - 1 + ivec2(corner % 2, corner / 2), gl_WorkGroupID.z);
}

// A column for each pixel: the mean of the texels that lie in its plane. A plane's unit is the most that one may be
// off.
mat4 mean_openness(gpu_view view, mat4 planes)
{
    const float least = 1e-4;
    mat4 sums = outerProduct(vec4(127, 127, 127, 255) / 255, vec4(least));
    vec4 totals = vec4(least);
    for (int i = 0; i < 16; i++) {
        ivec2 texel =
            clamp(ivec2(gl_GlobalInvocationID.xy) + ivec2(i % 4, i / 4) - 2, ivec2(0), ivec2(params.size) - 1);
        float depth = texelFetch(textures[params.depth], ivec3(2 * texel, gl_WorkGroupID.z), 0).x;
        vec4 off_planes = vec4(view_position(view, vec2(2 * texel) + 0.5, max(depth, 1e-20)), 1) * planes;
        vec4 weights = depth > 0 ? max(1 - abs(off_planes), 0) : vec4(0);
        sums += outerProduct(texelFetch(textures[params.horizons], ivec3(texel, gl_WorkGroupID.z), 0), weights);
        totals += weights;
    }
    return matrixCompMult(sums, outerProduct(vec4(1), 1 / totals));
}

// What hides the sky is taken to be of the surface's own colour, and as well lit.
uvec2 light_left(vec3 normal, vec3 reflected, vec4 open)
{
    const float bend = 2;
    vec3 ambient = sky_ambient(params.lighting.at[0].sky, normalize(normal + bend * (open.xyz * 255 - 127) / 127));
    return ambience_pack(ambient * open.w / (1 - reflected * (1 - open.w) + 1e-6), open.w);
}

void main()
{
    const float leeway_px = 4;
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    bvec4 is_solid;
    mat4 planes;
    mat4x3 normals, reflected;
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        ivec3 pixel = ivec3(clamp(own_pixel(i).xy, ivec2(0), ivec2(view.size) - 1), gl_WorkGroupID.z);
        float depth = texelFetch(textures[params.depth], pixel, 0).x;
        surface point = gbuffer_unpack(texelFetch(uint_textures[params.normals], pixel, 0).xy,
                                       texelFetch(uint_textures[params.material], pixel, 0).xy);
        vec3 position = view_position(view, vec2(pixel.xy) + 0.5, max(depth, 1e-20));
        float leeway_m = leeway_px * view_spread(view, dot(view.forward, position)) / view.focal_px;
        is_solid[i] = depth > 0;
        planes[i] = vec4(point.face_normal, -dot(position, point.face_normal)) / leeway_m;
        normals[i] = point.normal;
        reflected[i] = min(point.albedo + point.reflectance, 1);
    }

    mat4 open = any(is_solid) ? mean_openness(view, planes) : mat4(0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        uvec2 words = is_solid[i] ? light_left(normals[i], reflected[i], open[i]) : uvec2(0);
        if (all(lessThan(uvec2(own_pixel(i).xy), view.size)))
            imageStore(uint_images[params.result], own_pixel(i), words.xyxy);
    }
}
