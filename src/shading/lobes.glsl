// A whole surface's response to light. From the top: a clear coat, sheen, the specular lobe, which may be anisotropic,
// and the diffuse one on either side. Each gets the light that those above it leave.
#ifndef SHADING_LOBES_GLSL
#define SHADING_LOBES_GLSL

#include "shading/brdf.glsl"
#include "shading/fibre.glsl"
#include "shading/gloss.glsl"
#include "shading/indirect.glsl"
#include "shading/probes.glsl"
#include "shading/sheen.glsl"
#include "shading/sky.glsl"

// The most that a shader serves. It is a constant of the program, so that the rest is not compiled.
const uint LOBES_STANDARD = 0;
const uint LOBES_THIN = 1;
const uint LOBES_RICH = 2;
const uint LOBES_SKIN = 3;

struct lobe_stack {
    uint served;
    brdf base;
    bool is_thin, is_skin;
    vec3 transmitted;

    rich_surface rich;
    vec3 toward_eye;
    mat3 grain_frame;
    vec2 alphas; // Along the grain and across it.
    brdf coat;
    float under_coat; // The shares of light that pass the coat,
    float under_all;  // and the sheen too.
    vec3 sheen_share; // What the sheen gives back of light from all round.
    vec3 sheen_scale;
};

void stack_add_grain(inout lobe_stack stack, surface point, gpu_texture reflectance_table)
{
    vec3 normal = stack.base.normal;
    vec3 across = normalize_or(cross(normal, point.rich.grain), frame_around(normal)[1]);
    stack.grain_frame = mat3(cross(across, normal), across, normal);
    stack.alphas = ggx_alphas(stack.base.pixel_alpha, point.rich.anisotropy);

    vec2 bearing = abs(stack.toward_eye * stack.grain_frame).xy + 1e-6;
    const vec2 last = vec2(REFLECTANCE_BEARINGS, REFLECTANCE_STRENGTHS) - 1;
    vec2 place = vec2(normalize(bearing).x, point.rich.anisotropy) * last;
    vec2 shares = vec2(0);
    for (uint i = 0; i < 4; i++) {
        vec2 corner = min(floor(place), last - 1) + vec2(i % 2, i / 2);
        vec2 weights = 1 - abs(place - corner);
        uint layer = uint(corner.y * REFLECTANCE_BEARINGS + corner.x);
        shares +=
            reflectance_shares(reflectance_table, stack.base.facing, point.roughness, layer).xy * weights.x * weights.y;
    }
    brdf_share_out(stack.base, point, shares);
}

void stack_add_coatings(inout lobe_stack stack, surface point, gpu_texture reflectance_table)
{
    stack.under_coat = 1;
    if (stack.rich.coat > 0) {
        point.normal = stack.rich.coat_normal;
        point.roughness = stack.rich.coat_roughness;
        point.is_mirror = stack.rich.coat_is_mirror;
        point.albedo = vec3(0);
        point.reflectance = vec3(USUAL_REFLECTANCE);
        point.grazing_reflectance = 1;
        stack.coat = brdf_prepare(point, stack.toward_eye, reflectance_table);
        stack.under_coat = 1 - stack.rich.coat * stack.coat.specular.x;
    }

    // The sheen's fit gives back more than it gets at grazing angles, and is scaled down there.
    float share = reflectance_shares(reflectance_table, stack.base.facing, stack.rich.sheen_roughness, 0).z;
    stack.sheen_scale = stack.rich.sheen * stack.under_coat / max(share, 1);
    stack.sheen_share = stack.sheen_scale * share;
    stack.under_all = stack.under_coat - largest(stack.sheen_share);
}

lobe_stack stack_prepare(surface point, vec3 toward_eye, gpu_texture reflectance_table, uint served)
{
    lobe_stack stack;
    stack.served = served;
    stack.rich = point.rich;
    stack.toward_eye = toward_eye;
    stack.base = brdf_prepare(point, toward_eye, reflectance_table);
    if (served >= LOBES_RICH && point.rich.anisotropy > 0)
        stack_add_grain(stack, point, reflectance_table);

    stack.is_thin = served >= LOBES_THIN && point.model == MODEL_THIN;
    stack.is_skin = served == LOBES_SKIN && point.rich.scatter_m != vec3(0);
    stack.transmitted = point.transmitted * saturate(1 - largest(stack.base.specular));
    if (served >= LOBES_RICH)
        stack_add_coatings(stack, point, reflectance_table);
    return stack;
}

// Positive if light from this way does anything. `toward` may have any length, and `radius` is the source's there.
float stack_exposure(lobe_stack stack, vec3 toward, float radius)
{
    float height = dot(toward, stack.base.normal);
    if (stack.served >= LOBES_RICH && stack.rich.coat > 0)
        height = max(height, dot(toward, stack.coat.normal));
    bool has_fibres = stack.served >= LOBES_RICH && stack.rich.fibre.share > 0;
    return stack.is_thin || stack.is_skin || has_fibres ? 1 : height + radius;
}

