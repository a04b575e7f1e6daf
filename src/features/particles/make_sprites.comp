#version 460
// Turns each particle, or each stretch of a ribbon, into a lit and fogged sprite in each view.
#include "gpu/prelude.glsl"

#include "features/particles/sprites_shared.h"

layout(local_size_x = PARTICLE_THREADS) in;
PARAMETERS(make_sprites_params);

#include "features/particles/particle.glsl"
#include "features/particles/sprite_light.glsl"

// Anything thinner is drawn this wide and fainter, or it would twinkle between pixels.
const float LEAST_RADIUS_PX = 1.3;

// A sprite before it is lit. Pairs are for a ribbon's ends; a quad has the same in both.
struct outline {
    vec4 shape[3];
    ivec4 pixels; // The first and the last.
    lit_points points;
    vec2 lived, opacities;
    float radius_px;
    particle head;
};

float px_per_m(gpu_view view, vec3 position)
{
    return view.focal_px / view_spread(view, max(dot(position, view.forward), 1e-3));
}

vec3 toward_eye_from(gpu_view view, vec3 position)
{
    return view.perspective > 0 ? normalize_or(-position, -view.forward) : -view.forward;
}

vec2 pixel_of(gpu_view view, vec3 position)
{
    return view_from_eye(view, position).xy * px_per_m(view, position) + view.axis_px;
}

float near_m(gpu_view view)
{
    return distance_from_depth(view, 1);
}

// From 0 for a speck to 1 for what is large enough to need light at each corner, and TAA at the edges that hide it.
float largeness_of(float radius_px)
{
    return smoothstep(6, 18, radius_px);
}

// Of a great many that are far smaller than a pixel, some stand for the rest. So a tile's list is as long as its pixels
// are deep in particles, however far away they are.
float thinned_weight(emitter_turn_pointer turn, identity own, float radius_px)
{
    const float whole_radius_px = 0.3, fewest = 16384, fading = 0.1;
    float kept = max(square(radius_px / whole_radius_px), fewest / emitter_of(turn).at[0].capacity);
    return saturate((kept - chance(own, CHANCE_THINNING)) / (fading * kept)) / min(kept * (1 - fading / 2), 1);
}

// Unit vectors toward the picture's right and its bottom.
mat2x3 quad_axes(gpu_view view, emitter_turn_pointer turn, vec3 centre, float turn_radians)
{
    uint kind = emitter_of(turn).at[0].kind;
    vec3 toward_eye = toward_eye_from(view, centre);
    vec3 up = normalize_or(turn.at[0].axes[1], vec3(0, 1, 0));
    mat2x3 axes = mat2x3(view.right, view.down);
    if (kind == KIND_UPRIGHT)
        axes = mat2x3(normalize_or(cross(up, toward_eye), view.right), -up);
    else if (kind == KIND_FLAT)
        axes = mat2x3(normalize_or(turn.at[0].axes[0], vec3(0)), normalize_or(turn.at[0].axes[2], vec3(0)));
    return axes * mat2(cos(turn_radians), -sin(turn_radians), sin(turn_radians), cos(turn_radians));
}

