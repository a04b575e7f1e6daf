// Alpha masks, for both rasterisers.
#include "scene/material.glsl"

// A corner's u, v, vertex alpha and 1, scaled as the corner is. These are linear on the screen once the corner has w
// = 1.
vec4 cutout_corner(visible_cluster visible, gpu_material_pointer material, uint vertex, vec4 corner)
{
    cluster source = cluster_open(visible.data);
    gpu_texture_use use = material.at[0].maps[SLOT_BASE_COLOR];
    vec2 uv = transform_uv(use, cluster_uv(source, use.sampler_and_set & 1, vertex), 1);
    float alpha = cluster_has_colors(source) ? cluster_color(source, vertex).a : 1;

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
};

gpu_material_pointer cutout_material(visible_cluster visible)
{
    return SKIP(gpu_material, params.scene.materials, params.scene.instances.at[visible.instance].material);
}

cutout cutout_open(gpu_material_pointer material)
{
    cutout mask;
    mask.is_textured = material_has(material, SLOT_BASE_COLOR);
    mask.use = material.at[0].maps[SLOT_BASE_COLOR];
    mask.entry = gpu_texture_entry(0, 0);
    if (mask.is_textured)
        mask.entry = params.scene.texture_table.at[mask.use.entry];
    mask.alpha = material.at[0].base_color.a;
    mask.is_blended = (material.at[0].flags & MATERIAL_BLENDED) != 0 && params.layer_count > 0;
    mask.cutoff = mask.is_blended ? SOLID_ALPHA : material.at[0].alpha_cutoff;
    return mask;
}

const float FEWEST_MASK_TEXELS = 1024; // A smaller mip cannot keep the share of the texture that is solid.

// `value` is an interpolated cutout_corner, and the other two are its change for a pixel across and down. The mip is
// chosen by the pixel's area, which keeps slanted leaves sharp at the cost of a single tap.
float cutout_alpha(cutout mask, vec4 value, vec4 across, vec4 down)
{
    vec3 here = value.xyz / value.w;
    float alpha = mask.alpha * here.z;
    if (mask.is_textured) {
        mat2 footprint = mat2(across.xy - here.xy * across.w, down.xy - here.xy * down.w) / value.w;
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
