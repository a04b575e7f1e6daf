#version 460
// The template of a user's material: resolves the shader's own samples and layers, in its own tiles. The first sample
// goes to the G-buffer, and whatever is lit forward goes to a record. The variant is the costliest material program.
#include "gpu/prelude.glsl"

#include "features/resolve/user_planes.glsl"

#include "features/resolve/outputs.glsl"

void keep_record(user_material_job job, uint place, resolved result, vec3 weights)
{
    uint index = list_append(job.records, 1);
    bool fits = index < job.records.at[0].capacity;
    job.places.at[place] = fits ? index : NO_RECORD;
    if (!fits)
        return;

    uvec2 normals, material;
    gbuffer_pack(result.point, normals, material);
    surface_record_pointer(job.records.at[0].items).at[index] =
        surface_record(uvec4(normals, material), result.distance_m, result.base_color.a,
                       packHalf2x16(result.velocity_px), packUnorm2x16(weights.yz));
}

// As forward.comp does, a multisampled pixel takes each of its triangles once, and at its centre if that fills it.
void resolve_plane(user_material_job job, ivec3 pixel, uint plane, pixel_sample taken)
{
    bool is_solid = plane < job.samples;
    uint alike = is_solid ? samples_like(solid_planes(job), pixel, taken, job.samples) : 0;
    if (is_solid && findLSB(alike) != plane)
        return;

    bool is_centred = job.samples > 1 && bitCount(alike) == job.samples;
    vec2 position_px = vec2(pixel.xy) + 0.5 + (is_centred ? FIRST_SAMPLE_TO_CENTRE_PX : vec2(0));
    gpu_view view = job.views.at[(is_solid ? plane : 0) * job.size.z + pixel.z];
    hit found = seen_hit(params.scene, view, taken.visible, taken.seen, position_px, job.footprint_px, variant);
    resolved result = resolve_hit(params.scene, view, taken.visible, taken.seen, found, variant);

    if (!is_solid || (job.recorded_programs >> material_program(taken.visible) & 1) != 0)
        keep_record(job, place_in_planes(job.size, pixel, plane), result, found.weights);
    if (is_centred)
        result.distance_m = distance_from_depth(view, uintBitsToFloat(taken.seen.y));
    if (plane == 0)
        write_surface(params.outputs, params.is_aov != 0, view, pixel, result);
}

void main()
{
    user_material_job job = params.job.at[0];
    uvec3 tile;
    if (!list_tile_at(SKIP(gpu_list, params.tiles, params.shader), tile))
        return;

    ivec3 pixel = ivec3(tile.xy * MATERIAL_TILE_PX + gl_LocalInvocationID.xy, tile.z);
    for (uint plane = 0; plane < job.plane_count && all(lessThan(pixel.xy, job.size.xy)); plane++) {
        pixel_sample taken = take_plane(job, pixel, plane);
        if (shader_of(taken) == params.shader)
            resolve_plane(job, pixel, plane, taken);
    }
}
