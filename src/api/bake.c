// qianli/bake.h
#include "frame/bake.h"
#include "api/checks.h"

bool ql_world_bake(ql_world *world, const ql_bake_desc *desc, ql_error *error)
{
    ql_bake_desc wanted = desc ? *desc : (ql_bake_desc){0};
    wanted.set = wanted.set ? wanted.set : DEFAULT_BAKE_SET;
    wanted.shard_count = MAX(wanted.shard_count, 1);
    if (!NEED(world, error))
        return false;
    if (!world->settings.bake.folder[0])
        return fail(error, QL_ERROR_ARGUMENT, "ql_world_bake: set bake.folder first");
    if (!bake_name_is_valid(wanted.set))
        return fail(error, QL_ERROR_ARGUMENT, "a set's name has 1 to %d letters, digits, - and _, unlike \"%.100s\"",
                    BAKE_NAME_BYTES - 1, wanted.set);
    if (wanted.shard >= wanted.shard_count)
        return fail(error, QL_ERROR_ARGUMENT, "ql_world_bake: there is no shard %u of %u; they count from 0",
                    wanted.shard, wanted.shard_count);

    const uint32_t side_px = 256; // Only for the detail of land.
    ql_view *view = ql_view_create(world, &(ql_view_desc){.width = side_px, .height = side_px});
    bool done = view ? bake_world(view, &wanted, error) : fail_memory(error);
    ql_view_destroy(view);
    return done;
}

bool ql_world_check_bake(const ql_world *world, ql_error *error)
{
    return NEED(world, error) && error_forward(&world->bake.verdict, error);
}
