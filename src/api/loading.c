// qianli/loading.h
#include "api/checks.h"

ql_model ql_model_load_with(ql_renderer *renderer, const char *path, const ql_load_desc *desc, ql_error *error)
{
    const ql_load_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!NEED(renderer, error) || !NEED(path, error))
        return (ql_model){0};
    ql_bounds box = desc->bounds;
    if (!is_in_world(box.min) || !is_in_world(box.max) || box.min.x > box.max.x || box.min.y > box.max.y ||
        box.min.z > box.max.z) {
        fail(error, QL_ERROR_ARGUMENT, "%s: the bounds are not finite, or their `min` is above their `max`", __func__);
        return (ql_model){0};
    }
    if (!IS_FINITE(desc->light_scale) || !IS_FINITE(desc->emission_scale)) {
        fail(error, QL_ERROR_ARGUMENT, "%s: a scale is not finite", __func__);
        return (ql_model){0};
    }

    uint32_t index = loader_add(renderer, path, desc, error);
    return (ql_model){index == NO_INDEX ? 0 : pool_id(&renderer->assets.models, index)};
}

ql_load_status ql_model_status(ql_renderer *renderer, ql_model model)
{
    uint32_t index = renderer ? FIND(renderer, &renderer->assets.models, model, "model") : NO_INDEX;
    if (index == NO_INDEX) {
        ql_load_status none = {.share = 1};
        fail(&none.error, QL_ERROR_ARGUMENT, "%s: there is no such model", __func__);
        return none;
    }

    loader_advance_loads(renderer);
    return loader_status(renderer, index);
}

bool ql_model_wait(ql_renderer *renderer, ql_model model, ql_error *error)
{
    if (!NEED(renderer, error))
        return false;

    uint32_t index = pool_find(&renderer->assets.models, model.id);
    if (index == NO_INDEX)
        return fail(error, QL_ERROR_ARGUMENT, "%s: the model's id is zero or stale", __func__);

    loader_finish(renderer, index);
    ql_load_status status = loader_status(renderer, index);
    return error_forward(&status.error, error);
}

void ql_model_reload(ql_renderer *renderer, ql_model model)
{
    uint32_t index = renderer ? FIND(renderer, &renderer->assets.models, model, "model") : NO_INDEX;
    if (index != NO_INDEX)
        loader_reload(renderer, index);
}

ql_model_memory ql_renderer_model_memory(const ql_renderer *renderer)
{
    if (!renderer)
        return (ql_model_memory){0};
    return (ql_model_memory){(double)renderer->assets.model_bytes / (1 << 20),
                             (double)renderer->loader.budget_bytes / (1 << 20)};
}
