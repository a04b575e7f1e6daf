#include "showcase/folk/eye.h"

#include "showcase/kit/noise.h"

enum {
    EYE_SLICES = 24,
    EYE_STACKS = 28,
};

surface_look eye_look(demo_stage *stage)
{
    return (surface_look){stage_material(stage, &(ql_material_desc){.roughness = 0.06f}), 1};
}

void eye_draw(model_sketch *sketch, const eye_plan *plan)
{
    const float reach_radians = 2;
    versors turn = glms_quat_from_vecs(xyz(0, 1, 0), unit(plan->gaze));
    for (int stack = EYE_STACKS; stack >= 0; stack--) {
        float angle = reach_radians * share_of(stack, EYE_STACKS);
        float out = angle / plan->iris_radians;
        for (int slice = 0; slice <= EYE_SLICES; slice++) {
            float fibres = 0.75f + 0.5f * noise_hash(slice % EYE_SLICES, 0, 410);
            vec3s color = times(plan->iris, fibres * ramp(1.1f, 0.7f, out));
            color = blend(grey(0.003f), color, ramp(-0.05f, 0.05f, out - plan->pupil));
            vec3s way = plus(times(compass(-TAU * share_of(slice, EYE_SLICES)), sinf(angle)), xyz(0, cosf(angle), 0));
            sketch_point(sketch, plus(plan->centre, times(glms_quat_rotatev(turn, way), plan->radius_m)), 0, 0,
                         blend(color, plan->white, ramp(0.95f, 1.1f, out)));
        }
    }
    sketch_stitch(sketch, EYE_SLICES + 1, EYE_STACKS + 1);
}
