// Lights a surface that was resolved from the visibility buffer or from a layer.
#include "features/forward/forward_shared.h"
#include "scene/pixel_samples.glsl"
#include "scene/seen_surface.glsl"
#include "shading/lighting.glsl"

layout(local_size_x = MATERIAL_TILE_PX, local_size_y = MATERIAL_TILE_PX) in;
PARAMETERS(forward_params);

const uint program = variant % MATERIAL_PROGRAMS;
const uint served_programs = variant % FORWARD_LISTED;
const bool is_multisampled = (variant & FORWARD_MULTISAMPLED) != 0;
const bool has_other_models = (variant & FORWARD_OTHER_MODELS) != 0;
const bool has_skin = (variant & FORWARD_SKIN) != 0;
const uint sample_count = is_multisampled ? MULTISAMPLES : 1;

gpu_lighting open_lighting()
{
    gpu_lighting light = params.lighting.at[0];
    light.shadows.method = variant >> FORWARD_FILTER_SHIFT;
    if ((variant & FORWARD_PROBES) == 0)
        light.probes = gpu_probe_view_pointer(0ul);
    return light;
}

uint plane_place(gpu_view view, ivec3 pixel, uint plane)
{
    return place_in_planes(uvec3(view.size, params.view_count), pixel, plane);
}

// A record has what the G-buffer would. A rich material's further lobes, and glass, are the material's own.
void apply_record(surface_record record, bool has_moved, inout resolved result)
{
    surface own = result.point;
    result.point = gbuffer_unpack(record.surface.xy, record.surface.zw);
    if (program == MATERIAL_RICH) {
        result.point.is_rich = own.is_rich;
        result.point.rich = own.rich;
        result.point.rich.coat_normal = has_moved ? result.point.normal : own.rich.coat_normal;
    }
    result.base_color.a = record.alpha;
    result.distance_m = record.distance_m;
    result.velocity_px = unpackHalf2x16(record.velocity_px);
}

// `plane` counts the samples, and then the layers. Where a shader's record was lost, its material stands in.
resolved resolve_sample(gpu_view view, ivec3 pixel, uint plane, pixel_sample taken, vec2 position_px)
{
    const bool needs_material = program == MATERIAL_RICH || (variant & FORWARD_GLASS) != 0;
    uint index = NO_RECORD;
    if ((variant & FORWARD_RECORDS) != 0 && is_shaded(taken.visible))
        index = params.extras.at[0].record_places.at[plane_place(view, pixel, plane)];
    bool has_moved = index != NO_RECORD && (VISIBLE_FLAGS(taken.visible) & PROGRAM_DEFORMED) != 0;

    resolved result;
    if (index == NO_RECORD || needs_material) {
        hit found =
            seen_hit(params.scene, view, taken.visible, taken.seen, position_px, params.footprint_px, served_programs);
        if (has_moved) {
            vec2 weights = unpackUnorm2x16(params.extras.at[0].records.at[index].weights);
            found.weights = vec3(1 - weights.x - weights.y, weights);
        }
        result = resolve_hit(params.scene, view, taken.visible, taken.seen, found, served_programs);
    }
    if (index != NO_RECORD) {
        uint material = params.scene.instances.at[taken.visible.instance].material;
        result.material = SKIP(gpu_material, params.scene.materials, material);
        apply_record(params.extras.at[0].records.at[index], has_moved, result);
    }
    return result;
}

// Its `sun_shares` are still to be filled.
lit_place place_of(gpu_view view, ivec3 pixel, vec2 position_px, float distance_m)
{
    ray sight = view_ray(view, position_px);
    return lit_place(sight.origin + sight.direction * distance_m, -normalize(sight.direction), distance_m, pixel.xy,
                     pixel.z, vec4(1));
}

bool is_unlit(surface point)
{
    return has_other_models && point.model == MODEL_UNLIT;
}

vec3 light_forward(gpu_lighting light, surface point, lit_place place, out uint chief)
{
    const uint served = has_skin                   ? LOBES_SKIN
                        : program == MATERIAL_RICH ? LOBES_RICH
                        : has_other_models         ? LOBES_THIN
                                                   : LOBES_STANDARD;
    chief = 0;
    if (is_unlit(point))
        return unlit_radiance(light, params.views.at[place.view_index], point);
    return light_surface(light, point, place, (variant & FORWARD_LAMP_SHADOWS) != 0, served, chief);
}
