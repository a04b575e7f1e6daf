// A short ray through the picture.
//
// It visits every pixel on its way, so it needs no noise. Depth alone only names suspects: pixels that stand above the
// receiver's plane, and that the ray passes just behind. One casts a shadow if the ray also crosses the plane of its
// face. So no surface shades itself, two lit faces leave their crease clean, and a thing far in front hides nothing.
#include "features/contact/contact_shared.h"
#include "shading/gbuffer.glsl"
#include "shading/view.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(contact_params);

const float LENGTH_TEXELS = 10; // Several times what a map loses to its lift and its filter.
const float SHORTEST_PX = 8;
const float LONGEST_SHARE = 1.0 / 68; // Of the picture's height.
const float LONGEST_PX = 32;          // There is a step for each bit of a word.
const float THICKNESS_PX = 2;
const float LEAST_HEIGHT_PX = 0.25;
const float LEAST_LIT = 0.05;       // A cosine.
const float WIDEST_PENUMBRA_PX = 1; // The shadow is hard, so it ends where a true one's half width would pass this.

// What a pixel shows.
struct seen_point {
    ivec3 pixel;
    float depth;
    vec3 position; // In eye space.
    float pixel_m;
    uvec2 normals; // As the G-buffer has them.
    vec3 face_normal;
};

struct contact_ray {
    vec3 toward;
    float length_m;
    float texel_m;      // Of the light's shadow map, here.
    float spread;       // The tangent of the source's radius.
    bool passes_shades; // It is near enough to a lamp to meet that lamp's own shade.
};

seen_point see_point(gpu_view view, ivec3 pixel)
{
    float depth = texelFetch(textures[params.depth], pixel, 0).x;
    uvec2 normals = texelFetch(uint_textures[params.normals], pixel, 0).xy;
    return seen_point(pixel, depth, view_position(view, vec2(pixel.xy) + 0.5, depth),
                      view_spread(view, distance_from_depth(view, depth)) / view.focal_px, normals,
                      gbuffer_face_normal(normals));
}

// Few pixels need this.
surface surface_of(seen_point point)
{
    return gbuffer_unpack(point.normals, texelFetch(uint_textures[params.material], point.pixel, 0).xy);
}

// A GPU's sampler saves the arithmetic of a fetch, and the CPU driver's costs more. Past the edge, any depth will do.
float depth_near(gpu_view view, vec2 position_px, int layer)
{
    if (is_cpu_device)
        return texelFetch(textures[params.depth], ivec3(clamp(position_px, vec2(0), view.size - 1.0), layer), 0).x;
    vec3 place = vec3(position_px * (1.0 / view.size), layer);
    return textureLod(sampler2DArray(textures[params.depth], samplers[SAMPLER_NEAREST]), place, 0).x;
}

// A bit for each step, from the first. A `stride` is in pixels and depth, which are linear along a ray.
uint find_suspects(gpu_view view, seen_point point, vec3 stride, float steps)
{
    // How depth changes for a pixel's width toward the eye, and along the receiver's plane for a pixel each way.
    vec2 start_px = vec2(point.pixel.xy) + 0.5;
    vec3 normal = point.face_normal;
    float depth_per_px = (view.perspective > 0 ? point.depth : -view.depth_per_m) / view.focal_px;
    float depth_per_height = depth_per_px / max(-dot(normal, view_ray(view, start_px).direction), 1e-3);
    vec2 slope = -vec2(dot(normal, view.right), dot(normal, view.down)) * depth_per_height;

    // A coarse level of detail has dents that the true surface lacks.
    float least_height_px = max(LEAST_HEIGHT_PX, params.lighting.at[0].shadows.views.at[gl_WorkGroupID.z].gap);

    // All are measured from the ray's depth. A pixel's centre is up to half a pixel to the side of the ray.
    float plane = 0.5 * abs(abs(stride.x) > abs(stride.y) ? slope.y : slope.x) + least_height_px * depth_per_height;
    float plane_stride = dot(slope, stride.xy) - stride.z;
    float farthest = -0.5 * abs(stride.z);
    float nearest = THICKNESS_PX * depth_per_px - farthest;

    const uint batch = is_cpu_device ? 4 : 8; // Fetches that are waited for together.
    vec3 place = vec3(start_px, point.depth);
    uint suspects = 0;
    for (uint first = 0; first + 1 < steps; first += batch) {
        uint found = 0;
        [[unroll]] for (uint i = 0; i < batch; i++)
        {
            place += stride;
            plane += plane_stride;
            float height = depth_near(view, place.xy, point.pixel.z) - place.z;
            found |= height > max(plane, farthest) && height < nearest ? 1u << i : 0;
        }
        suspects |= found << first;
    }
    return suspects;
}

