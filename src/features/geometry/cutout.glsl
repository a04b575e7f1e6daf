// Alpha masks, for both rasterisers.
#include "scene/material.glsl"

#ifdef AS_TEMPLATE
#include "scene/seen_surface.glsl"
#endif

// A corner's u, v, vertex alpha and 1, scaled as the corner is. These are linear on the screen once the corner has w
// = 1. For a user's surface function, the weights of the triangle's second and third corners stand for u and v.
vec4 cutout_corner(visible_cluster visible, gpu_material_pointer material, uint id, uint vertex, vec4 corner)
{
    cluster source = cluster_open(visible.data);
    gpu_texture_use use = material.at[0].maps[SLOT_BASE_COLOR];
    vec2 uv = transform_uv(use, cluster_uv(source, use.sampler_and_set & 1, vertex), 1);
    float alpha = cluster_has_colors(source) ? cluster_color(source, vertex).a : 1;
    if (user_cuts)
        uv = vec2(equal(cluster_triangle(source, id % CLUSTER_MAX_TRIANGLES).yz, uvec2(vertex)));

    // Before it was scaled, a corner had a constant z in perspective, and a constant w otherwise.
    float scale = params.views.at[VISIBLE_VIEW(visible)].perspective > 0 ? corner.z : corner.w;
    return vec4(uv, alpha, 1) * scale;
}

struct cutout {
    bool is_textured;
    gpu_texture_entry entry;
    gpu_texture_use use;
    float alpha;
    float cutoff;
    bool is_blended;
#ifdef AS_TEMPLATE
    visible_cluster visible;
    hit triangle;
#endif
};

gpu_material_pointer cutout_material(visible_cluster visible)
{
    return SKIP(gpu_material, params.scene.materials, params.scene.instances.at[visible.instance].material);
}

cutout cutout_open(visible_cluster visible, uint id)
{
    gpu_material_pointer material = cutout_material(visible);
    cutout mask;
    mask.is_textured = material_has(material, SLOT_BASE_COLOR);
    mask.use = material.at[0].maps[SLOT_BASE_COLOR];
    mask.entry = gpu_texture_entry(0, 0);
    if (mask.is_textured)
        mask.entry = params.scene.texture_table.at[mask.use.entry];
    mask.alpha = material.at[0].base_color.a;
    mask.is_blended = (material.at[0].flags & MATERIAL_BLENDED) != 0 && params.layer_count > 0;
    mask.cutoff = mask.is_blended ? SOLID_ALPHA : material.at[0].alpha_cutoff;
#ifdef AS_TEMPLATE
    const float cutoff_of_opaque = 0.5;
    if (user_cuts) {
        gpu_instance instance = params.scene.instances.at[visible.instance];
        posed_instance posed =
            instance_pose(params.scene, instance, params.views.at[VISIBLE_VIEW(visible)], material_programs);
        mask.visible = visible;
        cluster source = cluster_open(visible.data);
        mask.triangle = hit_open(source, posed, cluster_triangle(source, id % CLUSTER_MAX_TRIANGLES));
        mask.cutoff = mask.cutoff > 0 ? mask.cutoff : cutoff_of_opaque;
    }
#endif
    return mask;
}

#ifdef AS_TEMPLATE
// The whole surface is asked for, and the driver drops all that alpha does not depend on.
float user_alpha(cutout mask, vec2 weights, mat2 footprint)
{
    const mat2x3 all_from_two = mat2x3(-1, 1, 0, -1, 0, 1);
    gpu_view view = params.views.at[VISIBLE_VIEW(mask.visible)];
    hit found = mask.triangle;
    found.weights = vec3(1, 0, 0) + all_from_two * weights;
    found.weights_across = all_from_two * footprint[0];
    found.weights_down = all_from_two * footprint[1];
    found.toward_eye = view.perspective > 0 ? -normalize(found.now * found.weights) : -view.forward;
    found.sees_winding_side = dot(found.toward_eye, found.winding_normal) > 0;
    found.distance_m = 0;
    return resolve_hit(params.scene, view, mask.visible, uvec2(0), found, MATERIAL_DEFORMED).base_color.a;
}
#endif

const float FEWEST_MASK_TEXELS = 1024; // A smaller mip cannot keep the share of the texture that is solid.

// `value` is an interpolated cutout_corner, and the other two are its change for a pixel across and down. The mip is
// chosen by the pixel's area, which keeps slanted leaves sharp at the cost of a single tap.
float cutout_alpha(cutout mask, vec4 value, vec4 across, vec4 down)
{
    vec3 here = value.xyz / value.w;
    mat2 footprint = mat2(across.xy - here.xy * across.w, down.xy - here.xy * down.w) / value.w;
#ifdef AS_TEMPLATE
    if (user_cuts)
        return user_alpha(mask, here.xy, footprint);
#endif

    float alpha = mask.alpha * here.z;
    if (mask.is_textured) {
        float area = min(abs(determinant(footprint)), 1.0 / FEWEST_MASK_TEXELS);
        float mip = 0.5 * log2(max(area * mask.entry.texel_count, 1e-9));
        alpha *= textureLod(SAMPLER_OF(mask.entry, mask.use), here.xy, mip).a;
    }
    return alpha;
}

bool cutout_is_solid(cutout mask, float alpha)
{
    return alpha >= mask.cutoff * (1 - 1e-5); // An alpha that equals the cutoff must survive the division above.
}