// GGX with two widths (Burley 2012, and Heitz 2014 for its masking), each widened by the source's.
vec3 anisotropic_respond(lobe_stack stack, vec3 toward_light, float sine)
{
    vec2 alphas = max(sqrt(stack.alphas * stack.alphas + square(sine) / 8), LEAST_ALPHA);
    vec3 eye = vec3((stack.toward_eye * stack.grain_frame).xy, stack.base.facing);
    vec3 light = toward_light * stack.grain_frame;
    light.z = max(light.z, 0);
    vec3 halfway = normalize(eye + light);

    vec3 stretched = halfway / vec3(alphas, 1);
    float distribution = 1 / (PI * alphas.x * alphas.y * square(dot(stretched, stretched)));
    vec3 fresnel = mix(stack.base.reflectance, stack.base.grazing_reflectance, schlick_weight(dot(eye, halfway)));
    return (stack.base.diffuse / PI + fresnel * distribution / ggx_obscurity(eye, light, alphas)) * light.z;
}

// As brdf_respond.
vec3 stack_respond(lobe_stack stack, vec3 toward_light, float sine)
{
    bool is_rich = stack.served >= LOBES_RICH;
    float lit = dot(stack.base.normal, toward_light);
    vec3 radiance = is_rich && stack.rich.anisotropy > 0 ? anisotropic_respond(stack, toward_light, sine)
                                                         : brdf_respond(stack.base, toward_light, sine);
    if (stack.is_thin)
        radiance += stack.transmitted * (max(-lit, 0) / PI);
    if (!is_rich)
        return radiance;

    if (stack.rich.fibre.share > 0)
        radiance = mix(radiance, fibre_respond(stack.rich.fibre, stack.base, stack.toward_eye, toward_light, sine),
                       stack.rich.fibre.share);
    radiance *= stack.under_all;
    if (lit > 0 && stack.sheen_scale != vec3(0)) {
        float halfway = dot(stack.base.normal, normalize_or(stack.toward_eye + toward_light, stack.base.normal));
        radiance += stack.sheen_scale *
                    sheen_respond(stack.base.facing, min(lit, 1), halfway, sheen_alpha(stack.rich.sheen_roughness));
    }
    if (stack.rich.coat > 0)
        radiance += stack.rich.coat * brdf_respond(stack.coat, toward_light, sine);
    return radiance * relief_light(stack.rich.relief, toward_light);
}

// A rough lobe leans from the mirror direction toward the normal, and baked occlusion hides less of a sharp one. Both
// fits are from Lagarde and de Rousiers 2014, "Moving Frostbite to Physically Based Rendering".
vec3 lobe_middle(vec3 normal, vec3 mirrored, float alpha)
{
    float smoothness = 1 - alpha;
    return mix(normal, mirrored, smoothness * (sqrt(smoothness) + alpha));
}

vec3 sky_in_lobe(gpu_sky sky, vec3 normal, vec3 mirrored, float alpha)
{
    return sky_reflection(sky, lobe_middle(normal, mirrored, alpha), sqrt(alpha));
}

float open_to_sky(brdf lobes, float occlusion)
{
    return saturate(pow(lobes.facing + occlusion, exp2(-16 * lobes.alpha - 1)) - 1 + occlusion);
}

// A row of round lobes along the grain, at even shares of GGX's slopes, each wide enough to meet the next.
vec3 sky_along_grain(gpu_sky sky, lobe_stack stack)
{
    const float taps = 12;
    float stretch = sqrt(max(square(stack.alphas.x) - square(stack.alphas.y), 0));
    vec4 sum = vec4(0);
    for (float tap = 0.5; tap < taps; tap++) {
        float share = 2 * tap / taps - 1;
        float slope = stretch * share * inversesqrt(1 - square(share));
        vec3 facet = normalize(stack.base.normal + stack.grain_frame[0] * slope);
        vec3 mirrored = reflect(-stack.toward_eye, facet);
        float weight = saturate(dot(facet, stack.toward_eye)) * saturate(2 * dot(mirrored, stack.base.normal)) + 1e-6;
        float alpha = min(length(vec2(stack.alphas.y, 1.5 * stretch / taps)), 1);
        sum += vec4(sky_in_lobe(sky, stack.base.normal, mirrored, alpha), 1) * weight;
    }
    return sum.rgb / sum.a;
}

// The light from all round, in its parts.
struct lobe_ambience {
    ambience around;
    vec3 open_sky; // What it would be if nothing hid the sky.
    vec3 bounced;
};

