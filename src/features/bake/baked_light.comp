#version 460
// Gives each pixel its baked light: from its lightmap if it has one, and otherwise from the probes round it.
#include "gpu/prelude.glsl"

#include "features/bake/texels.glsl"
#include "scene/cluster.glsl"
#include "shading/gbuffer.glsl"
#include "shading/indirect.glsl"
#include "shading/sky.glsl"
#include "shading/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(baked_light_params);

struct seen_point {
    vec3 position; // In eye space.
    vec3 normal, face_normal;
    float error_m; // How far it may lie from the surface that was baked.
    visible_cluster visible;
    uint triangle;
};

// The triangle at rest, in eye space.
struct seen_triangle {
    vec3 corner;
    mat2x3 edges;
    vec3 front; // Not of unit length.
    mat3x2 uvs;
};

seen_triangle open_triangle(gpu_view view, seen_point point)
{
    gpu_placement placement = params.instances.at[point.visible.instance].placement;
    mat3x4 rows = mat3x4(placement.cell_from_mesh[0], placement.cell_from_mesh[1], placement.cell_from_mesh[2]);
    cluster source = cluster_open(point.visible.data);
    uvec3 vertices = cluster_triangle(source, point.triangle);
    vec3 corner = cluster_position(source, vertices.x);

    seen_triangle found;
    found.corner = eye_from_world(view, placement.cell, vec4(corner, 1) * rows);
    found.edges = mat2x3(vec4(cluster_position(source, vertices.y) - corner, 0) * rows,
                         vec4(cluster_position(source, vertices.z) - corner, 0) * rows);
    found.front = cross(found.edges[0], found.edges[1]) * ((placement.flags & INSTANCE_MIRRORED) != 0 ? -1 : 1);
    found.uvs =
        mat3x2(cluster_uv(source, 1, vertices.x), cluster_uv(source, 1, vertices.y), cluster_uv(source, 1, vertices.z));
    return found;
}

sheet_point on_own_uvs(gpu_view view, seen_point point, instance_lightmap lightmap, vec3 steps)
{
    seen_triangle drawn = open_triangle(view, point);
    vec2 weights = inverse(transpose(drawn.edges) * drawn.edges) * ((point.position - drawn.corner) * drawn.edges);
    vec2 uv = clamp(drawn.uvs * vec3(1 - weights.x - weights.y, weights), 0, 1);
    uint is_back = uint(dot(drawn.front, point.face_normal) < 0);
    return sheet_point(SHEET_OF_UVS(lightmap.level_and_part >> LIGHTMAP_PART_SHIFT, is_back),
                       vec3(UV_COLUMN(uv, lightmap.uv_scale), UV_HEIGHT(steps)), vec2(0), 4);
}

sheet_point on_side(uint level, uint axis, vec3 steps, vec3 normal)
{
    steps = axis == 0 ? steps.yzx : axis == 1 ? steps.zxy : steps;
    normal = axis == 0 ? normal.yzx : axis == 1 ? normal.zxy : normal;
    return sheet_point(SHEET_OF_SIDE(level, 2 * axis + uint(normal.z < 0)), steps, -normal.xy / normal.z, 1.4);
}

// The side that a surface faces most comes first, and any that it faces nearly as much is blended in. A coarse triangle
// may face another side than those that it stands for, so the rest are tried while nothing is found.
baked_light light_from_lightmap(gpu_view view, gpu_baked_set set, gpu_baked_region region, seen_point point,
                                vec3 texels)
{
    const float blended_from = 0.85;
    instance_lightmap lightmap = set.lightmaps.at[point.visible.instance];
    baked_light sum = NO_BAKED_LIGHT;
    if (lightmap.level_and_part == 0)
        return sum;

    uint level = lightmap.level_and_part % (1 << LIGHTMAP_PART_SHIFT) - 1;
    bool has_own_uvs = (variant & BAKED_OWN_UVS) != 0 && lightmap.uv_scale > 0;
    vec3 steps = texels * (1 << level);
    vec3 shares = abs(point.face_normal) / largest(abs(point.face_normal));
    for (uint turn = 0; turn < (has_own_uvs ? 1 : 3); turn++) {
        float share = largest(shares);
        if (share < (sum.weight > 0 ? blended_from : 0.2))
            break;

        uint axis = shares.x == share ? 0 : shares.y == share ? 1 : 2;
        shares = mix(shares, vec3(0), equal(uvec3(axis), uvec3(0, 1, 2)));
        sheet_point place =
            has_own_uvs ? on_own_uvs(view, point, lightmap, steps) : on_side(level, axis, steps, point.face_normal);
        place.leeway += 2 * point.error_m * set.texels_per_m * (1 << level);
        add_mean(sum, read_lightmap(region, place, point.normal), max(share - blended_from, 1e-4));
    }
    return sum;
}

