// Which objects have fur, and how it swings.
#include "features/fur/fur.h"

static void release_maps(library *assets, const fur_coat *coat)
{
    for (uint32_t i = 0; i < FUR_MAPS; i++)
        if (coat->maps[i] != NO_INDEX)
            library_release_texture(assets, coat->maps[i]);
}

static void remove_coat(coat_set *set, library *assets, uint32_t index)
{
    release_maps(assets, &set->coats.items[index]);
    map_remove(&set->by_object, set->coats.items[index].object);
    ARRAY_SWAP_REMOVE(set->coats, index);
    if (index < set->coats.count)
        map_set(&set->by_object, set->coats.items[index].object, index);
}

bool coats_set(coat_set *set, scene *world, uint64_t object, const ql_fur_desc *desc)
{
    uint32_t index = map_find(&set->by_object, object);
    if (!desc && index != NO_INDEX)
        remove_coat(set, world->assets, index);
    if (!desc)
        return true;

    if (index == NO_INDEX) {
        index = set->coats.count;
        if (!ARRAY_RESERVE(set->coats, index + 1) || !map_set(&set->by_object, object, index))
            return false;
        set->coats.items[set->coats.count++] = (fur_coat){object, .maps = {NO_INDEX, NO_INDEX, NO_INDEX}};
    }

    fur_coat *coat = &set->coats.items[index];
    const fur_coat old = *coat;
    const ql_texture maps[FUR_MAPS] = {desc->length_texture, desc->density_texture, desc->comb_texture};
    coat->given = *desc;
    for (uint32_t i = 0; i < FUR_MAPS; i++) {
        coat->maps[i] = pool_find(&world->assets->textures, maps[i].id);
        if (coat->maps[i] != NO_INDEX)
            pool_retain(&world->assets->textures, coat->maps[i]);
    }
    release_maps(world->assets, &old);
    return true;
}

const ql_fur_desc *coats_find(const coat_set *set, uint64_t object)
{
    uint32_t index = map_find(&set->by_object, object);
    return index == NO_INDEX ? NULL : &set->coats.items[index].given;
}

// A change of speed kicks the spring, and the air draws it back from the way that it goes. The step is the damped
// spring's exact solution, so any frame rate gives the same swing.
static void swing(fur_coat *coat, ql_point place, double time_s)
{
    const float radians_per_s = 22, damping_per_s = 7, kick_per_m = 6, drag_s_per_m = 0.12f;
    const float longest_step_s = 0.25f, fastest_mps = 100;
    float step_s = (float)(time_s - coat->time_s);
    float3 moved_m = point_offset(place, coat->place);
    coat->place = place;
    if (coat->is_placed && step_s == 0)
        return;

    float3 velocity_mps = glms_vec3_divs(moved_m, step_s);
    if (coat->is_placed && step_s > 0 && step_s < longest_step_s && glms_vec3_norm(velocity_mps) < fastest_mps) {
        float3 rest = glms_vec3_scale(velocity_mps, -drag_s_per_m);
        float3 off = glms_vec3_sub(coat->swing, rest);
        float3 rate = glms_vec3_muladds(glms_vec3_sub(coat->velocity_mps, velocity_mps), kick_per_m, coat->swing_per_s);
        float3 quarter = glms_vec3_divs(glms_vec3_muladds(off, damping_per_s, rate), radians_per_s);
        float left = expf(-damping_per_s * step_s);
        float cosine = left * cosf(radians_per_s * step_s), sine = left * sinf(radians_per_s * step_s);
        float3 now = glms_vec3_muladds(off, cosine, glms_vec3_scale(quarter, sine));
        float3 turning = glms_vec3_muladds(quarter, cosine, glms_vec3_scale(off, -sine));
        coat->swing = glms_vec3_add(rest, now);
        coat->swing_per_s = glms_vec3_muladds(turning, radians_per_s, glms_vec3_scale(now, -damping_per_s));
        coat->velocity_mps = velocity_mps;
    } else {
        coat->velocity_mps = coat->swing = coat->swing_per_s = GLMS_VEC3_ZERO;
    }
    coat->is_placed = true;
    coat->time_s = time_s;
}

// A skinned instance goes with its chief joint, so its fur feels each stride.
void coats_update(coat_set *set, scene *world)
{
    for (uint32_t i = set->coats.count; i-- > 0;) {
        uint32_t object = pool_find(&world->objects, set->coats.items[i].object);
        if (object == NO_INDEX) {
            remove_coat(set, world->assets, i);
        } else if (object_at(world, object)->first_instance != NO_INDEX) {
            const gpu_instance *row = instance_at(world, object_at(world, object)->first_instance);
            affine placement = instance_placement(row);
            const gpu_mesh *mesh = table_row(&world->assets->mesh_table, row->mesh);
            swing(&set->coats.items[i],
                  affine_apply(&placement, (ql_point){mesh->centre.x, mesh->centre.y, mesh->centre.z}), world->time_s);
        }
    }
}

static float size_of_m(const scene *world, uint64_t object)
{
    float size_m = 0;
    for (uint32_t at = object_at(world, pool_find(&world->objects, object))->first_instance; at != NO_INDEX;
         at = *next_instance(world, at)) {
        const gpu_mesh *mesh = table_row(&world->assets->mesh_table, instance_at(world, at)->mesh);
        size_m = fmaxf(size_m, 2 * glms_vec3_max(mesh->half_size) * instance_at(world, at)->scale);
    }
    return size_m;
}

static float3 tint_of(ql_rgb given)
{
    float3 tint = glms_vec3_clamp((float3){{given.r, given.g, given.b}}, 0, 1e3f);
    return given.r == 0 && given.g == 0 && given.b == 0 ? GLMS_VEC3_ONE : tint;
}

gpu_coat coat_describe(const fur_coat *coat, const scene *world)
{
    const ql_fur_desc *given = &coat->given;
    float length_m = CLAMP(or_default(given->length_m, size_of_m(world, coat->object) / 40), 1e-9f, 1e6f);
    float flexibility = MIN(or_default(given->flexibility, 1), 4);
    gpu_coat made = {length_m,
                     CLAMP(or_default(given->thickness_m, length_m / 300), length_m / 1e4f, length_m / 4),
                     MIN(or_default(given->density, 1), 4),
                     MIN(or_default(given->clumping, 0.5f), 1),
                     glms_vec3_clamp(float3_from(given->comb), -4, 4),
                     MIN(or_default(given->messiness, 0.3f), 1),
                     tint_of(given->root_tint),
                     MIN(or_default(given->roughness, 0.45f), 1),
                     tint_of(given->tip_tint),
                     flexibility,
                     .push = glms_vec3_scale(coat->swing, flexibility)};
    made.push.y -= 2 * MIN(or_default(given->droop, 0.2f), 1);
    for (uint32_t i = 0; i < FUR_MAPS; i++) {
        if (coat->maps[i] == NO_INDEX)
            continue;

        const library_texture *texture = pool_at(&world->assets->textures, coat->maps[i]);
        made.has_maps |= 1U << i;
        made.maps[i] = (gpu_texture_use){
            {{1, 0, 0}}, coat->maps[i], {{0, 1, 0}}, sampler_for(world->assets->device, &texture->sampler) << 1U};
    }
    return made;
}

void coats_free(coat_set *set, library *assets)
{
    for (uint32_t i = 0; i < set->coats.count; i++)
        release_maps(assets, &set->coats.items[i]);
    ARRAY_FREE(set->coats);
    map_free(&set->by_object);
}