bool outline_quad(gpu_view view, emitter_turn_pointer turn, uint rank, inout outline made)
{
    gpu_emitter_pointer emitter = emitter_of(turn);
    made.head = particle_now(turn, rank);
    if (!made.head.own.lives || made.head.radius_m <= 0)
        return false;

    vec3 centre = eye_from_world(view, turn.at[0].cell, made.head.position);
    vec3 toward_eye = toward_eye_from(view, centre);
    mat2x3 axes = quad_axes(view, turn, centre, made.head.turn_radians);
    vec2 radii_m = vec2(made.head.radius_m);
    if (emitter.at[0].kind == KIND_BILLBOARD && emitter.at[0].stretch_s > 0) {
        // Its top leads. This is the velocity as the eye sees it, in the picture's plane.
        vec3 way = made.head.velocity_mps;
        way -= toward_eye * (dot(way, view.forward) / min(dot(toward_eye, view.forward), -0.1));
        axes[1] = normalize_or(-way, view.down);
        axes[0] = cross(axes[1], view.forward);
        radii_m.y += length(way) * emitter.at[0].stretch_s / 2;
    }

    float scale = px_per_m(view, centre);
    vec2 growth = max(LEAST_RADIUS_PX / (radii_m * scale), 1);
    made.radius_px = radii_m.x * scale;
    float opacity = thinned_weight(turn, made.head.own, sqrt(radii_m.x * radii_m.y) * scale) / (growth.x * growth.y);
    if (view.perspective > 0 && emitter.at[0].kind != KIND_FLAT)
        opacity *= saturate((dot(centre, view.forward) - near_m(view)) / made.head.radius_m);

    radii_m *= growth;
    mat3 quad = mat3(axes[0] * radii_m.x, axes[1] * radii_m.y, centre);
    vec2 padded_m = radii_m + (emitter.at[0].book.texture_entry != NO_TEXTURE ? 0.5 / scale : 0);
    footprint place =
        volume_footprint(volume(centre, mat3(axes[0] * padded_m.x, axes[1] * padded_m.y, vec3(0)), length(padded_m)),
                         view.clip_from_eye, view.size);
    if (opacity == 0 || footprint_is_empty(place))
        return false;

    mat3 seen = transpose(mat3(view.right, view.down, view.forward)) * quad;
    vec3 distances_m = transpose(seen)[2];
    vec3 spreads = view.perspective > 0 ? distances_m : vec3(0, 0, 1);
    mat3 rows = inverse(mat3(transpose(seen)[0] * view.focal_px + spreads * view.axis_px.x,
                             transpose(seen)[1] * view.focal_px + spreads * view.axis_px.y, spreads));
    made.shape = vec4[](vec4(rows[0], distances_m.x), vec4(rows[1], distances_m.y), vec4(rows[2], distances_m.z));
    made.pixels = place.pixels;
    made.lived = vec2(made.head.own.age_s / made.head.own.life_s);
    made.opacities = vec2(opacity);

    // Most of what is seen lies well inside the corners.
    float spread = largeness_of(made.radius_px);
    made.points = lit_points(spread > 0 ? 4 : 1, mat4x3(0), mat4x3(0), centre, toward_eye, made.head.radius_m);
    [[unroll]] for (uint i = 0; i < 4; i++)
    {
        vec2 corner = spread * (2 * vec2(i % 2, i / 2) - 1);
        made.points.positions[i] = quad * vec3(0.6 * corner, 1);
        made.points.normals[i] = normalize_or(toward_eye + 1.5 * (axes * corner), toward_eye);
    }
    return true;
}

struct knot {
    vec3 position; // In eye space.
    float along;   // From 0 at the head to 1 at the tail.
    float radius_m, lived;
    bool exists;
};

// Knot 0 is the particle. The others were kept as it went, and the last of those is drawn in as the tail follows.
knot trail_knot(gpu_view view, emitter_turn_pointer turn, particle head, int number)
{
    gpu_emitter_pointer emitter = emitter_of(turn);
    int stride = int(emitter.at[0].trail_steps);
    int kept = (int(head.state.steps & 0xffff) - 1) / stride + 1 - number;
    float tail_s = max(head.own.age_s - emitter.at[0].trail_s, 0);
    vec3 places[2] = vec3[](head.position, head.position);
    vec2 times_s = vec2(head.own.age_s);
    bool exists = number >= 0 && number <= TRAIL_KNOTS && kept >= 0;
    for (int newer = 0; exists && newer < min(number, 2); newer++) {
        vec3 place = turn.at[0].knots.at[head.own.slot * TRAIL_KNOTS + uint(kept + newer) % TRAIL_KNOTS].xyz;
        places[newer] = in_emitters_cell(turn, head.state, place);
        times_s[newer] = (kept + newer) * stride * PARTICLE_STEP_S;
    }

    vec3 place = mix(places[0], places[1], saturate((tail_s - times_s.x) / max(times_s.y - times_s.x, 1e-6)));
    float along = saturate((head.own.age_s - times_s.x) / max(head.own.age_s - tail_s, 1e-6));
    return knot(eye_from_world(view, turn.at[0].cell, place), along, head.radius_m, head.own.age_s / head.own.life_s,
                exists && times_s.y > tail_s);
}

knot ribbon_knot(gpu_view view, emitter_turn_pointer turn, uint rank)
{
    particle now = particle_now(turn, min(rank, turn.at[0].count));
    float lived = now.own.age_s / now.own.life_s;
    return knot(eye_from_world(view, turn.at[0].cell, now.position), lived, now.radius_m, lived, now.own.lives);
}

// Brings a knot that is behind the near plane up to it, along the way to another.
knot clipped(gpu_view view, knot own, knot other)
{
    float behind_m = 1.01 * near_m(view) - dot(own.position, view.forward);
    float share = behind_m > 0 ? behind_m / dot(other.position - own.position, view.forward) : 0;
    own.exists = own.exists && share >= 0 && share < 1;
    own.position = mix(own.position, other.position, share);
    own.along = mix(own.along, other.along, share);
    return own;
}

// Neighbours meet on the line that halves their angle. At a hairpin, or at an end, it is cut square.
float joint_angle(vec2 own, vec2 other, bool has_other)
{
    vec2 way = own + (has_other && dot(other, own) > -0.3 * length(other) && other != vec2(0) ? normalize(other) : own);
    return atan(way.y, way.x);
}

