// The glTF reader, with its images and the building of its meshes.
#include "asset/model.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    asset_model model;
    ql_error error = {0};
    fuzz_offer(data, size);
    if (!model_import("input.glb", &(importer){.files = fuzz_files()}, (model_options){0}, &model, &error))
        fuzz_check_refusal(&error);
    model_free(&model);
    return 0;
}
