// Writes a resolved surface to the G-buffer, or to an AOV.

vec3 aov_value(resolved result, uint shown)
{
    switch (shown) {
    case SHOW_DEPTH:
        return vec3(result.distance_m + result.dent_m);
    case SHOW_NORMAL:
        return result.point.normal;
    case SHOW_ALBEDO:
        return result.base_color.rgb;
    case SHOW_VELOCITY:
        return vec3(result.velocity_px, 0);
    default:
        return vec3(result.numbers[shown - SHOW_OBJECT]);
    }
}

void write_surface(resolve_outputs to, bool is_aov, gpu_view view, ivec3 pixel, resolved result)
{
    if (is_aov) {
        imageStore(images[to.aov], pixel, vec4(aov_value(result, to.shown), 0));
        return;
    }

    uvec2 normals, material;
    gbuffer_pack(result.point, normals, material);
    imageStore(images[to.depth], pixel, vec4(max(depth_from_distance(view, result.distance_m), 1e-30)));
    imageStore(uint_images[to.normals], pixel, normals.xyxy);
    imageStore(uint_images[to.material], pixel, material.xyxy);
    imageStore(images[to.velocity], pixel, result.velocity_px.xyxy);
}
