// qianli/model.h
#include "api/checks.h"

ql_model ql_model_load(ql_renderer *renderer, const char *path, ql_error *error)
{
    return NEED(renderer, error) && NEED(path, error) ? ql_model_load_with(renderer, path, NULL, error) : (ql_model){0};
}

ql_model ql_model_create(ql_renderer *renderer, const void *bytes, size_t size, ql_error *error)
{
    if (!NEED(renderer, error) || !NEED(bytes, error))
        return (ql_model){0};

    uint32_t index = loader_add_bytes(renderer, (byte_span){bytes, size}, error);
    return (ql_model){index == NO_INDEX ? 0 : pool_id(&renderer->assets.models, index)};
}

void ql_model_destroy(ql_renderer *renderer, ql_model model)
{
    uint32_t index = renderer && model.id ? FIND(renderer, &renderer->assets.models, model, "model") : NO_INDEX;
    if (index != NO_INDEX) {
        pool_end_id(&renderer->assets.models, index);
        loader_drop(renderer, index);
    }
}

const ql_model_info *ql_model_describe(ql_renderer *renderer, ql_model model)
{
    uint32_t index = renderer ? FIND(renderer, &renderer->assets.models, model, "model") : NO_INDEX;
    return index == NO_INDEX ? NULL : &library_model_at(&renderer->assets, index)->asset.info;
}
