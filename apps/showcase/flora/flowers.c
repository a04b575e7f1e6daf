// Wild flowers, with every petal modelled.
#include "showcase/flora/growth.h"
#include "showcase/flora/species.h"
#include "showcase/kit/noise.h"

// A blade that is widest past its middle, and pales toward its tip.
static void add_blade(model_sketch *sketch, vec3s root, vec3s along, vec3s facing, float width)
{
    static const vec2s outline[] = {{{0, 0.15f}}, {{0.65f, 1}}, {{1, 0.35f}}};
    vec3s half = times(glms_vec3_cross(along, facing), width / 2);
    for (const vec2s *row = outline; row < outline + LENGTH_OF(outline); row++)
        for (int side = -1; side <= 1; side += 2)
            sketch_point(sketch, plus(plus(root, times(along, row->x)), times(half, (float)side * row->y)), 0, 0,
                         grey(0.7f + 0.3f * row->x));
    sketch_stitch_foliage(sketch, 2, LENGTH_OF(outline), unit(plus(facing, xyz(0, 1, 0))));
}

static void add_flower(model_sketch *sketch, surface_look look, vec3s petals, uint32_t *random)
{
    const int petal_count = 6;
    vec3s way = compass(random_between(random, 0, TAU));
    vec3s head = times(way, random_between(random, 0.04f, 0.26f));
    head.y = random_between(random, 0.36f, 0.62f);
    vec3s knee = xyz(0.7f * head.x, 0.5f * head.y, 0.7f * head.z);
    sketch_use(sketch, look, xyz(0.1f, 0.19f, 0.04f));
    solid_tube(sketch, (solid_ring[]){{times(way, 0.03f), 0.003f}, {knee, 0.003f}, {head, 0.002f}}, 3, 3);
    add_blade(sketch, knee, times(xyz(way.z, 0.7f, -way.x), 0.08f), way, 0.25f);

    vec3s facing = unit(plus(xyz(0, 1, 0), times(any_direction(random), 0.9f)));
    vec3s spoke = times(unit(glms_vec3_cross(facing, way)), random_between(random, 0.022f, 0.034f));
    sketch_use(sketch, look, petals);
    for (int petal = 0; petal < petal_count; petal++)
        add_blade(sketch, head,
                  plus(glms_vec3_rotate(spoke, TAU * share_of(petal, petal_count), facing), times(facing, 0.009f)),
                  facing, 0.7f);
    sketch_use(sketch, look, xyz(0.8f, 0.5f, 0.03f));
    solid_tube(sketch, (solid_ring[]){{head, 0.008f}, {plus(head, times(facing, 0.009f)), 0}}, 2, 5);
}

model_prefab flowers_model(demo_stage *stage, surface_look look, vec3s petals, uint32_t seed)
{
    model_sketch sketch = {.stage = stage};
    for (int i = 0; i < 8; i++)
        add_flower(&sketch, look, petals, &seed);
    return sketch_finish(&sketch);
}