// Fine probes lie only near surfaces, and coarse ones fill in where they end.
baked_light light_from_probes(gpu_baked_region region, vec3 texels, vec3 normal)
{
    baked_light sum = NO_BAKED_LIGHT;
    for (uint is_coarse = 0; is_coarse < 2 && sum.weight < 0.999; is_coarse++) {
        float coverage;
        baked_light found = read_probes(region, is_coarse, texels, normal, coverage);
        add_mean(sum, found, (1 - sum.weight) * saturate(1.05 * coverage));
    }
    return sum;
}

// Its weight is 0 where nothing was baked.
baked_light light_from_set(gpu_view view, gpu_baked_set set, seen_point point, float unoccluded)
{
    const float probe_lift = 0.4; // In texels. It takes a point that lies on a wall off that wall's fence.
    baked_eye eye = set.eyes.at[gl_WorkGroupID.z];
    vec3 texels = eye.texels + point.position * set.texels_per_m;
    vec3 regions = floor(texels / REGION_TEXELS);
    gpu_baked_region region = find_region(set, eye.region + ivec3(regions));
    if (gpu_address(region.slots) == 0)
        return NO_BAKED_LIGHT;

    texels -= regions * REGION_TEXELS;
    baked_light found = light_from_lightmap(view, set, region, point, texels);
    if (found.weight > 0)
        return found;

    found = light_from_probes(region, clamp(texels + point.face_normal * probe_lift, 0, REGION_TEXELS), point.normal);
    found.diffuse *= unoccluded;
    found.sky_share *= unoccluded;
    return found;
}

// False for the sky.
bool see_point(gpu_view view, ivec3 pixel, out seen_point point)
{
    const bool is_layer = (variant & BAKED_LAYER) != 0;
    uvec2 seen = params.pixels.at[(pixel.z * view.size.y + pixel.y) * view.size.x + pixel.x];
    if (seen.y == 0)
        return false;

    float depth = is_layer ? uintBitsToFloat(seen.y) : texelFetch(textures[params.depth], pixel, 0).x;
    point.position = view_position(view, vec2(pixel.xy) + 0.5, depth);
    point.error_m = params.error_px * view_spread(view, length(point.position)) / view.focal_px;
    point.visible = params.clusters.at[seen.x >> VISIBILITY_TRIANGLE_BITS];
    point.triangle = seen.x % CLUSTER_MAX_TRIANGLES;
    if (is_layer) {
        vec3 sight = view_ray(view, vec2(pixel.xy) + 0.5).direction;
        vec3 front = normalize_or(open_triangle(view, point).front, normalize(sight));
        point.normal = point.face_normal = dot(front, sight) < 0 ? front : -front;
    } else {
        surface solid = gbuffer_unpack(texelFetch(uint_textures[params.normals], pixel, 0).xy,
                                       texelFetch(uint_textures[params.material], pixel, 0).xy);
        point.normal = solid.normal;
        point.face_normal = solid.face_normal;
    }
    return true;
}

// A reflection finds more of the sky the more that it points along the bent normal, unless all is open or none is.
float sky_in_reflection(baked_light light, seen_point point, vec3 sight)
{
    float turn = dot(normalize_or(light.bend, point.normal) - point.normal, reflect(sight, point.normal));
    return light.sky_share > 0 ? pow(light.sky_share, exp2(-1.5 * turn)) : 0;
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    seen_point point;
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;
    if (!see_point(view, pixel, point)) {
        imageStore(uint_images[params.result], pixel, uvec4(0));
        return;
    }

    ambience unbaked = ambience(false, vec3(0), 1);
    if (params.unbaked != NO_INDIRECT)
        unbaked = ambience_unpack(texelFetch(uint_textures[params.unbaked], pixel, 0).xy);

    // What hides bounced light gives about half as much back.
    baked_light sum = NO_BAKED_LIGHT;
    float shadow = 0;
    for (uint i = 0; i < params.set_count; i++) {
        gpu_baked_set set = params.sets.at[i];
        baked_light found = light_from_set(view, set, point, mix(1, unbaked.sky_share, 0.5));
        add_mean(sum, found, set.weight);
        shadow += found.weight > 0 ? set.sun_weight * (1 - found.sun_share / found.weight) : 0;
    }

    if (sum.weight < 0.999) {
        vec3 open = unbaked.is_known ? unbaked.diffuse : sky_ambient(params.lighting.at[0].sky, point.normal);
        add_baked(sum, baked_light(open, unbaked.sky_share, point.normal, 1, 1), 1 - sum.weight);
    }
    float sky_share = sky_in_reflection(sum, point, normalize(view_ray(view, vec2(pixel.xy) + 0.5).direction));
    imageStore(uint_images[params.result], pixel, ambience_pack(sum.diffuse, sky_share).xyxy);
    if (params.shadowmask != NO_SHADOWMASK)
        imageStore(images[params.shadowmask], pixel, vec4(1 - shadow));
}
