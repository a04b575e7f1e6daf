#version 460
// Traces the listed tests, and strikes out those that meet something.
#include "gpu/prelude.glsl"

#include "features/gi/round.glsl"
#include "scene/rays/ray_glance.glsl"
#include "shading/list.glsl"

layout(local_size_x = PROBE_RAYS) in;

void main()
{
    uint place = list_group() * PROBE_RAYS + gl_LocalInvocationIndex;
    if (place >= list_length(listed_tests()))
        return;

    uint index = uint_pointer(listed_tests().at[0].items).at[place];
    clear_test test = ROUND.tests.at[index];
    uint kind = index % SAMPLE_TESTS < TEST_PROBE ? RAY_FOR_SHADOW | RAY_PASSES_GLASS : RAY_FOR_ANY;
    ray_query ray = ray_query(test.origin, test.direction, test.reach_m, kind,
                              floatBitsToUint(test.origin.x + test.direction.y), vec3(0));
    if (trace(tracer_open(round_rays(), ROUND.views.at[test.view]), ray, COARSE_MASK_TEXELS).instance != NO_HIT)
        ROUND.samples.at[index / SAMPLE_TESTS].stakes[index % SAMPLE_TESTS] = 0;
}
