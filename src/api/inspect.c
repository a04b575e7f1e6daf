// The calls of qianli/model.h and qianli/loading.h that import a model with no renderer.
#include "api/checks.h"
#include "asset/pack.h"

static bool import(const char *path, const char *pack_path, const importer *tools, asset_model *model, ql_error *error)
{
    if (!pack_path)
        return model_import(path, tools, (model_options){0}, model, error);

    pack_writer pack;
    return pack_begin(&pack, pack_path, tools, error) &&
           pack_end(&pack, model_import(path, tools, (model_options){.packer = &pack}, model, error), error);
}

static ql_model_info *describe(const char *path, const char *pack_path, const ql_renderer_desc *desc, ql_error *error)
{
    const ql_renderer_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!desc->files.size != !desc->files.read) {
        fail(error, QL_ERROR_ARGUMENT, "%s: file hooks need both `size` and `read`", path);
        return NULL;
    }

    cache store;
    cache_open(&store, desc->cache_directory, desc->cache_limit_mb);
    bool refuses_blocks = desc->texture_compression == QL_COMPRESSION_OFF;
    bool compresses = pack_path ? !refuses_blocks : desc->texture_compression == QL_COMPRESSION_ON;
    importer tools = {jobs_create(),
                      &store,
                      compresses,
                      desc->progress,
                      desc->progress_user,
                      .files = desc->files,
                      .refuses_blocks = refuses_blocks};

    asset_model *model = memory_zeroed(1, sizeof *model);
    bool imported = model ? import(path, pack_path, &tools, model, error) : fail_memory(error);
    jobs_destroy(tools.pool);
    cache_close(&store);
    if (!imported) {
        ql_model_info_free((ql_model_info *)model);
        return NULL;
    }

    model_free_bulk(model);
    return &model->info;
}

ql_model_info *ql_model_inspect(const char *path, const ql_renderer_desc *desc, ql_error *error)
{
    return NEED(path, error) ? describe(path, NULL, desc, error) : NULL;
}

ql_model_info *ql_model_pack(const char *path, const char *pack_path, const ql_renderer_desc *desc, ql_error *error)
{
    return NEED(path, error) && NEED(pack_path, error) ? describe(path, pack_path, desc, error) : NULL;
}

void ql_model_info_free(ql_model_info *info)
{
    if (info)
        model_free((asset_model *)info);
    memory_free(info);
}