bool outline_ribbon(gpu_view view, emitter_turn_pointer turn, uint piece, inout outline made)
{
    gpu_emitter_pointer emitter = emitter_of(turn);
    bool is_trail = emitter.at[0].kind == KIND_TRAIL;
    made.head = particle_now(turn, is_trail ? piece / TRAIL_KNOTS : piece);
    if (!made.head.own.lives)
        return false;

    knot knots[4];
    for (int i = 0; i < 4; i++)
        knots[i] = is_trail ? trail_knot(view, turn, made.head, int(piece % TRAIL_KNOTS) + i - 1)
                            : ribbon_knot(view, turn, piece + i - 1);
    knot ends[2] = knot[](clipped(view, knots[1], knots[2]), clipped(view, knots[2], knots[1]));
    mat2 ends_px = mat2(pixel_of(view, ends[0].position), pixel_of(view, ends[1].position));
    if (!ends[0].exists || !ends[1].exists || !(distance(ends_px[0], ends_px[1]) > 1e-3))
        return false;

    vec2 way = normalize(ends_px[1] - ends_px[0]);
    vec2 radii_px;
    made.points =
        lit_points(2, mat4x3(0), mat4x3(0), (ends[0].position + ends[1].position) / 2, vec3(0), ends[0].radius_m);
    made.points.toward_eye = toward_eye_from(view, made.points.middle);
    [[unroll]] for (int i = 0; i < 2; i++)
    {
        float true_px = ends[i].radius_m * px_per_m(view, ends[i].position);
        knot beyond = clipped(view, knots[3 * i], ends[i]);
        radii_px[i] = max(true_px, LEAST_RADIUS_PX);
        made.shape[i] = vec4(ends_px[i], radii_px[i], dot(ends[i].position, view.forward));
        made.shape[2][i] =
            joint_angle(way, (pixel_of(view, beyond.position) - ends_px[i]) * (2 * i - 1), beyond.exists);
        made.shape[2][2 + i] = ends[i].along;
        made.lived[i] = ends[i].lived;
        made.opacities[i] = true_px / radii_px[i];
        if (is_trail && emitter.at[0].book.texture_entry == NO_TEXTURE)
            made.opacities[i] *= 1 - ends[i].along;
        made.points.positions[i] = ends[i].position;
        made.points.normals[i] = toward_eye_from(view, ends[i].position);
    }

    const float longest_mitre = 1.7;
    made.radius_px = (radii_px.x + radii_px.y) / 2;
    vec2 reach_px = longest_mitre * (radii_px + 0.5);
    vec2 low = min(ends_px[0] - reach_px.x, ends_px[1] - reach_px.y);
    vec2 high = max(ends_px[0] + reach_px.x, ends_px[1] + reach_px.y);
    made.pixels =
        ivec4(clamp(ceil(low - 0.5), vec2(0), vec2(view.size)), clamp(floor(high - 0.5), vec2(-1), view.size - 1.0));
    return all(lessThanEqual(made.pixels.xy, made.pixels.zw));
}

float frame_of(gpu_emitter_pointer emitter, identity own, out float frames_per_s)
{
    gpu_flipbook book = emitter.at[0].book;
    frames_per_s = book.frames_per_s < 0 ? (book.frames - 1) / own.life_s : book.frames_per_s;
    float first = emitter_is(emitter, EMITTER_RANDOM_FRAME) ? floor(chance(own, CHANCE_FRAME) * book.frames) : 0;
    return mod(first + own.age_s * frames_per_s, book.frames);
}

// How little history TAA may keep under it, as gbuffer.h has that: it should lag by no more than a small share of its
// own size, of its life or of a frame of its flipbook. TAA follows what is behind it, so parallax counts too.
float restlessness(gpu_view view, emitter_turn_pointer turn, outline made, float frames_per_s)
{
    vec3 gone_m = made.head.velocity_mps * view.elapsed_s;
    if (emitter_is(emitter_of(turn), EMITTER_LOCAL))
        gone_m += turn.at[0].offset - turn.at[0].last_offset;
    vec2 travel_px =
        vec2(view.last_clip_from_eye[0].w, view.last_clip_from_eye[1].w) * view.perspective / view.focal_px;
    float moved = (length(gone_m) + length(travel_px) + abs(view.last_clip_from_eye[3].w) * view.perspective / 2) /
                  made.points.radius_m;
    float spun = emitter_of(turn).at[0].spin_per_s * view.elapsed_s;
    return 40 * (moved + spun + view.elapsed_s / made.head.own.life_s) + 2 * frames_per_s * view.elapsed_s;
}

struct look {
    vec3 color, glow;
    float opacity;
};

look look_at(gpu_emitter_pointer emitter, float lived)
{
    return look(curve_at(emitter, CURVE_COLOR, lived), curve_at(emitter, CURVE_EMISSION, lived),
                curve_at(emitter, CURVE_OPACITY, lived).x);
}

