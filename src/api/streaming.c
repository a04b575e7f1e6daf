// qianli/streaming.h
#include "api/checks.h"

#include <qianli/streaming.h>

void ql_renderer_finish_loading(ql_renderer *renderer)
{
    if (renderer)
        loader_finish_all(renderer);
}

bool ql_renderer_is_streaming(const ql_renderer *renderer)
{
    return renderer && renderer->streams.is_behind;
}

bool ql_world_next_region_event(ql_world *world, ql_region_event *event)
{
    return world && REQUIRE(world->renderer, event, "`event` is NULL") && news_next(&world->contents.news, event);
}

uint32_t ql_region_objects(ql_world *world, ql_region region, ql_object *objects, uint32_t capacity)
{
    if (!world || !REQUIRE(world->renderer, objects || capacity == 0, "`objects` is NULL"))
        return 0;

    regions_refile(world, INT64_MAX);
    uint32_t index = news_owner(&world->contents.news, region, QL_REGION_OBJECTS);
    const index_list *members = index == NO_INDEX ? &(index_list){0} : &region_at(&world->regions, index)->members;
    for (uint32_t i = 0; i < MIN(members->count, capacity); i++)
        objects[i].id = pool_id(&world->contents.objects, members->items[i]);
    return members->count;
}

bool ql_object_is_loaded(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    const scene_object *found = index == NO_INDEX ? NULL : object_at(&world->contents, index);
    return found && !found->is_dormant &&
           (found->model == NO_INDEX || object_model(&world->contents, found)->is_loaded);
}
