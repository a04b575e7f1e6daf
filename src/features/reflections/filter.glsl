// Means of the texels round a glossy point, each weighed by how well its own pixel stands for that point.

struct reflection_sum {
    reflection sum;
    float total;
};

const reflection_sum NO_SUM = reflection_sum(reflection(vec3(0), 0, 0), 0);

// Never zero, so that a pixel that is like none of its neighbours gets their light and not a hole.
float likeness(gpu_view view, glossy_point point, ivec3 pixel, gloss lobe)
{
    float distance_m = distance_from_depth(view, texelFetch(textures[params.depth], pixel, 0).x);
    float slope_m = point.pixel_m / max(dot(point.lobe.normal, point.toward_eye), 0.05);
    float off_plane = (distance_m - point.distance_m) / (2 * slope_m * (length(vec2(pixel.xy - point.pixel.xy)) + 1));
    float turned = distance(lobe.normal, point.lobe.normal) / (0.02 + square(point.lobe.roughness));
    float rougher = (lobe.roughness - point.lobe.roughness) / 0.1;
    return max(1 / square(1 + square(off_plane) + square(turned) + square(rougher)), 1e-12);
}

// `square_place` counts squares of 2^level texels a side.
void take_texel(inout reflection_sum mean, gpu_view view, glossy_point point, gpu_texture source, ivec2 square_place,
                uint level, float weight)
{
    ivec3 texel = ivec3(square_place << level, point.pixel.z);
    if (weight == 0 || !is_inside(texel))
        return;

    // An undefined texel leads to a pixel of its own block, where none is glossy.
    uvec2 words = words_at(source, texel);
    ivec3 pixel = min(texel_owner(texel, words), ivec3(view.size - 1, texel.z));
    uvec2 lobe = words_at(params.lobes, pixel);
    if ((words.y & TEXEL_IS_FILLED) == 0 || lobe.y == 0)
        return;

    reflection taken = reflection_unpack(words);
    weight *= likeness(view, point, pixel, gloss_unpack(lobe));
    mean.sum.radiance += taken.radiance * weight;
    mean.sum.known += taken.known * weight;
    mean.sum.spread += taken.spread * weight;
    mean.total += weight;
}

// The point's own square is always among the four.
reflection_sum take_nearest(gpu_view view, glossy_point point, gpu_texture source, uint level)
{
    vec2 place = (vec2(point.pixel.xy) + 0.5) / (params.stride_px << level) - 0.5;
    reflection_sum mean = NO_SUM;
    for (int i = 0; i < (params.stride_px << level > 1 ? 4 : 1); i++) {
        ivec2 corner = ivec2(floor(place)) + ivec2(i % 2, i / 2);
        vec2 nearness = 1 - abs(place - corner);
        take_texel(mean, view, point, source, corner, level, nearness.x * nearness.y);
    }
    return mean;
}

// How far over the picture a lobe spreads the image of a point.
float lobe_radius_px(gpu_view view, glossy_point point, float spread)
{
    const float widest = 0.025; // Of the picture's height.
    return min(1.5 * square(point.lobe.roughness) * spread * eye_px(view), max(widest * view.size.y, 4));
}

// A spiral of taps. At a glancing angle a lobe is narrow across the plane that the ray lies in, and so is the spiral.
void take_disc(inout reflection_sum mean, gpu_view view, glossy_point point, gpu_texture source, float radius_px,
               uint taps)
{
    const float golden_angle = 2.39996323;
    vec3 leaning = point.lobe.normal - point.toward_eye * dot(point.lobe.normal, point.toward_eye);
    vec2 along = normalize_or(vec3(view_from_eye(view, leaning).xy, 0), vec3(0, 1, 0)).xy;
    float narrowing = clamp(dot(point.lobe.normal, point.toward_eye), 0.35, 1);
    mat2 shape = mat2(along, vec2(-along.y, along.x) * narrowing) * radius_px;

    float turn = 2 * PI * gradient_noise(point.pixel.xy + 5.588238 * (params.sample_number % 64 + taps));
    for (uint i = 0; i < taps; i++) {
        float angle = turn + i * golden_angle;
        vec2 tap_px = vec2(point.pixel.xy) + 0.5 + shape * vec2(cos(angle), sin(angle)) * sqrt((i + 0.5) / taps);
        take_texel(mean, view, point, source, ivec2(floor(tap_px / params.stride_px)), 0, 1);
    }
}

reflection mean_of(reflection_sum mean)
{
    if (mean.total == 0)
        return NO_REFLECTION;
    return reflection(mean.sum.radiance / mean.total, mean.sum.known / mean.total, mean.sum.spread / mean.total);
}

// False if the texel is empty.
bool open_found(ivec3 texel, out ivec3 pixel, out reflection seen)
{
    uvec2 words = words_at(params.found, texel);
    pixel = texel_owner(texel, words);
    seen = reflection_unpack(words);
    return (words.y & TEXEL_IS_FILLED) != 0;
}
