#version 460
// Lights again what lies in or beside water. Under it, light is dimmed by its way down and focused by the waves. Beside
// it, what the waves reach is wet, and walls catch the sun that they reflect.
#include "gpu/prelude.glsl"

#include "features/water/water_layer.glsl"
#include "shading/gbuffer.glsl"
#include "shading/indirect.glsl"
#include "shading/shadow.glsl"

#include "features/water/optics.glsl"

float restless = 0;

// A change of light that the waves make is one that history must not smooth away.
void note_change(vec3 changing, vec3 whole)
{
    restless = max(restless, saturate(4 * luminance(changing) / (luminance(whole) + 1e-20)));
}

struct solid_point {
    ivec3 pixel;
    vec3 position;
    float width_m;
    surface point;
};

solid_point solid_at(gpu_view view, ivec3 pixel, float depth)
{
    return solid_point(pixel, view_position(view, vec2(pixel.xy) + 0.5, depth),
                       params.footprint_px * view_spread(view, distance_from_depth(view, depth)) / view.focal_px,
                       gbuffer_unpack(texelFetch(uint_textures[params.normals], pixel, 0).xy,
                                      texelFetch(uint_textures[params.material], pixel, 0).xy, false));
}

// The share of the sun that a solid point has.
float own_sun(gpu_lighting light, solid_point solid)
{
    bool is_shadowed = light.suns.at[0].first_cascade < light.shadows.cascades_per_view && solid.point.receives_shadow;
    return is_shadowed ? texelFetch(textures[params.sun_mask], solid.pixel, 0).x : 1;
}

// `color` is exposed, and so is the result.
vec3 with_caustics(gpu_view view, gpu_lighting light, gpu_water_pointer water, solid_point bed, float depth_m,
                   vec3 color)
{
    if (light.sun_count == 0 || water.at[0].waves.caustics == 0)
        return color;

    gpu_sun sun = light.suns.at[0];
    float lit = saturate(dot(bed.point.normal, sun.toward)) * own_sun(light, bed);
    vec3 direct = min(bed.point.albedo * sun.lux * (lit / PI * picture_exposure(view)), color);
    note_change(direct * saturate(depth_m), color);
    return lit > 0 ? color + direct * (caustics_below(water, bed.position, depth_m, sun.toward, 1.5 * bed.width_m) - 1)
                   : color;
}

// In cd/m². Only the sun's way to the water is tested, and a wall that sees no sky is taken to see no water. A low sun
// is reflected from further off, past whatever stands between; that would shade the wall from the sun itself too.
vec3 reflected_sun(gpu_lighting light, gpu_water_pointer water, solid_point wall, float height_m)
{
    const float near_m = 12, furthest_m = 60;
    gpu_sun sun = light.suns.at[0];
    vec3 way_down = sun.toward * vec3(1, -1, 1);
    float facing = dot(wall.point.normal, way_down);
    float path_m = height_m / sun.toward.y;
    vec3 spot = wall.position + way_down * path_m;
    if (facing <= 0 || sun.toward.y <= 0 || path_m > furthest_m)
        return vec3(0);

    float far_share =
        saturate(2 - 2 * path_m / furthest_m) * saturate(2 - 2 * height_m / near_m) * own_sun(light, wall);
    float share = facing * max(saturate(2 - 2 * path_m / near_m), far_share) *
                  saturate(chart_at(water, local_place(water, spot)).w / 0.2);
    if (share > 0 && light.indirect != NO_INDIRECT) {
        ambience around = ambience_unpack(texelFetch(uint_textures[light.indirect], wall.pixel, 0).xy);
        share *= around.is_known
                     ? saturate(40 * around.sky_share + 4 * luminance(around.diffuse) /
                                                            (luminance(sky_ambient(light.sky, vec3(0, 1, 0))) + 1e-20))
                     : 1;
    }
    if (share > 0 && sun.first_cascade < light.shadows.cascades_per_view) {
        gpu_view_shadows maps = light.shadows.views.at[wall.pixel.z];
        share *= sun_shadow(light.shadows, maps.cascades,
                            shadow_point(light.shadows, maps, spot, vec3(0, 1, 0), wall.pixel.xy));
    }
    if (share == 0)
        return vec3(0);

    // The longest waves that have a picture are in focus on most walls; further off, longer ones would be.
    const float longest_lever_m = 0.8;
    float gain =
        caustics_at(water, local_place(water, spot), min(2 * path_m, longest_lever_m + 0.15 * path_m), wall.width_m);
    return wall.point.albedo * sun.lux * (share * gain * mix(0.02, 1, schlick_weight(sun.toward.y)) / PI);
}

