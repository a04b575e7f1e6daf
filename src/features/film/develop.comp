#version 460
// Scene light to display sRGB: bloom, exposure, vignette, grade, tone map, look-up table and dither.
#include "gpu/prelude.glsl"

#include "features/film/tone.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(develop_params);

vec3 grade_light(gpu_grade grade, vec3 color, vec2 position_px)
{
    vec2 half_size = 0.5 * params.size;
    vec2 outward = (position_px - half_size) / length(half_size);
    color /= square(1 + grade.vignette * dot(outward, outward));
    color = mat3(grade.mixer[0], grade.mixer[1], grade.mixer[2]) * color;
    return MID_GREY * pow(clamp(color / MID_GREY, 1e-9, 1e6), vec3(grade.contrast));
}

// In dim light the eye's rods take over, which see no red and tell no colours apart, and the world looks blue: Jensen
// et al. 2000, "Night Rendering".
vec3 seen_by_night(vec3 color, float cd_per_m2)
{
    const vec3 rod_response = vec3(0.08, 0.6, 0.32);
    const vec3 rod_tint = vec3(0.68, 1, 1.7);
    const float most_share = 0.7;
    float share = most_share * params.night_vision * (1 - smoothstep(-6, 0, log2(max(cd_per_m2, 1e-9))));
    return mix(color, rod_tint * dot(color, rod_response), share);
}

// The cell of a table that a colour lies in, and where in it.
uvec3 find_cell(gpu_lut table, vec3 color, out vec3 within)
{
    vec3 place = clamp((color - table.low) / (table.high - table.low), 0, 1) * (table.size - 1);
    uvec3 cell = min(uvec3(place), table.size - 2);
    within = place - cell;
    return cell;
}

vec3 look_up_curves(gpu_lut table, vec3 color)
{
    vec3 within;
    uvec3 cell = find_cell(table, color, within);
    [[unroll]] for (int i = 0; i < 3; i++)
    {
        color[i] = mix(table.entries.at[cell[i]][i], table.entries.at[cell[i] + 1][i], within[i]);
    }
    return color;
}

// Tetrahedral interpolation, as the format asks: greys are made from greys alone.
vec3 look_up_cube(gpu_lut table, vec3 color)
{
    vec3 within;
    uvec3 strides = uvec3(1, table.size, table.size * table.size);
    uvec3 offsets = find_cell(table, color, within) * strides;
    uint first = offsets.x + offsets.y + offsets.z;
    uint last = first + strides.x + strides.y + strides.z;

    float most = largest(within);
    float least = -largest(-within);
    float middle = within.x + within.y + within.z - most - least;
    uint second = first + (within.x == most ? strides.x : within.y == most ? strides.y : strides.z);
    uint third = last - (within.z == least ? strides.z : within.y == least ? strides.y : strides.x);
    return table.entries.at[first].rgb * (1 - most) + table.entries.at[second].rgb * (most - middle) +
           table.entries.at[third].rgb * (middle - least) + table.entries.at[last].rgb * least;
}

vec3 grade_display(gpu_grade grade, vec3 encoded)
{
    encoded = mix(grade.lift, vec3(1), encoded);
    if (grade.curves.size > 0)
        encoded = look_up_curves(grade.curves, encoded);
    return grade.cube.size > 0 ? look_up_cube(grade.cube, encoded) : encoded;
}

// Triangular noise one step wide each way hides banding without showing the signal in its own strength.
vec3 dither(vec3 encoded, uvec2 pixel)
{
    uint random = hash(pixel.x | pixel.y << 16);
    float noise = (float(random & 0xffff) - float(random >> 16)) / 65536;
    vec3 room = clamp(min(encoded, 1 - encoded) * 255, 0, 1); // Black and white stay clean.
    return encoded + noise * room / 255;
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    gpu_exposure exposure = view.exposure.at[0];
    gpu_grade grade = params.grade.at[0];
    if (any(greaterThanEqual(pixel.xy, params.size)))
        return;

    vec2 position_px = vec2(pixel.xy) + 0.5;
    vec4 drawn = texelFetch(textures[params.color], pixel, 0);
    vec3 color = drawn.rgb;
    if ((variant & FILM_BLOOMS) != 0) {
        vec3 scattered = sample_clamped(params.bloom, position_px * params.bloom_uv_per_px, pixel.z).rgb;
        color = mix(color, scattered, params.bloom_share);
    }
    if (params.night_vision > 0)
        color = seen_by_night(color, luminance(color) / exposure.used);
    color *= exposure.next / exposure.used;

    if ((variant & FILM_GRADES) != 0)
        color = grade_light(grade, color, position_px);
    color = srgb_from_linear(tone_map(color, variant & TONE_MASK));
    if ((variant & FILM_GRADES) != 0)
        color = grade_display(grade, color);
    if ((variant & FILM_SPARES_UNLIT) != 0)
        color = mix(color, srgb_from_linear(clamp(drawn.rgb, 0, 1)), texelFetch(textures[params.unlit], pixel, 0).r);

    bool gathers = (variant & FILM_GATHERS) != 0;
    imageStore(images[gathers ? params.gathered : view.target], ivec3(pixel.xy, gathers ? pixel.z : 0),
               vec4(dither(color, pixel.xy), params.has_alpha != 0 ? drawn.a : 1));
}
