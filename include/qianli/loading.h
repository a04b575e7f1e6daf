// Loading models: in the background, again when they change, and from packs. docs/loading.md is the guide.
#ifndef QIANLI_LOADING_H
#define QIANLI_LOADING_H

#include <qianli/model.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ql_load_desc {
    // Returns at once. The model is empty until it is ready; objects may be made from it meanwhile, and appear then.
    bool background;

    // Reloads it when one of its files changes on the disk.
    bool watch;

    // For exporters whose units are not glTF's. Default 1; QL_NONE is 0.
    float light_scale, emission_scale;

    // Its objects, meshes and mips are loaded only as the cameras need them: see qianli/streaming.h. With `background`,
    // the file is not even read until then.
    bool stream;

    // Of a streamed model, in its own space, so that it need not be read to learn that it is far away. Default:
    // unknown.
    ql_bounds bounds;
} ql_load_desc;

// ql_model_load, with options. In the background, a bad file is reported by the log and by ql_model_status.
QL_API ql_model ql_model_load_with(ql_renderer *renderer, const char *path, const ql_load_desc *desc, ql_error *error);

typedef struct ql_load_status {
    bool is_loading;
    float share;    // Of that load, from 0 to 1. It is 1 when none is under way.
    uint32_t loads; // That have succeeded. From 1 on the model is ready, and it rises with each reload.
    ql_error error; // Why the last one failed, if it did.
} ql_load_status;

// Loads move on in this call and in ql_renderer_draw, a little at a time.
QL_API ql_load_status ql_model_status(ql_renderer *renderer, ql_model model);

// Finishes its load, if one is under way. False if the last one failed. A still waits for every load.
QL_API bool ql_model_wait(ql_renderer *renderer, ql_model model, ql_error *error);

// Reads the file again, in the background. The model and its objects keep their ids, and the objects all that the host
// has set. If it fails, the model stays as it was. What ql_model_describe points to is replaced when it succeeds.
QL_API void ql_model_reload(ql_renderer *renderer, ql_model model);

// Of models' meshes and textures. See `model_budget_mb` in ql_renderer_desc.
typedef struct ql_model_memory {
    double used_mb;
    double budget_mb; // 0 is no limit.
} ql_model_memory;

QL_API ql_model_memory ql_renderer_model_memory(const ql_renderer *renderer);

// Imports a model and writes it, with all its files, as one pack that ql_model_load opens with no import. `pack_path`
// ends in ".qlpack", and appears whole or not at all. The rest is as for ql_model_inspect, except that textures are
// compressed unless `desc` says OFF.
QL_API ql_model_info *ql_model_pack(const char *path, const char *pack_path, const ql_renderer_desc *desc,
                                    ql_error *error);

#ifdef __cplusplus
}
#endif

#endif
