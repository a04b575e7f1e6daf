// qianli/query.h
#include "api/checks.h"

static bool check_desc(ql_view *view, const ql_query_desc *desc, const char *function)
{
    ql_world *world = view->world;
    if (!desc)
        return report(world->renderer, function, "`desc` is NULL");
    if (desc->object.id)
        return find_or_report(world->renderer, &world->contents.objects, desc->object.id, function, "object") !=
               NO_INDEX;

    const ql_bounds *box = &desc->box;
    if (!is_in_world(box->min) || !is_in_world(box->max))
        return report(world->renderer, function, "the box holds a NaN, an infinity or a place beyond 6e10 m");
    return (box->min.x <= box->max.x && box->min.y <= box->max.y && box->min.z <= box->max.z) ||
           report(world->renderer, function, "the box's `min` is greater than its `max`");
}

// NULL, with the fault kept, unless it is one of this view's.
static query *find_query(ql_view *view, ql_query id, const char *function)
{
    ql_renderer *renderer = view ? view->world->renderer : NULL;
    uint32_t index = view ? find_or_report(renderer, &renderer->queries, id.id, function, "query") : NO_INDEX;
    if (index == NO_INDEX)
        return NULL;

    query *found = pool_at(&renderer->queries, index);
    if (found->place < view->queries.count && view->queries.items[found->place] == index)
        return found;
    report(renderer, function, "the query is another view's");
    return NULL;
}

ql_query ql_query_create(ql_view *view, const ql_query_desc *desc)
{
    if (!view || !check_desc(view, desc, __func__) ||
        !REQUIRE(view->world->renderer, view->queries.count < MOST_QUERIES_IN_A_VIEW,
                 "a view has at most 65,536 queries"))
        return (ql_query){0};

    pool *queries = &view->world->renderer->queries;
    uint32_t index = ARRAY_RESERVE(view->queries, view->queries.count + 1) ? pool_add(queries) : NO_INDEX;
    if (index == NO_INDEX) {
        report_memory(view->world->renderer, __func__);
        return (ql_query){0};
    }

    *(query *)pool_at(queries, index) = (query){*desc, .place = view->queries.count};
    view->queries.items[view->queries.count++] = index;
    return (ql_query){pool_id(queries, index)};
}

void ql_query_destroy(ql_view *view, ql_query id)
{
    const query *found = id.id ? find_query(view, id, __func__) : NULL;
    if (!found)
        return;

    pool *queries = &view->world->renderer->queries;
    uint32_t place = found->place;
    ((query *)pool_at(queries, view->queries.items[view->queries.count - 1]))->place = place;
    pool_release(queries, view->queries.items[place]);
    ARRAY_SWAP_REMOVE(view->queries, place);
}

void ql_query_update(ql_view *view, ql_query id, const ql_query_desc *desc)
{
    query *found = find_query(view, id, __func__);
    if (found && check_desc(view, desc, __func__))
        found->desc = *desc;
}

ql_visibility ql_query_result(ql_view *view, ql_query id)
{
    const query *found = find_query(view, id, __func__);
    return found ? found->answer : (ql_visibility){0};
}