// How much of the light a suspect stops.
float cover_of(gpu_view view, seen_point point, contact_ray ray, ivec2 pixel)
{
    if (any(greaterThanEqual(uvec2(pixel), view.size)))
        return 0;

    seen_point met = see_point(view, ivec3(pixel, point.pixel.z));
    vec3 apart = met.position - point.position;
    bool crosses = dot(met.face_normal, apart) * dot(met.face_normal, ray.toward) > 0;
    uint role = surface_of(met).role;
    bool casts = role == ROLE_CASTS || (role == ROLE_MAY_BE_SHADE && !ray.passes_shades);
    float miss_px = length(cross(ray.toward, apart / point.pixel_m));
    return met.depth > 0 && crosses && casts ? saturate(2 - 2 * miss_px / THICKNESS_PX) : 0;
}

// The share of a contact shadow that a point takes. Near the terminator a smooth surface's facets would show, and the
// more so the more that they stray from its normal.
float receptiveness(seen_point point, vec3 toward)
{
    surface look = surface_of(point);
    float face_lit = dot(point.face_normal, toward);
    float lit = dot(look.normal, toward);
    lit = min(face_lit, lit - clamp(face_lit - lit, 0, 2 * LEAST_LIT));
    return look.receives_shadow && look.role != ROLE_GLOWS ? saturate(lit / LEAST_LIT - 1) : 0;
}

// The share of the light that the ray lets through. Its shadow fades over the far half.
float trace_contact(gpu_view view, seen_point point, contact_ray ray)
{
    float lit = dot(point.face_normal, ray.toward);
    if (lit <= LEAST_LIT)
        return 1;

    float longest_px = clamp(LONGEST_SHARE * view.size.y, SHORTEST_PX, LONGEST_PX);
    float length_px = min(clamp(LENGTH_TEXELS * ray.texel_m / point.pixel_m, SHORTEST_PX, longest_px),
                          WIDEST_PENUMBRA_PX * lit / max(ray.spread, 1e-6));
    if (view.perspective > 0)
        length_px = min(length_px, view.focal_px / 2); // It stays in front of the eye.

    vec2 start_px = vec2(point.pixel.xy) + 0.5;
    vec3 end = view_from_eye(view, point.position + ray.toward * min(length_px * point.pixel_m, ray.length_m));
    vec3 span = vec3(end.xy * (view.focal_px / view_spread(view, end.z)) + view.axis_px - start_px,
                     depth_from_distance(view, end.z) - point.depth);
    float steps = max(max(abs(span.x), abs(span.y)), 1e-6);
    vec3 stride = span / steps;
    steps = min(steps, longest_px);

    float hidden = 0;
    for (uint suspects = find_suspects(view, point, stride, steps); suspects != 0; suspects &= suspects - 1) {
        float step = findLSB(suspects) + 1;
        float fade = saturate(2 - 2 * step / steps);
        if (fade <= hidden)
            break;
        hidden = max(hidden, fade * cover_of(view, point, ray, ivec2(floor(start_px + step * stride.xy))));
    }
    return hidden > 0 ? 1 - hidden * receptiveness(point, ray.toward) : 1;
}
