// qianli/model.h
#include "api/checks.h"

ql_model ql_model_load(ql_renderer *renderer, const char *path, ql_error *error)
{
    if (!NEED(renderer, error) || !NEED(path, error))
        return (ql_model){0};

    uint32_t index = library_load_model(&renderer->assets, path, &renderer->imports, error);
    if (index == NO_INDEX)
        return (ql_model){0};

    const ql_model_info *info = &library_model_at(&renderer->assets, index)->asset.info;
    for (uint32_t i = 0; i < info->warning_count; i++)
        log_message(&renderer->log, QL_LOG_WARNING, "%s: %s", path, info->warnings[i]);
    return (ql_model){pool_id(&renderer->assets.models, index)};
}

void ql_model_destroy(ql_renderer *renderer, ql_model model)
{
    uint32_t index = renderer && model.id ? FIND(renderer, &renderer->assets.models, model, "model") : NO_INDEX;
    if (index != NO_INDEX) {
        pool_end_id(&renderer->assets.models, index);
        library_release_model(&renderer->assets, index);
    }
}

const ql_model_info *ql_model_describe(ql_renderer *renderer, ql_model model)
{
    uint32_t index = renderer ? FIND(renderer, &renderer->assets.models, model, "model") : NO_INDEX;
    return index == NO_INDEX ? NULL : &library_model_at(&renderer->assets, index)->asset.info;
}

ql_model_info *ql_model_inspect(const char *path, const ql_renderer_desc *desc, ql_error *error)
{
    if (!NEED(path, error))
        return NULL;

    const ql_renderer_desc defaults = {0};
    desc = desc ? desc : &defaults;
    cache store;
    cache_open(&store, desc->cache_directory, desc->cache_limit_mb);
    importer tools = {jobs_create(),
                      &store,
                      desc->texture_compression == QL_COMPRESSION_ON,
                      desc->progress,
                      desc->progress_user,
                      .files = desc->files};

    asset_model *model = calloc(1, sizeof *model);
    bool imported = model ? model_import(path, &tools, model, error) : fail_memory(error);
    jobs_destroy(tools.pool);
    cache_close(&store);
    if (!imported) {
        free(model);
        return NULL;
    }

    model_free_bulk(model);
    return &model->info;
}

void ql_model_info_free(ql_model_info *info)
{
    if (info)
        model_free((asset_model *)info);
    free(info);
}
