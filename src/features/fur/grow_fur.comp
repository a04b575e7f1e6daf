#version 460
// Each thread finds where a tuft grows and how it bends, and lists it if it shows.
#include "gpu/prelude.glsl"

#include "features/fur/tuft.glsl"
#include "scene/attributes.glsl"

layout(local_size_x = TUFTS_IN_A_GROUP) in;

struct follicle {
    hit on;
    mat3 turn; // From the mesh's axes to the eye's, at this place.
    vec3 position, normal;
};

mat3 triangle_frame(mat3 corners, float mirror)
{
    vec3 along = normalize_or(corners[1] - corners[0], vec3(1, 0, 0));
    vec3 normal = normalize_or(cross(along, normalize_or(corners[2] - corners[0], along)), vec3(0, 1, 0));
    return mat3(along, cross(normal, along), normal * mirror);
}

// `share` is of the mesh's area, in 32 bits. Tufts' ranks are that reversed, so the first of any number lie evenly, and
// each keeps its place as more are drawn.
follicle find_follicle(fur_patch own, gpu_instance instance, gpu_view view, uint share, uint rank)
{
    const uint golden = 0x9e3779b9u;
    uint index = 0;
    for (uint count = own.triangle_count; count > 1; count -= count / 2)
        index += own.triangles.at[index + count / 2].start <= share ? count / 2 : 0;
    area_triangle triangle = own.triangles.at[index];
    uint end = index + 1 < own.triangle_count ? own.triangles.at[index + 1].start : ~0u;

    follicle made;
    cluster source = cluster_open(params.scene.meshes.at[instance.mesh].pages.at[CLUSTER_PAGE(triangle)] +
                                  CLUSTER_OFFSET_BYTES(triangle));
    made.on = hit_open(source, instance_pose(params.scene, instance, view, MATERIAL_DEFORMED | MATERIAL_PLANTS),
                       uvec3(triangle.vertices, triangle.vertices >> 8, triangle.vertices >> 16) & 255);
    float outward = sqrt(float(share - triangle.start) / max(float(end - triangle.start), 1));
    float across = unit_from_bits(rank * golden);
    made.on.weights = vec3(1 - outward, outward * across, outward * (1 - across));
    made.position = made.on.now * made.on.weights;

    vec3 normal = vec3(0);
    [[unroll]] for (int i = 0; i < 3; i++) normal +=
        direction_from_octahedral(unpackSnorm2x16(triangle.normals[i])) * made.on.weights[i];
    made.turn = triangle_frame(made.on.now, (instance.placement.flags & INSTANCE_MIRRORED) != 0 ? -1 : 1) *
                transpose(triangle_frame(made.on.rest, 1));
    made.normal = normalize_or(made.turn * normal, made.turn[1]);
    return made;
}

// Averaged over about this width.
vec4 texel_under(follicle at, gpu_texture_use use, float width_m)
{
    uint set = use.sampler_and_set & 1;
    mat3x2 uv_from_step = hit_uv_from_step(at.on, set);
    mat3 axes = frame_around(at.normal) * width_m;
    varying_uv uv = varying_uv(corner_uvs(at.on, set) * at.on.weights, uv_from_step * axes[0], uv_from_step * axes[1]);
    return texel_at(params.scene, use, transform_uv(use, uv));
}

vec4 coat_texel(gpu_coat_pointer coat, uint map, follicle at, float width_m, vec4 absent)
{
    return (coat.at[0].has_maps >> map & 1) != 0 ? texel_under(at, coat.at[0].maps[map], width_m) : absent;
}

vec4 color_under(follicle at, gpu_instance instance, float width_m)
{
    gpu_material_pointer material = SKIP(gpu_material, params.scene.materials, instance.material);
    vec4 color = material.at[0].base_color;
    if (material_has(material, SLOT_BASE_COLOR))
        color *= texel_under(at, material.at[0].maps[SLOT_BASE_COLOR], width_m);
    if (cluster_has_colors(at.on.source))
        color *= mat3x4(cluster_color(at.on.source, at.on.vertices.x), cluster_color(at.on.source, at.on.vertices.y),
                        cluster_color(at.on.source, at.on.vertices.z)) *
                 at.on.weights;
    if (object_has_look(instance))
        color.rgb *= object_look(params.scene, instance).at[0].tint;
    return vec4(color.rgb, color.a >= material.at[0].alpha_cutoff);
}

