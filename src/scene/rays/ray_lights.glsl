// Picks a sun or a lamp to light a ray's hit.
#ifndef SCENE_RAY_LIGHTS_GLSL
#define SCENE_RAY_LIGHTS_GLSL

#include "scene/rays/rays.glsl"
#include "shading/cloud_shadow.glsl"

struct light_pick {
    vec3 toward; // Its centre.
    float distance_m;
    vec3 lux;   // Head on, over the chance of this pick. Zero if there is none.
    float sine; // Of the angle to its rim.
    bool casts_shadow;
};

// Weighted reservoir sampling (Chao 1982), from one random number that is stretched again after each use.
struct light_draw {
    light_pick kept;
    float kept_weight, total, random;
};

light_draw draw_begin(float random)
{
    return light_draw(light_pick(vec3(0, 1, 0), 0, vec3(0), 0, false), 1, 0, random);
}

bool draw_chance(inout float random, float chance)
{
    bool wins = random < chance;
    random = min(wins ? random / chance : (random - chance) / (1 - chance), 0.9999999);
    return wins;
}

// `normal` is zero for a surface that light reaches from both sides.
void draw_offer(inout light_draw draw, light_pick offer, vec3 normal)
{
    float weight = luminance(offer.lux) * (normal == vec3(0) ? 1 : dot(normal, offer.toward) + offer.sine);
    if (weight <= 0)
        return;

    draw.total += weight;
    if (draw_chance(draw.random, weight / draw.total)) {
        draw.kept = offer;
        draw.kept_weight = weight;
    }
}

light_pick draw_end(light_draw draw)
{
    draw.kept.lux *= draw.total / draw.kept_weight;
    return draw.kept;
}

light_pick sun_source(gpu_sun sun)
{
    return light_pick(sun.toward, ENDLESS_M, sun.lux, sun.spread * inversesqrt(1 + square(sun.spread)),
                      sun.casts_shadow != 0);
}

light_pick pick_sun(tracer world, gpu_lighting light, vec3 position, vec3 normal, float random)
{
    light_draw draw = draw_begin(random);
    for (uint i = 0; i < light.sun_count; i++) {
        light_pick offer = sun_source(light.suns.at[i]);
        if (i == 0 && has_clouds(light))
            offer.lux *= cloud_layer_light(light.air.at[0].clouds, position - tracer_place(world, ivec3(0), vec3(0)));
        draw_offer(draw, offer, normal);
    }
    return draw_end(draw);
}

// As light_from_lamp has it.
light_pick describe_lamp_at(tracer world, gpu_lamp lamp, vec3 position)
{
    vec3 toward = tracer_place(world, lamp.cell, lamp.offset) - position;
    float distance_m = length(toward) + 1e-15;
    float radius_m = lamp.radius_m < 0 ? min(-lamp.radius_m, world.tables.at[0].default_radius_m) : lamp.radius_m;
    float fade = lamp.range_m > 0 ? max(1 - square(square(distance_m / lamp.range_m)), 0) : 1;
    if (lamp.cone_scale > 0)
        fade *= square(saturate((dot(-lamp.direction, toward) / distance_m - lamp.cone_cosine) * lamp.cone_scale));

    float outside_m = max(distance_m, radius_m);
    return light_pick(toward / distance_m, distance_m, lamp.candela * (fade / square(outside_m)), radius_m / outside_m,
                      lamp.casts_shadow != 0);
}

float node_importance(lamp_node node, vec3 position)
{
    vec3 outside = max(max(node.low - position, position - node.high), 0);
    vec3 half_size = (node.high - node.low) / 2;
    float gap_squared = dot(outside, outside);
    bool reaches = node.candela > 0 && gap_squared < square(node.range_m);
    return reaches ? node.candela / (gap_squared + dot(half_size, half_size) + 1e-12) : 0;
}

light_pick pick_lamp(tracer world, vec3 position, vec3 normal, float random)
{
    gpu_rays_pointer tables = world.tables;
    uint first_leaf = tables.at[0].first_lamp_leaf;
    vec3 in_tree = position - tracer_place(world, tables.at[0].lamp_cell, vec3(0));
    float chance = 1;
    uint node = 1;
    while (node < first_leaf && chance > 0) {
        float first = node_importance(tables.at[0].lamp_nodes.at[2 * node], in_tree);
        float both = first + node_importance(tables.at[0].lamp_nodes.at[2 * node + 1], in_tree);
        bool takes_first = draw_chance(random, first / both);
        chance *= both > 0 ? (takes_first ? first : both - first) / both : 0;
        node = 2 * node + uint(!takes_first);
    }

    light_draw draw = draw_begin(random);
    uint first = (node - first_leaf) * LAMPS_IN_A_LEAF;
    for (uint place = first; chance > 0 && place < min(first + LAMPS_IN_A_LEAF, tables.at[0].lamp_count); place++)
        draw_offer(draw, describe_lamp_at(world, tables.at[0].lamps.at[tables.at[0].lamp_order.at[place].x], position),
                   normal);
    draw.total /= max(chance, 1e-30);
    return draw_end(draw);
}

// Toward a point of the source's disc, and as far as its sphere.
ray_query shadow_ray(light_pick pick, vec3 origin, vec2 random, uint kind, uint seed)
{
    float sine = pick.sine * sqrt(random.x);
    vec3 local = vec3(sine * cos(2 * PI * random.y), sine * sin(2 * PI * random.y), sqrt(1 - square(sine)));
    float reach = local.z - sqrt(max(square(pick.sine) - square(sine), 0));
    return ray_query(origin, frame_around(pick.toward) * local, pick.distance_m * reach, kind | RAY_FOR_SHADOW, seed,
                     vec3(0));
}

#endif
