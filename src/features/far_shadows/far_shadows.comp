#version 460
// A sun's mask has full light for the share of a pixel that no cascade holds. This shades that share by the meshes'
// distance fields. A group walks the spatial tree once for all its pixels, with a thread for each child of a branch and
// for each 2 x 2 pixels, so there is no list of casters to overflow.
#include "gpu/prelude.glsl"

#include "features/far_shadows/far_shadows_shared.h"
#include "features/far_shadows/field.glsl"
#include "features/far_shadows/tile_shaft.glsl"
#include "scene/bounds.glsl"
#include "shading/gbuffer.glsl"
#include "shading/shadow.glsl"

layout(local_size_x = 8, local_size_y = BRANCH_WIDTH / 8) in;
PARAMETERS(far_shadows_params);

shared uint votes[3][2];
shared placed_field casters[BRANCH_WIDTH];
uint ballot_count = 0;

// A bit for each thread. The boxes take turns, so that one can be emptied while another is still being read.
uvec2 group_ballot(bool vote)
{
    uint thread = gl_LocalInvocationIndex;
    uint box = ballot_count++ % 3;
    if (thread < 2)
        votes[(box + 1) % 3][thread] = 0;
    if (vote)
        atomicOr(votes[box][thread / 32], 1u << thread % 32);
    barrier();
    return uvec2(votes[box][0], votes[box][1]);
}

uint take_lowest(inout uvec2 bits)
{
    uint lowest = bits.x != 0 ? findLSB(bits.x) : 32 + findLSB(bits.y);
    bits &= bits - uvec2(1, bits.x == 0);
    return lowest;
}

uint child_of(uint branch, uint place)
{
    return SKIP(gpu_branch, params.tree.branches, branch).at[0].children[place];
}

bool has_own_child(uint branch)
{
    return gl_LocalInvocationIndex < SKIP(gpu_branch, params.tree.branches, branch).at[0].count;
}

bool branch_may_cast(shaft bounds, gpu_view view, uint branch)
{
    gpu_box box = params.tree.boxes.at[branch];
    return (box.flags & INSTANCE_CASTS_SHADOW) != 0 &&
           shaft_meets(bounds, box_volume(eye_from_world(view, box.cell, box.centre), box.half_size));
}

// Leaves its field in the thread's place among the casters.
bool instance_may_cast(shaft bounds, gpu_view view, gpu_view_shadows maps, uint index)
{
    gpu_instance instance = params.scene.instances.at[index];
    const uint telling = INSTANCE_CASTS_SHADOW | INSTANCE_HIDDEN | INSTANCE_GLASS | INSTANCE_GRASS;
    if ((instance.placement.flags & telling) != INSTANCE_CASTS_SHADOW)
        return false;

    gpu_mesh mesh = params.scene.meshes.at[instance.mesh];
    pose posed = pose_of(instance.placement, view, gpu_wave(vec3(0), 0, vec3(0), 0), vec2(0));
    volume held = instance_volume(instance, mesh, posed);
    float radius_px = held.radius / (maps.pixel_m + maps.pixel_per_m * length(held.centre));
    float opacity = saturate(4 * radius_px - 1); // What is under a pixel wide hides most of its own shadow.
    if (opacity == 0 || !shaft_meets(bounds, held) ||
        (object_layers(params.scene, instance) & ~maps.hidden_layers) == 0)
        return false;

    gpu_material_pointer material = SKIP(gpu_material, params.scene.materials, instance.material);
    if (material.at[0].base_color.a < material.at[0].alpha_cutoff)
        return false;

    mesh_field_pointer field = SKIP(mesh_field, mesh_field_pointer(uint64_t(mesh.clusters)), -1);
    mat3 eye_from_field = pose_linear(posed) * field.at[0].step;
    if (!(abs(determinant(eye_from_field)) > 1e-30))
        return false;

    casters[gl_LocalInvocationIndex] = placed_field(inverse(eye_from_field), held.centre, held.radius, field, opacity);
    return true;
}

bool passes_near(vec3 start, vec3 toward, float spread, vec3 centre, float radius_m)
{
    float along_m = dot(centre - start, toward);
    float reach_m = 1.1 * radius_m + min(spread * (along_m + radius_m), radius_m);
    return along_m > -radius_m && distance(start + along_m * toward, centre) < reach_m;
}

ivec3 own_pixel(uint corner)
{
    return ivec3(FAR_QUAD_PX * gl_GlobalInvocationID.xy + uvec2(corner % FAR_QUAD_PX, corner / FAR_QUAD_PX),
                 gl_WorkGroupID.z);
}

