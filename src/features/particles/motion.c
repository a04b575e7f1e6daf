// The passes that move particles.
#include "features/particles/particles.h"

extern const gpu_shader shader_move_particles, shader_place_meshes;

static uint32_t variant_of(const gpu_emitter *row)
{
    return row->flags & EMITTER_MEETS_WORLD ? SIMULATE_WITH_RAYS : 0;
}

bool particles_can_move(graph *frame, const gpu_emitter *row)
{
    return graph_is_ready(frame, (gpu_pipeline_desc){&shader_move_particles, .variant = variant_of(row)}) &&
           (row->kind != KIND_MESH || graph_is_ready(frame, (gpu_pipeline_desc){.shader = &shader_place_meshes}));
}

emitter_run particles_run(graph *frame, const particle_frame *planned, emitter_threads threads, const void *context)
{
    uint2 *members = graph_scratch(frame, planned->count, sizeof *members);
    emitter_run run = {.turns = planned->turns_address};
    for (uint32_t i = 0; members && i < planned->count; i++) {
        members[run.member_count] = (uint2){run.group_count, i};
        uint32_t groups = divide_up(threads(planned, i, context), PARTICLE_THREADS);
        run.member_count += groups > 0;
        run.group_count += groups;
    }
    if (run.member_count > 0)
        run.members = graph_constants(frame, members, run.member_count * sizeof *members);
    return run;
}

// A long way is gone in several passes, so that none runs long enough to look like a hang.
typedef struct leg {
    uint32_t variant;
    uint32_t steps_before;
} leg;

static uint32_t threads_to_move(const particle_frame *planned, uint32_t turn, const void *context)
{
    const leg *next = context;
    bool is_due = variant_of(emitter_row(planned->set, planned->awake[turn].index)) == next->variant &&
                  planned->awake[turn].steps > next->steps_before;
    return is_due ? MAX(planned->turns[turn].count, 1) : 0;
}

static uint32_t threads_to_place(const particle_frame *planned, uint32_t turn, const void *context)
{
    (void)context;
    return emitter_at(planned->set, planned->awake[turn].index)->instances.count;
}

static void take_steps(graph *frame, const particle_frame *planned, uint32_t variant, const scene_frame *drawn,
                       const ray_frame *rays)
{
    uint32_t most_steps = variant == SIMULATE_WITH_RAYS ? 32 : 512;
    for (leg next = {variant, 0};; next.steps_before += most_steps) {
        emitter_run run = particles_run(frame, planned, threads_to_move, &next);
        if (run.group_count == 0)
            return;

        graph_pass *pass = graph_compute_variant(frame, &shader_move_particles, variant);
        scene_bind(pass, drawn);
        graph_write_buffer(pass, planned->states);
        GRAPH_DISPATCH(pass, list_threads(run.group_count, PARTICLE_THREADS), move_particles_params, run,
                       rays_bind(pass, rays), next.steps_before == 0, most_steps);
    }
}

static void place_meshes(graph *frame, const particle_frame *planned, scene *world, const scene_frame *drawn)
{
    emitter_run run = particles_run(frame, planned, threads_to_place, NULL);
    if (run.group_count == 0)
        return;

    graph_pass *pass = graph_compute(frame, &shader_place_meshes);
    graph_read_buffer(pass, planned->states);
    graph_write_buffer(pass, drawn->uploads);
    GRAPH_DISPATCH(pass, list_threads(run.group_count, PARTICLE_THREADS), place_meshes_params, run,
                   drawn->tables.instances);
    for (uint32_t i = 0; i < planned->count; i++) {
        const index_list *instances = &emitter_at(planned->set, planned->awake[i].index)->instances;
        for (uint32_t each = 0; each < instances->count; each++)
            tree_move(&world->space, instances->items[each]);
    }
}

void particles_move(graph *frame, const particle_frame *planned, scene *world, const scene_frame *drawn,
                    const ray_frame *rays)
{
    if (planned->count == 0)
        return;

    take_steps(frame, planned, 0, drawn, rays);
    if (rays->tables)
        take_steps(frame, planned, SIMULATE_WITH_RAYS, drawn, rays);
    place_meshes(frame, planned, world, drawn);
}