// A small sprite is lit alike across its width, so all of its light goes with its glow, which a pixel reads fastest.
void store_light(sprite_light lit, look ends[2], uint point_count, vec3 passed, bool is_large, inout gpu_sprite sprite)
{
    vec4 sun_shares;
    [[unroll]] for (uint i = 0; i < 4; i++)
    {
        uint point = i & point_count - 1;
        sun_shares[i] = lit.sun_shares[point];
        sprite.lights[i] = is_large ? pack_light(lit.radiances[point] * ends[i % 2].color * passed) : 0;
        vec3 folded = is_large ? vec3(0) : (lit.radiances[point] + lit.sunlight * sun_shares[i]) * ends[i % 2].color;
        if (i < 2)
            sprite.glows[i] = pack_light((ends[i % 2].glow + folded) * passed);
    }
    sprite.sunlight = is_large ? pack_light(lit.sunlight * (ends[0].color + ends[1].color) / 2 * passed) : 0;
    sprite.sun_shares = packUnorm4x8(sun_shares);
}

// False if nothing of it shows.
bool finish_sprite(gpu_view view, uint turn_index, outline made, out gpu_sprite sprite)
{
    emitter_turn_pointer turn = SKIP(emitter_turn, params.run.turns, turn_index);
    gpu_emitter_pointer emitter = emitter_of(turn);
    bool is_ribbon = emitter.at[0].kind >= KIND_TRAIL;
    look ends[2];
    ends[0] = ends[1] = look_at(emitter, made.lived.x);
    if (is_ribbon)
        ends[1] = look_at(emitter, made.lived.y);
    made.opacities *= vec2(ends[0].opacity, ends[1].opacity);
    if (emitter.at[0].visible_m > 0)
        made.opacities *= saturate(5 - 5 * length(made.points.middle) / emitter.at[0].visible_m);
    if (made.opacities == vec2(0))
        return false;

    gpu_lighting light = params.lighting.at[0];
    vec2 position_px = clamp(pixel_of(view, made.points.middle), vec2(0.5), view.size - 0.5);
    float distance_m = max(dot(made.points.middle, view.forward), 0);
    air_path air = air_to(light, view, gl_WorkGroupID.z, position_px, distance_m);
    uint largeness = uint(255 * largeness_of(made.radius_px));
    sprite_light lit = sprite_light(mat4x3(0), vec3(0), vec4(0));
    if (emitter_is(emitter, EMITTER_LIT))
        lit = light_sprite(light, turn, made.points, uvec2(position_px), distance_m, largeness > 0);

    store_light(lit, ends, made.points.count, air.passed, largeness > 0, sprite);

    float frames_per_s;
    float soft_m = emitter.at[0].soft_m < 0 ? made.points.radius_m : emitter.at[0].soft_m;
    sprite.shape = made.shape;
    sprite.haze = pack_light(air.scattered);
    sprite.opacities = packHalf2x16(made.opacities);
    sprite.frame_and_soft =
        uint(256 * frame_of(emitter, made.head.own, frames_per_s)) & 0xffff | packHalf2x16(vec2(0, soft_m));
    sprite.traits = turn_index | largeness << 16 |
                    uint(255 * saturate(restlessness(view, turn, made, frames_per_s) / MOST_RESTLESS)) << 24;
    return true;
}

void main()
{
    uint index, piece;
    if (!find_turn(params.run, index, piece))
        return;

    gpu_view view = params.views.at[gl_WorkGroupID.z];
    emitter_turn_pointer turn = SKIP(emitter_turn, params.run.turns, index);
    uint slot = (gl_WorkGroupID.z * params.run.group_count + list_group()) * PARTICLE_THREADS + gl_LocalInvocationIndex;
    outline made;
    gpu_sprite sprite;
    bool shows = (turn.at[0].layers & ~view.hidden_layers) != 0 &&
                 (emitter_of(turn).at[0].kind >= KIND_TRAIL ? outline_ribbon(view, turn, piece, made)
                                                            : outline_quad(view, turn, piece, made)) &&
                 finish_sprite(view, index, made, sprite);
    if (!shows) {
        params.bins.boxes.at[slot].x = NO_BOX;
        return;
    }

    uvec4 pixels = uvec4(made.pixels);
    params.bins.sprites.at[slot] = sprite;
    params.bins.boxes.at[slot] =
        uvec4(pixels.xz | pixels.yw << 16, floatBitsToUint(max(dot(made.points.middle, view.forward), 1e-9)),
              gl_WorkGroupID.z);
    uvec2 tiles = pixels.zw / SPRITE_TILE_PX - pixels.xy / SPRITE_TILE_PX + 1;
    if (tiles.x * tiles.y > MOST_TILES_ALONE)
        uint_pointer(params.bins.large.at[0].items).at[list_append(params.bins.large, 1)] = slot;
}