// Threads first list their own casters, so that they then march together though their casters differ.
float trace_casters(uvec2 found, uint corner, vec3 start, gpu_sun sun, gpu_view_shadows maps, float light)
{
    uvec2 near = uvec2(0);
    while (found != uvec2(0)) {
        uint caster = take_lowest(found);
        if (passes_near(start, sun.toward, sun.spread, casters[caster].centre, casters[caster].radius_m))
            near |= uvec2(caster < 32, caster >= 32) << caster % 32;
    }
    if (near == uvec2(0))
        return light;

    surface seen = gbuffer_unpack(texelFetch(uint_textures[params.normals], own_pixel(corner), 0).xy,
                                  texelFetch(uint_textures[params.material], own_pixel(corner), 0).xy);
    float gap_m = (0.1 + maps.gap) * (maps.pixel_m + maps.pixel_per_m * length(start));
    sun_ray ray = sun_ray(start, sun.toward, shadowed_side(seen, sun.toward), sun.spread, gap_m);
    while (near != uvec2(0) && light > 0)
        light *= field_light(casters[take_lowest(near)], ray);
    return light;
}

// `light` is 0 for a pixel that needs nothing.
vec4 walk_tree(shaft bounds, gpu_view view, gpu_view_shadows maps, gpu_sun sun, mat4x3 positions, vec4 light)
{
    uint thread = gl_LocalInvocationIndex;
    for (uint first = 0; first < params.node_count; first += BRANCH_WIDTH) {
        uvec2 nodes = group_ballot(first + thread < params.node_count &&
                                   branch_may_cast(bounds, view, params.nodes.at[first + thread]));
        while (nodes != uvec2(0)) {
            uint node = params.nodes.at[first + take_lowest(nodes)];
            uvec2 leaves = group_ballot(has_own_child(node) && branch_may_cast(bounds, view, child_of(node, thread)));
            while (leaves != uvec2(0)) {
                uint leaf = child_of(node, take_lowest(leaves));
                uvec2 found =
                    group_ballot(has_own_child(leaf) && instance_may_cast(bounds, view, maps, child_of(leaf, thread)));
                if (found == uvec2(0))
                    continue;

                [[dont_unroll]] for (uint corner = 0; corner < 4; corner++)
                {
                    if (light[corner] > 0)
                        light[corner] = trace_casters(found, corner, positions[corner], sun, maps, light[corner]);
                }
                barrier();
            }
        }
    }
    return light;
}

void main()
{
    if (gl_LocalInvocationIndex < 2)
        votes[0][gl_LocalInvocationIndex] = 0;
    barrier();

    gpu_view view = params.views.at[gl_WorkGroupID.z];
    gpu_view_shadows maps = params.shadows.at[gl_WorkGroupID.z];
    gpu_cascade_pointer cascades = SKIP(gpu_cascade, maps.cascades, params.sun_index * CASCADE_COUNT);
    mat4x3 positions = mat4x3(0);
    vec4 unheld = vec4(0);
    [[unroll]] for (uint corner = 0; corner < 4; corner++)
    {
        ivec3 pixel = own_pixel(corner);
        float depth = all(lessThan(pixel.xy, view.size)) ? texelFetch(textures[params.depth], pixel, 0).x : 0;
        if (depth > 0 && texelFetch(textures[params.sun_mask], pixel, 0)[params.sun_index] > 0) {
            positions[corner] = view_position(view, vec2(pixel.xy) + 0.5, depth);
            unheld[corner] = cascades_miss(cascades, positions[corner]);
        }
    }
    if (group_ballot(unheld != vec4(0)) == uvec2(0))
        return;

    gpu_sun sun = params.sun.at[0];
    bvec4 receives = greaterThan(unheld, vec4(0));
    vec2 middle = (gl_WorkGroupID.xy + 0.5) * gl_WorkGroupSize.xy * FAR_QUAD_PX;
    vec3 sight = normalize(view_position(view, middle, 0.25) - view_position(view, middle, 0.5));
    shaft bounds = shaft_from(receives, positions, sight, sun.toward, sun.spread);
    vec4 lost = unheld * (1 - walk_tree(bounds, view, maps, sun, positions, vec4(receives)));
    [[unroll]] for (uint corner = 0; corner < 4; corner++)
    {
        if (lost[corner] > 0) {
            vec4 mask = texelFetch(textures[params.sun_mask], own_pixel(corner), 0);
            mask[params.sun_index] = max(mask[params.sun_index] - lost[corner], 0);
            imageStore(images[params.result], own_pixel(corner), mask);
        }
    }
}