// Along the skin. Neighbours stray together, which makes locks and partings.
vec3 comb_at(gpu_coat_pointer coat, follicle at, float scale, uint seed, float width_m)
{
    vec3 lock = at.on.rest * at.on.weights * (scale / (0.8 * coat.at[0].length_m));
    vec3 stray = vec3(value_noise(lock, 256, 1), value_noise(lock, 256, 2), value_noise(lock, 256, 3)) - 0.5;
    stray = 2.5 * stray + units_from_bits(seed) - 0.5;
    vec3 comb = at.turn * (coat.at[0].comb + stray * coat.at[0].messiness);

    vec2 painted = coat_texel(coat, FUR_COMB_MAP, at, width_m, vec4(0.5)).xy * 2 - 1;
    mat2x3 gradients = transpose(hit_uv_from_step(at.on, 0));
    comb += painted.x * normalize_or(gradients[0], vec3(0)) - painted.y * normalize_or(gradients[1], vec3(0));
    return comb - at.normal * dot(comb, at.normal);
}

vec3 wind_push(gpu_view view, uint moment, vec3 position, float phase)
{
    breeze air = breeze_at(params.scene, view, moment);
    vec2 push = breeze_push(air) * breeze_gust(air, position) *
                (1.5 + 0.6 * breeze_swing(air, 2.3, phase) + 0.4 * breeze_swing(air, 3.7, 2 * phase));
    return vec3(push.x, 0, push.y);
}

// It never points into the skin.
vec3 bent(vec3 normal, vec3 push)
{
    const float least_rise = 0.08;
    vec3 direction = normalize_or(normal + push, normal);
    return normalize(direction + normal * max(least_rise - dot(direction, normal), 0));
}

uint skin_pixel_of(gpu_view view, follicle at, float pixel_m)
{
    vec4 clip = project(view.clip_from_eye, at.position - at.normal * 2 * pixel_m);
    uvec2 pixel = uvec2(clamp(clip.xy / clip.w + vec2(view.size / 2), vec2(0), view.size - 1));
    return pixel.x | pixel.y << 16;
}

// Whether solid things hide all of it, as far as its ends and middle tell.
bool is_hidden(gpu_view view, uint view_index, fur_tuft made, vec3 normal, float pixel_m)
{
    const vec3 offsets[] = {vec3(0), made.to_middle, made.to_tip};
    float least_hidden_m = 1e30;
    [[unroll]] for (int i = 0; i < 3; i++)
    {
        vec3 position = made.root + offsets[i] + normal * (0.5 * i * made.spread_m);
        vec4 clip = project(view.clip_from_eye, position);
        ivec2 pixel = ivec2(clamp(clip.xy / clip.w + vec2(view.size / 2), vec2(0), view.size - 1));
        least_hidden_m =
            min(least_hidden_m, dot(position, view.forward) - solid_distance_m(view, ivec3(pixel, view_index)));
    }
    return least_hidden_m > length(made.to_tip) + 2 * pixel_m;
}

// Its hairs have the labels of the skin at its root.
uint data_of(follicle at, gpu_instance instance, fur_tuft made, vec3 albedo)
{
    uvec3 numbers = hit_numbers(at.on, instance, SKIP(gpu_material, params.scene.materials, instance.material));
    return params.shown >= FUR_SHOWS_ID       ? numbers[params.shown - FUR_SHOWS_ID]
           : params.shown == FUR_SHOWS_NORMAL ? made.normal
                                              : packUnorm4x8(vec4(sqrt(albedo), 0));
}

