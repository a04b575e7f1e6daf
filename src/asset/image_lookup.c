#include "asset/image_lookup.h"

#include "base/maths.h"

bool image_load(const importer *tools, const char *path, decoded_image *image, ql_error *error)
{
    const size_t most_file_bytes = UINT32_MAX / 2;
    byte_buffer file;
    if (!file_fetch(&tools->files, path, most_file_bytes, &file, error))
        return false;
    bool is_decoded = image_decode((byte_span){file.data, file.size}, image, error);
    memory_free(file.data);
    return is_decoded || fail_within(error, "%s", path);
}

float image_channel_at(const decoded_image *image, uint32_t channel, float2 uv)
{
    float x = CLAMP(uv.x * (float)image->width - 0.5f, 0, (float)image->width - 1);
    float y = CLAMP(uv.y * (float)image->height - 0.5f, 0, (float)image->height - 1);
    uint2 texel = {(uint32_t)x, (uint32_t)y};
    const uint8_t *top = image->pixels + 4 * ((size_t)texel.y * image->width + texel.x) + channel;
    const uint8_t *bottom = texel.y + 1 < image->height ? top + 4 * (size_t)image->width : top;
    size_t right = texel.x + 1 < image->width ? 4 : 0;
    float across = x - (float)texel.x;
    return glm_lerp(glm_lerp(top[0], top[right], across), glm_lerp(bottom[0], bottom[right], across),
                    y - (float)texel.y) /
           255;
}
