// Finding probes, and reading them.
#include "features/gi/round.glsl"
#include "shading/gbuffer.glsl"
#include "shading/indirect.glsl"
#include "shading/random.glsl"

// A key holds, from the lowest, 9 bits of each coordinate, its level plus one, and whether it has been traced yet.
const int KEY_BITS = 9;
const uint KEY_IS_READY = 1u << 31;

// What comes back along a ray.
struct ray_light {
    vec3 first; // That was emitted where it hit, or came there straight from a sun or lamp.
    vec3 later;
    float sky;   // The share of it that is sky.
    float alarm; // From 0 to 1: how sure the probe that it came from is that the light is changing.
    float room;  // For a probe: how far it is clear that way, in its own spacings.
};

uvec4 light_pack(ray_light light)
{
    uint sky_and_room = packUnorm2x16(vec2(light.sky, 0)) | packHalf2x16(vec2(0, min(light.room, LARGEST_HALF)));
    return uvec4(ambience_pack(light.first, light.alarm), pack_light(light.later), sky_and_room);
}

ray_light light_unpack(uvec4 words)
{
    ambience first = ambience_unpack(words.xy);
    return ray_light(first.diffuse, unpack_emission(words.z), unpackUnorm2x16(words.w).x, first.sky_share,
                     unpackHalf2x16(words.w).y);
}

struct probe_site {
    uint key;
    vec3 position; // In eye space.
};

// Between two levels the choice is left to chance, so that no seam shows.
uint level_at(gi_view_pointer history, vec3 position, float random)
{
    float octaves = log2(length(position) * history.at[0].spacing_per_m / history.at[0].levels[0].spacing_m + 1e-9);
    return uint(clamp(octaves + 0.25 + 0.5 * random, 0, PROBE_LEVELS - 1));
}

// One of the eight round a point, with the chance that is its trilinear weight.
probe_site site_near(gi_view_pointer history, uint level, vec3 position, inout uint seed)
{
    probe_level grid = history.at[0].levels[level];
    vec3 cell = floor(position / grid.spacing_m + grid.fraction +
                      vec3(next_random(seed), next_random(seed), next_random(seed)));
    uvec3 wrapped = uvec3(grid.base + ivec3(cell)) & (1u << KEY_BITS) - 1;
    return probe_site(wrapped.x | wrapped.y << KEY_BITS | wrapped.z << 2 * KEY_BITS | level + 1 << 3 * KEY_BITS,
                      (cell - grid.fraction) * grid.spacing_m);
}

uint key_level(uint key)
{
    return ((key & ~KEY_IS_READY) >> 3 * KEY_BITS) - 1;
}

// From the eye's own.
ivec3 key_cell(gi_view_pointer history, uint key)
{
    ivec3 wrapped = ivec3(key, key >> KEY_BITS, key >> 2 * KEY_BITS);
    return bitfieldExtract(wrapped - history.at[0].levels[key_level(key)].base, 0, KEY_BITS);
}

vec3 key_position(gi_view_pointer history, uint key)
{
    probe_level grid = history.at[0].levels[key_level(key)];
    return (vec3(key_cell(history, key)) - grid.fraction) * grid.spacing_m;
}

uint bucket_of(gi_view_pointer history, uint key)
{
    return hash(key) % (history.at[0].group_count * history.at[0].group_buckets);
}

// NO_PROBE if it is not in the table.
uint find_probe(gi_view_pointer history, uint key, out bool is_ready)
{
    uint bucket = bucket_of(history, key);
    uvec4_pointer keys = uvec4_pointer(history.at[0].keys);
    uvec4 halves[2] = uvec4[](keys.at[2 * bucket], keys.at[2 * bucket + 1]);
    uint slot = NO_PROBE;
    is_ready = false;
    [[unroll]] for (uint way = 0; way < PROBE_BUCKET_SLOTS; way++)
    {
        uint held = halves[way / 4][way % 4];
        slot = (held & ~KEY_IS_READY) == key ? bucket * PROBE_BUCKET_SLOTS + way : slot;
        is_ready = is_ready || held == (key | KEY_IS_READY);
    }

    return slot;
}

// Marks the probe as needed, or asks for it. Returns its slot if it is ready, or else NO_PROBE.
uint use_probe(gi_view_pointer history, uint key)
{
    bool is_ready;
    uint slot = find_probe(history, key, is_ready);
    if (slot == NO_PROBE)
        atomicMax(history.at[0].requests.at[bucket_of(history, key)], key);
    else
        history.at[0].states.at[slot].needed_round = round_number();
    return is_ready ? slot : NO_PROBE;
}

// Each hemisphere has three rings of texels with equal areas: 16 by the horizon, then 12, and 4 at the pole. None
// straddles the horizon, which would lend the ground's light to the sky.
const uint HALF_TEXELS = PROBE_RAYS / 2;

// The first texel and the count of the ring that holds a texel of one hemisphere. Over HALF_TEXELS, these are also its
// heights.
uvec2 ring_of(float texel)
{
    return texel < 16 ? uvec2(0, 16) : texel < 28 ? uvec2(16, 12) : uvec2(28, 4);
}

vec3 probe_direction(uint texel, vec2 within)
{
    uvec2 ring = ring_of(texel % HALF_TEXELS);
    float height = (ring.x + ring.y * within.y) / HALF_TEXELS;
    float angle = 2 * PI * (texel % HALF_TEXELS - ring.x + within.x) / ring.y;
    vec2 level = vec2(cos(angle), sin(angle)) * sqrt(saturate(1 - square(height)));
    return vec3(level.x, texel < HALF_TEXELS ? height : -height, level.y);
}

uint probe_texel(vec3 direction)
{
    uvec2 ring = ring_of(abs(direction.y) * HALF_TEXELS);
    float turns = fract(atan(direction.z, direction.x + 1e-20) / (2 * PI));
    return (direction.y < 0 ? HALF_TEXELS : 0) + ring.x + min(uint(turns * ring.y), ring.y - 1);
}

// Spherical harmonics of the first three orders, with no constants.
float[PROBE_HARMONICS] harmonics_at(vec3 way)
{
    return float[](1, way.x, way.y, way.z, way.x * way.y, way.y * way.z, way.z * way.x, 3 * square(way.y) - 1,
                   square(way.x) - square(way.z));
}

vec3 probe_diffuse(gi_view_pointer history, uint slot, vec3 normal)
{
    probe_irradiance kept = history.at[0].irradiance.at[slot];
    float shapes[PROBE_HARMONICS] = harmonics_at(normal);
    vec3 sum = vec3(0);
    [[unroll]] for (uint i = 0; i < PROBE_HARMONICS; i++) sum += kept.harmonics[i] * shapes[i];
    return max(sum, 0);
}