// False if it is not drawn. `number` is its place among the patch's.
bool grow_tuft(fur_patch own, gpu_view view, uint number, inout fur_tuft made)
{
    gpu_instance instance = params.scene.instances.at[own.instance];
    gpu_coat_pointer coat = own.coat;
    uint share =
        number / own.in_a_plot << 32 - own.plot_bits | bitfieldReverse(number % own.in_a_plot) >> own.plot_bits;
    uint rank = bitfieldReverse(share);
    follicle at = find_follicle(own, instance, view, share, rank);
    float length_m = coat.at[0].length_m;
    float distance_m = dot(at.position, view.forward);
    if (distance_m <= 0 || !view_sees_sphere(view, at.position, 2 * length_m) ||
        (object_layers(params.scene, instance) & ~view.hidden_layers) == 0)
        return false;

    // Fewer and wider hairs stand for the rest. The last of them fade.
    const float fading = 0.3;
    float pixel_m = view_spread(view, distance_m) / view.focal_px;
    float tufts_of_a_metre = tufts_in_a_coat(own.area_m2, coat.at[0].density, length_m, 1);
    made.width_m = max(max(params.width_px * pixel_m, coat.at[0].thickness_m),
                       tufts_of_a_metre / (own.in_a_plot << own.plot_bits));
    float count = tufts_of_a_metre / made.width_m;
    made.spread_m = sqrt(own.area_m2 / count);
    count *= coat_texel(coat, FUR_DENSITY_MAP, at, made.spread_m, vec4(1)).r;
    length_m *= coat_texel(coat, FUR_LENGTH_MAP, at, made.spread_m, vec4(1)).r;
    made.opacity =
        saturate((count - rank) / (fading * count + 1e-9)) * saturate(length_m / (SHORTEST_FUR_PX * pixel_m) - 1);
    if (made.opacity == 0)
        return false;

    made.seed = hash(rank);
    made.root = at.position;
    made.normal = packSnorm2x16(octahedral_from_direction(at.normal));
    made.spread_m = min(made.spread_m, length_m);
    length_m *= 0.8 + 0.4 * tuft_standing(made);
    vec3 comb = comb_at(coat, at, instance.scale, made.seed, made.spread_m);
    float phase = dot(at.on.rest * at.on.weights, vec3(0.11, 0.07, 0.13)) * instance.scale / coat.at[0].length_m +
                  0.2 * unit_from_bits(made.seed);
    vec3 to_tips[2];
    for (int moment = 1; moment >= 0; moment--) {
        vec3 push = coat.at[0].push + coat.at[0].flexibility * wind_push(view, moment, at.position, phase);
        made.to_middle = bent(at.normal, 1.5 * comb + 0.5 * push) * length_m / 2;
        to_tips[moment] = made.to_middle + bent(at.normal, 4 * comb + 1.5 * push) * length_m / 2;
    }
    made.to_tip = to_tips[0];
    if (is_hidden(view, own.view, made, at.normal, pixel_m))
        return false;

    vec3 last_root = at.on.last * at.on.weights;
    [[unroll]] for (int end = 0; end < 2; end++)
    {
        made.data[end] = packHalf2x16(velocity_px(project(view.clip_from_eye, made.root + end * to_tips[0]),
                                                  project(view.last_clip_from_eye, last_root + end * to_tips[1])));
    }

    vec4 color = color_under(at, instance, made.spread_m / 2);
    if (params.shown != FUR_SHOWS_COLOR && params.shown != FUR_SHOWS_VELOCITY)
        made.data[0] = made.data[1] = data_of(at, instance, made, color.rgb);
    made.colors[0] = made.colors[1] = made.colors[2] = tuft_color_pack(color.rgb);
    made.skin_pixel = skin_pixel_of(view, at, pixel_m);
    return color.a > 0;
}

void main()
{
    if (list_group() >= params.group_count)
        return;

    uint group = params.first_group + list_group();
    fur_tuft made;
    made.part = 0;
    for (uint count = params.patch_count; count > 1; count -= count / 2)
        made.part += params.patches.at[made.part + count / 2].first_group <= group ? count / 2 : 0;
    fur_patch part = params.patches.at[made.part];
    uint number = (group - part.first_group) * TUFTS_IN_A_GROUP + gl_LocalInvocationIndex;
    bool shows = grow_tuft(part, params.views.at[part.view], number, made);
    uint place = list_append(params.grown, uint(shows));
    if (shows)
        params.tufts.at[place] = made;
}
