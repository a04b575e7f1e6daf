#include "asset/gltf/brightness.h"

static float scale_from(float given)
{
    return given == 0 ? 1 : fmaxf(given, 0);
}

static void scale_lights(gltf_reader *reader, float scale)
{
    if (scale == 0)
        reader->placed_lights.count = 0;
    for (uint32_t i = 0; i < reader->placed_lights.count; i++) {
        float *intensity = &reader->placed_lights.items[i].light.intensity;
        *intensity = glm_clamp(*intensity * scale, FLT_MIN, FLT_MAX);
    }
}

// Of a white wall in the model's sunlight, in cd/m². 0 if it has only lamps, and so a night sky.
static float sunlit_white(const gltf_reader *reader)
{
    const float in_default_sun = 25000;
    float white = reader->placed_lights.count == 0 ? in_default_sun : 0;
    for (uint32_t i = 0; i < reader->placed_lights.count; i++)
        if (reader->placed_lights.items[i].light.kind == QL_LIGHT_SUN)
            white += reader->placed_lights.items[i].light.intensity / GLM_PIf;
    return white;
}

void gltf_scale_brightness(gltf_reader *reader)
{
    asset_model *model = reader->model;
    float scale = scale_from(reader->options.emission_scale);
    for (uint32_t i = 0; i < model->info.material_count; i++)
        model->materials[i].emission =
            glms_vec3_clamp(glms_vec3_scale(model->materials[i].emission, scale), 0, FLT_MAX);
    scale_lights(reader, scale_from(reader->options.light_scale));

    float brightest = 0;
    for (uint32_t i = 0; i < model->info.instance_count; i++)
        brightest = fmaxf(brightest, glms_vec3_max(model->materials[model->parts[i].material].emission));

    // Most exporters write emission of about 1, which is 1 cd/m².
    const float least_share_seen = 0.008f;
    float white = sunlit_white(reader);
    if (brightest > 0 && brightest < least_share_seen * white)
        model->info.wanted_emission_scale = fminf(scale * white / brightest, FLT_MAX);
}
