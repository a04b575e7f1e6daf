#include "model_files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[] = "/tmp/qianli-test-XXXXXX";
static bool has_folder;

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *place)
{
    return remove(path);
}

__attribute__((destructor)) static void remove_folder(void)
{
    if (has_folder)
        nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *test_path(const char *name)
{
    has_folder = has_folder || mkdtemp(folder);
    size_t size = sizeof folder + strlen(name) + 1;
    char *path = scratch(size, 1);
    snprintf(path, size, "%s/%s", folder, name);
    return path;
}

void write_text(const char *name, const char *text)
{
    FILE *file = fopen(test_path(name), "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

const char square_buffers[] =
    "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
    "  {'bufferView': 0, 'byteOffset': 48, 'componentType': 5126, 'count': 4, 'type': 'VEC2'}],"
    "'bufferViews': [{'buffer': 0, 'byteLength': 80}],"
    "'buffers': [{'byteLength': 80, 'uri': 'data:;base64,"
    "AACAvwAAAAAAAIC/AACAvwAAAAAAAIA/AACAPwAAAAAAAIC/AACAPwAAAAAAAIA/"
    "AAAAAAAAAAAAAAAAAACAPwAAgD8AAAAAAACAPwAAgD8='}]";

char *with_double_quotes(char *text)
{
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return text;
}

const char *square_json(square_file square)
{
    const size_t size = 4096;
    char *text = scratch(size, 1);
    snprintf(text, size,
             "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0%s]}],"
             "'nodes': [{'mesh': 0, 'translation': [%g, 0, 0]},"
             "  {'rotation': [-0.70710678, 0, 0, 0.70710678], 'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
             "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'directional', 'intensity': 1}]}},"
             "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'mode': 5, 'material': 0}]}],"
             "'materials': [{'pbrMetallicRoughness': {'metallicFactor': 0}, 'emissiveFactor': [1, 1, 1], %s"
             "  'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': %g}}}],"
             "'textures': [{'source': 0}], 'images': [{'uri': '%s'}], %s}",
             square.has_sun ? ", 1" : "", square.x_m, square.image ? "'emissiveTexture': {'index': 0}," : "",
             square.nits, square.image ? square.image : "", square_buffers);
    return with_double_quotes(text);
}

void write_stripes(const char *name, uint32_t side)
{
    uint8_t *texels = scratch((size_t)side * side, 4);
    for (size_t i = 0; i < (size_t)side * side; i++) {
        texels[4 * i + i % 2] = 255;
        texels[4 * i + 3] = 255;
    }
    ql_picture picture = {.width = side, .height = side, .channels = 4, .bytes = texels};
    assert_true(ql_picture_save(&picture, test_path(name), NULL));
}
