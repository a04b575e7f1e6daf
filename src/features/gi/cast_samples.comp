#version 460
// Traces every sample's ray, and lists the tests that will light what it met: toward one sun, one lamp and a probe or
// two. A probe is asked for, and lights a surface, only once a ray has reached it; so no light leaks through a wall,
// however thin.
//
// A ray from the grid goes only as far as probes are too coarse for, if there is one that is sure to see where it ends.
#include "gpu/prelude.glsl"

#include "features/gi/samples.glsl"
#include "scene/rays/ray_glance.glsl"
#include "shading/list.glsl"

const uint SITE_TRIES = 4;

struct sample_work {
    uint index;
    gi_sample kept;
    uint listed; // A bit for each test that needs a ray.
};

void add_test(inout sample_work work, uint test, uint stake, vec3 origin, vec3 direction, float reach_m)
{
    [[unroll]] for (uint i = 0; i < SAMPLE_TESTS; i++) work.kept.stakes[i] = i == test ? stake : work.kept.stakes[i];
    if (stake != 0 && reach_m > 0) {
        ROUND.tests.at[work.index * SAMPLE_TESTS + test] = clear_test(origin, reach_m, direction, gl_WorkGroupID.z);
        work.listed |= 1u << test;
    }
}

void test_probe(inout sample_work work, uint test, vec3 origin, probe_site site)
{
    add_test(work, test, site.key, origin, normalize_or(site.position - origin, vec3(0, 1, 0)),
             distance(site.position, origin));
}

// A slot, or NO_PROBE. `absent` takes a probe that might do, were it there.
uint probe_that_sees(vec3 end, uint level, inout uint seed, out probe_site absent)
{
    const uint least_updates = 3;
    const float margin = 1.25;
    gi_view_pointer history = own_history();
    absent.key = 0;
    for (uint attempt = 0; attempt < SITE_TRIES; attempt++) {
        probe_site site = site_near(history, level, end, seed);
        bool is_ready;
        uint slot = find_probe(history, site.key, is_ready);
        if (slot == NO_PROBE && attempt == 0)
            absent = site;
        if (!is_ready)
            continue;

        // One that is young is kept alive until it can be trusted.
        vec3 apart = (end - site.position) / history.at[0].levels[level].spacing_m;
        bool sees =
            margin * length(apart) <
            light_unpack(history.at[0].radiance.at[slot * PROBE_RAYS + probe_texel(normalize_or(apart, vec3(0, 1, 0)))])
                .room;
        if (sees)
            history.at[0].states.at[slot].needed_round = round_number();
        if (sees && history.at[0].states.at[slot].update_count >= least_updates)
            return slot;
    }
    return NO_PROBE;
}

// The second is among finer probes, for a narrow place. The way that the ray came is clear, even in a corner.
void test_probes_at(inout sample_work work, hit_place place, vec3 way_back, uint level, uint count, inout uint seed)
{
    vec3 origin = place.position + place.normal * place.slack_m;
    for (uint test = TEST_PROBE; test < TEST_PROBE + count; test++) {
        level -= uint(test > TEST_PROBE && level > 0);
        vec3 centre = origin + (place.normal + way_back) * (test > TEST_PROBE ? 0.3 : 0.12) *
                                   own_history().at[0].levels[level].spacing_m;
        for (uint attempt = 0; attempt < SITE_TRIES; attempt++) {
            probe_site site =
                site_near(own_history(), level,
                          centre + place.normal * (0.15 * attempt) * own_history().at[0].levels[level].spacing_m, seed);
            if (dot(site.position - origin, place.normal) > 0) {
                test_probe(work, test, origin, site);
                break;
            }
        }
    }
}

ray_light light_hit(inout sample_work work, tracer world, sample_start start, ray_hit found, inout uint seed)
{
    glance seen = glance_at(world, start.ray, found);
    for (uint test = TEST_SUN; test <= TEST_LAMP; test++) {
        light_test lit = test_some_light(world, ROUND.lighting.at[0], seen, test, seed);
        add_test(work, test, pack_light(lit.radiance), lit.ray.origin, lit.ray.direction, lit.ray.reach_m);
    }

    // A probe's hits use coarser probes, which keeps their number down; or that probe itself, if it is near or the
    // other is hidden.
    bool is_probes = start.own_probe != NO_PROBE;
    float room = found.distance_m / own_history().at[0].levels[start.level].spacing_m;
    uint level =
        min(level_at(own_history(), seen.place.position, next_random(seed)) + uint(is_probes), PROBE_LEVELS - 1);
    test_probes_at(work, seen.place, -start.ray.direction, level, is_probes ? uint(room > 1) : 2, seed);

    work.kept.albedo = pack_light(seen.albedo);
    work.kept.normal = packSnorm2x16(octahedral_from_direction(seen.place.normal));
    work.kept.fallback =
        is_probes && own_history().at[0].states.at[start.own_probe].update_count > 0 ? start.own_probe : NO_PROBE;
    return ray_light(seen.emission, vec3(0), 0, 0, room);
}

ray_light follow(inout sample_work work, sample_start start)
{
    gi_view_pointer history = own_history();
    uint seed = start.ray.seed;
    float reach_m = REACH_IN_SPACINGS * history.at[0].levels[start.level].spacing_m;
    vec3 end = start.ray.origin + start.ray.direction * reach_m;
    probe_site absent = probe_site(0, vec3(0));
    uint beyond = start.own_probe == NO_PROBE ? probe_that_sees(end, start.level, seed, absent) : NO_PROBE;
    if (beyond != NO_PROBE)
        start.ray.reach_m = reach_m;

    tracer world = tracer_open(round_rays(), ROUND.views.at[gl_WorkGroupID.z]);
    ray_hit found = trace(world, start.ray, COARSE_MASK_TEXELS);
    ray_light light = ray_light(vec3(0), vec3(0), 1, 0, LARGEST_HALF);
    if (found.instance != NO_HIT)
        light = light_hit(work, world, start, found, seed);
    else if (beyond != NO_PROBE)
        light = light_unpack(history.at[0].radiance.at[beyond * PROBE_RAYS + probe_texel(start.ray.direction)]);
    // A ray that passed a missing probe asks for it, in the place of its second. It is not where the ray hit, and
    // lights nothing.
    if (absent.key != 0 && found.distance_m >= reach_m) {
        test_probe(work, TEST_PROBE + 1, end, absent);
        work.kept.stakes[TEST_PROBE + 1] |= KEY_IS_READY;
    }
    return light;
}

void main()
{
    sample_start start = start_sample(gl_WorkGroupID.x);
    sample_work work;
    work.index = group_samples(gl_WorkGroupID.x) + gl_LocalInvocationIndex;
    work.kept = gi_sample(uvec4(0), uint[](0, 0, 0, 0), 0, 0,
                          packSnorm2x16(octahedral_from_direction(start.ray.direction)), NO_PROBE);
    work.listed = 0;
    if (start.ray.reach_m > 0)
        work.kept.light = light_pack(follow(work, start));
    ROUND.samples.at[work.index] = work.kept;

    // Tests of one kind go together, since they are alike.
    for (uint test = 0; test < SAMPLE_TESTS; test++) {
        uint is_listed = work.listed >> test & 1;
        uint place = list_append(listed_tests(), is_listed);
        if (is_listed != 0)
            uint_pointer(listed_tests().at[0].items).at[place] = work.index * SAMPLE_TESTS + test;
    }
}