// What a lobe sees: the probes, where there are any. Otherwise it is the sky where that is open, and elsewhere the mean
// of what hides it. `sky` is the sky in the lobe, and `alpha` that of a round lobe like it. A lobe that reflections
// will replace, or all that probes would give of it, is seen as it is here only in other reflections; and there only a
// metal's is worth the probes.
vec3 seen_in_lobe(brdf lobes, float alpha, vec3 sky, probed_place probed, lobe_ambience light, float occlusion,
                  bool is_replaced)
{
    const float least_hidden = 0.1;
    float sky_share = light.around.sky_share;
    float open = open_to_sky(lobes, sky_share);
    vec3 seen = sky * open + light.bounced * ((1 - open) / max(1 - sky_share, least_hidden));

    float share = gpu_address(probed.views) != 0 ? probes_share(sqrt(alpha), lobes.reflectance) : 0;
    if (share > 0 && (!is_replaced || largest(lobes.reflectance) > PROBE_DIELECTRIC_REFLECTANCE) &&
        lobes.specular != vec3(0)) {
        probe_lobe lobe = probe_lobe(lobes.normal, normalize(lobe_middle(lobes.normal, lobes.mirrored, alpha)), alpha);
        probe_light found = light_from_probes(probed, lobe, sky, light.open_sky, light.around, open);
        seen += (found.radiance - seen * found.coverage) * share;
    }
    return seen * open_to_sky(lobes, occlusion);
}

// One ray serves both if they are alike. Otherwise it goes to the coat, unless the base is the sharper.
gloss gloss_under_coat(gloss base, gloss coat)
{
    const float alike_roughness = 0.1, alike_cosine = 0.999;
    if (abs(base.roughness - coat.roughness) < alike_roughness && dot(base.normal, coat.normal) > alike_cosine) {
        float coat_share = largest(coat.weight) / max(largest(base.weight) + largest(coat.weight), 1e-9);
        return gloss(coat.normal, mix(base.roughness, coat.roughness, coat_share), base.weight + coat.weight,
                     base.stand_in + coat.stand_in);
    }
    return base.roughness < coat.roughness ? base : coat;
}

// Just short of the roughest, probes and reflections fade out together.
bool reflections_replace(float roughness, float roughest)
{
    return gloss_share(roughness, roughest) == 1 || roughest >= PROBE_ROUGHEST_DIELECTRIC;
}

// With the surface's own emission, which a coat dims too. `sharpest` is the lobe that reflections are traced for.
vec3 stack_in_surroundings(lobe_stack stack, gpu_sky sky, probed_place probed, ambience around, surface point,
                           float roughest_replaced, out gloss sharpest)
{
    bool is_rich = stack.served >= LOBES_RICH;
    brdf base = stack.base;
    vec3 ambient = sky_ambient(sky, base.normal);
    if (!around.is_known)
        around = ambience(false, ambient, 1);
    vec3 bounced = max(around.diffuse - ambient * around.sky_share, 0);
    const lobe_ambience light = lobe_ambience(around, ambient, bounced);

    bool has_grain = is_rich && stack.rich.anisotropy > 0;
    float alpha = has_grain ? (stack.alphas.x + stack.alphas.y) / 2 : base.pixel_alpha;
    vec3 reflected = has_grain ? sky_along_grain(sky, stack) : sky_in_lobe(sky, base.normal, base.mirrored, alpha);
    float roughness = has_grain ? sqrt(alpha) : point.roughness;
    bool has_coat = is_rich && stack.rich.coat > 0;
    bool is_replaced =
        reflections_replace(roughness, roughest_replaced) && (!has_coat || roughness < stack.rich.coat_roughness);
    sharpest = gloss(base.normal, roughness, base.specular,
                     base.specular * seen_in_lobe(base, alpha, reflected, probed, light, point.occlusion, is_replaced));
    vec3 radiance = base.diffuse * around.diffuse * point.occlusion + sharpest.stand_in;
    if (stack.is_thin)
        radiance += stack.transmitted * (sky_ambient(sky, -base.normal) * around.sky_share + bounced) * point.occlusion;
    if (!is_rich)
        return radiance + point.emission;

    // Fibres mostly send light back the way that it came.
    radiance = radiance * stack.under_all + point.emission * stack.under_coat +
               stack.sheen_share * (sky_ambient(sky, base.normal + stack.toward_eye) * around.sky_share + bounced) *
                   point.occlusion;
    sharpest.weight *= stack.under_all;
    sharpest.stand_in *= stack.under_all;
    if (has_coat) {
        is_replaced =
            reflections_replace(stack.rich.coat_roughness, roughest_replaced) && roughness >= stack.rich.coat_roughness;
        vec3 in_coat = sky_in_lobe(sky, stack.coat.normal, stack.coat.mirrored, stack.coat.pixel_alpha);
        vec3 weight = stack.rich.coat * stack.coat.specular;
        gloss coat = gloss(stack.coat.normal, stack.rich.coat_roughness, weight,
                           weight * seen_in_lobe(stack.coat, stack.coat.pixel_alpha, in_coat, probed, light,
                                                 point.occlusion, is_replaced));
        radiance += coat.stand_in;
        sharpest = gloss_under_coat(sharpest, coat);
    }
    return radiance;
}

#endif