vec3 beside_water(gpu_view view, gpu_lighting light, solid_point wall, vec3 color)
{
    const float wet_share = 0.62, wet_heights = 2.2;
    for (uint i = 0; i < params.waters.at[wall.pixel.z].near_count; i++) {
        gpu_water_pointer water = water_at(wall.pixel.z, i);
        vec4 chart = chart_at(water, local_place(water, wall.position));
        float height_m = wall.position.y + water.at[0].eye_m.y - chart.x;
        float wet_m = wet_heights * water.at[0].waves.height_m * water.at[0].wave_scale;
        if (chart.w > -wet_m && abs(height_m) < wet_m) {
            color *= mix(wet_share, 1, smoothstep(0.6 * wet_m, wet_m, height_m));
            restless = max(restless, 0.4);
        }
        if (chart.w > OFF_THE_CHART_M && height_m > 0 && light.sun_count > 0) {
            vec3 added = reflected_sun(light, water, wall, height_m) * picture_exposure(view);
            color += added;
            note_change(added, color);
        }
    }
    return color;
}

void store_veil(gpu_view view, ivec3 pixel, water_pixel top, bool is_wet)
{
    vec4 veil = vec4(0);
    if (top.is_there || is_wet) {
        // A ray that enters is bent down, and so passes less water than the straight one that the picture has.
        vec3 way = view_ray(view, vec2(pixel.xy) + 0.5).direction;
        float stretch = is_wet ? length(way) : abs(way.y) * (1 / refracted_toward(normalize(way)).y + DOWNWARD_SHARE);
        float distance_m = top.is_there ? min(top.distance_m, BOTTOMLESS_M) : BOTTOMLESS_M;
        veil = vec4(top.water.at[0].extinction_per_m * stretch, is_wet ? -distance_m : distance_m);
    }
    imageStore(images[params.veil], pixel, veil);
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    gpu_lighting light = params.lighting.at[0];
    light.shadows.method = (variant & WATER_VARIANCE) != 0 ? FILTER_VARIANCE : FILTER_PCF;
    water_pixel top = water_of_pixel(view, pixel);
    bool is_wet = is_lens_wet(view, pixel, top);
    if (params.veil != NO_WATER_IMAGE)
        store_veil(view, pixel, top, is_wet);

    vec4 color = texelFetch(textures[params.color], pixel, 0);
    vec3 before = color.rgb;
    float depth = solid_depth(view, pixel);
    float below_m = top.is_there ? (top.is_underside ? float(depth > 0) : depth_below_m(view, pixel, top)) : -1;
    bool is_submerged = top.is_there ? !top.is_underside : is_wet;
    if (depth > 0 && (is_submerged || params.waters.at[pixel.z].near_count > 0)) {
        solid_point solid = solid_at(view, pixel, depth);
        if (is_submerged) {
            float level_m = chart_at(top.water, local_place(top.water, solid.position)).x;
            float depth_m = max(level_m - top.water.at[0].eye_m.y - solid.position.y, 0);
            color.rgb = with_caustics(view, light, top.water, solid, depth_m, color.rgb);
            color.rgb *= is_wet ? exp(-DOWNWARD_SHARE * top.water.at[0].extinction_per_m * depth_m)
                                : bed_dimming(top.water, below_m);
        } else {
            color.rgb = beside_water(view, light, solid, color.rgb);
        }
        color.rgb = min(color.rgb, params.is_exposed != 0 ? LARGEST_HALF : 1e30);
    }

    if (params.restless != NO_WATER_IMAGE)
        imageStore(images[params.restless], pixel, vec4(restless));
    imageStore(images[params.beds], pixel, vec4(color.rgb, below_m));
    if (!top.is_there && color.rgb != before)
        imageStore(images[params.color], pixel, color);
}
