#version 460
// Motion blur: McGuire et al. 2012, "A Reconstruction Filter for Plausible Motion Blur", with taps in mirrored pairs as
// in Jimenez 2014. A nearer tap counts if its streak reaches this pixel, and a farther one if this pixel's reaches it.
#include "gpu/prelude.glsl"

#include "features/lens/streak.glsl"

const float LAYER_STOPS = 0.03; // Surfaces within about 2% of each other's distance are one.

vec3 smear(ivec2 pixel, vec3 own_color, vec2 line_px)
{
    vec2 own = texelFetch(textures[params.streaks], ivec3(pixel, gl_WorkGroupID.z), 0).xy;
    float length_px = length(line_px);
    float pairs = clamp(ceil(length_px / 1.5), 1, params.most_pairs);
    float noise = fract(gradient_noise(vec2(pixel)) + params.noise_turns);

    vec4 sum = vec4(0);
    for (float i = 0; i < pairs; i++) {
        float along = (i + noise) / pairs;
        vec3 colors[2];
        vec2 taps[2];
        vec2 weights;
        [[unroll]] for (int side = 0; side < 2; side++)
        {
            ivec3 texel = texel_within(pixel + ivec2(round(line_px * along)) * (2 * side - 1), params.picture.size);
            taps[side] = texelFetch(textures[params.streaks], texel, 0).xy;
            colors[side] = finite_or_zero(texelFetch(textures[params.picture.color], texel, 0)).rgb;

            // A short streak is the denser for it.
            float reach_px = mix(own.x, taps[side].x, saturate(0.5 + (own.y - taps[side].y) / LAYER_STOPS));
            weights[side] = saturate(reach_px - along * length_px + 0.5) * length_px / max(reach_px, 0.5);
        }

        // What a moving surface hides on one side is taken to be like what shows on the other.
        float behind = (taps[0].y - taps[1].y) / LAYER_STOPS;
        if (abs(behind) > 1 && behind * (taps[0].x - taps[1].x) < 0 && own.x > 0.5)
            weights = vec2(behind > 0 ? weights.y : weights.x);
        sum += vec4(colors[0], 1) * weights.x + vec4(colors[1], 1) * weights.y;
    }
    sum /= max(2 * pairs, sum.a);
    return sum.rgb + own_color * (1 - sum.a);
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.picture.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, params.picture.size)))
        return;

    vec4 color = color_at(params.picture, pixel.xy);
    vec2 line_px = texelFetch(textures[params.tiles], ivec3(pixel.xy / LENS_TILE_PX, pixel.z), 0).xy;
    if (length(line_px) > 0.5) {
        // A surface that is itself fast keeps its own direction, so that tiles do not show.
        vec2 own_px = streak_px(view, pixel.xy);
        float own_share = smoothstep(0.3, 0.7, length(own_px) / length(line_px));
        vec2 turned_px = normalize_or(vec3(own_px, 0), vec3(0)).xy * length(line_px);
        line_px = mix(line_px, dot(turned_px, line_px) < 0 ? -turned_px : turned_px, own_share);
        color.rgb = smear(pixel.xy, color.rgb, line_px);
    }
    imageStore(images[params.result], pixel, color);
}
