#include "gltf_file.h"

#include <ctype.h>
#include <xxhash.h>

static json_t *root;
static uint8_t binary[4 << 20];
static size_t binary_size;
static asset_model imported;

static json_t *get_member(const json_t *container, const char *name)
{
    return json_is_array(container) ? json_array_get(container, strtoul(name, NULL, 10))
                                    : json_object_get(container, name);
}

static void set_member(json_t *container, const char *name, json_t *value)
{
    assert_non_null(value);
    if (json_is_object(container))
        json_object_set_new(container, name, value);
    else if (get_member(container, name))
        json_array_set_new(container, strtoul(name, NULL, 10), value);
    else
        assert_int_equal(json_array_append_new(container, value), 0);
}

void file_set(const char *path, const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';

    char steps[256];
    snprintf(steps, sizeof steps, "%s", path);
    json_t *container = root;
    char *name = steps;
    for (char *slash = strchr(name, '/'); slash; name = slash + 1, slash = strchr(name, '/')) {
        *slash = '\0';
        if (!get_member(container, name))
            set_member(container, name, isdigit(slash[1]) ? json_array() : json_object());
        container = get_member(container, name);
    }
    set_member(container, name, json_loads(text, JSON_DECODE_ANY, NULL));
}

static uint32_t count_of(const char *list)
{
    return (uint32_t)json_array_size(json_object_get(root, list));
}

// An index past an array's end appends to it.
#define END "/999999"

uint32_t file_add_view(const void *data, size_t size)
{
    assert_true(binary_size + size + 4 <= sizeof binary);
    memcpy(binary + binary_size, data, size);
    file_set("bufferViews" END, "{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", binary_size, size);
    binary_size = align_up(binary_size + size, 4);
    file_set("buffers/0/byteLength", "%zu", binary_size);
    return count_of("bufferViews") - 1;
}

uint32_t file_add_accessor(const void *data, size_t size, const char *fields)
{
    file_set("accessors" END, "{'bufferView':%u,%s}", file_add_view(data, size), fields);
    return count_of("accessors") - 1;
}

uint32_t file_add_texture(byte_buffer image)
{
    file_set("images" END, "{'bufferView':%u}", file_add_view(image.data, image.size));
    file_set("textures" END, "{'source':%u}", count_of("images") - 1);
    return count_of("textures") - 1;
}

void file_begin(void)
{
    json_decref(root);
    root = json_object();
    binary_size = 0;

    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
    const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    const float uvs[] = {0, 1, 1, 1, 0, 0, 1, 0};
    const uint16_t indices[] = {0, 1, 2, 2, 1, 3};
    file_add_accessor(positions, sizeof positions, "'componentType':5126,'count':4,'type':'VEC3'");
    file_add_accessor(normals, sizeof normals, "'componentType':5126,'count':4,'type':'VEC3'");
    file_add_accessor(uvs, sizeof uvs, "'componentType':5126,'count':4,'type':'VEC2'");
    file_add_accessor(indices, sizeof indices, "'componentType':5123,'count':6,'type':'SCALAR'");
    file_set("asset/version", "'2.0'");
    file_set("meshes/0/primitives/0",
             "{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'indices':3,'material':0}");
    file_set("materials", "[{}]");
    file_set("nodes", "[{'mesh':0}]");
    file_set("scenes", "[{'nodes':[0]}]");
}

const char *file_json(void)
{
    size_t size = json_dumpb(root, NULL, 0, JSON_INDENT(1));
    char *text = test_allocate(size + 1, 1);
    json_dumpb(root, text, size, JSON_INDENT(1));
    return text;
}

byte_buffer file_binary(void)
{
    return (byte_buffer){binary, binary_size};
}

byte_buffer file_glb(void)
{
    const char *json = file_json();
    size_t length = strlen(json);
    uint32_t json_size = (uint32_t)align_up(length, 4);
    byte_buffer glb = {.size = 28 + json_size + binary_size};
    glb.data = memset(test_allocate(glb.size, 1), ' ', glb.size);
    memcpy(glb.data, (uint32_t[]){0x46546c67, 2, (uint32_t)glb.size, json_size, 0x4e4f534a}, 20);
    memcpy(glb.data + 20, json, MIN(length, json_size));
    memcpy(glb.data + 20 + json_size, (uint32_t[]){(uint32_t)binary_size, 0x004e4942}, 8);
    memcpy(glb.data + 28 + json_size, binary, binary_size);
    return glb;
}

static const char *write_glb(void)
{
    byte_buffer glb = file_glb();
    return test_write("model.glb", glb.data, glb.size);
}

importer *test_importer(void)
{
    static importer tools;
    tools.pool = test_pool();
    return &tools;
}

const asset_model *import_path(const char *path)
{
    ql_error error;
    model_free(&imported);
    if (!model_import(path, test_importer(), (model_options){0}, &imported, &error))
        fail_msg("%s", error.message);
    return &imported;
}

// Each small model that a test reads also seeds the fuzzer.
static void keep_seed(byte_buffer glb)
{
    const size_t most_bytes = 1 << 14;
    char path[PATH_BYTES];
    snprintf(path, sizeof path, GLTF_SEEDS "/%016llx.glb", (unsigned long long)XXH3_64bits(glb.data, glb.size));
    if (glb.size <= most_bytes && folder_make(GLTF_SEEDS, 0700))
        file_write(path, glb.data, glb.size, NULL);
}

const asset_model *import_file(void)
{
    keep_seed(file_glb());
    return import_path(write_glb());
}

void check_path_refused(const char *path, ql_status status, const char *cause)
{
    ql_error error;
    model_free(&imported);
    if (model_import(path, test_importer(), (model_options){0}, &imported, &error))
        fail_msg("%s was not refused for \"%s\"", path, cause);
    assert_contains(error.message, cause);
    assert_ptr_equal(strstr(error.message, path), error.message);
    if (error.status != status)
        fail_msg("\"%s\" has status %d, not %d", error.message, error.status, status);
    assert_true(!imported.meshes && imported.info.instance_count == 0);
}

void check_file_refused(ql_status status, const char *cause)
{
    check_path_refused(write_glb(), status, cause);
}

void check_warned(const asset_model *model, const char *part)
{
    for (uint32_t i = 0; i < model->info.warning_count; i++)
        if (strstr(model->info.warnings[i], part))
            return;
    fail_msg("no warning holds \"%s\"", part);
}

decoded_corner corner_at(const asset_model *model, float x, float y)
{
    assert_true(model->info.mesh_count > 0);
    decoded_mesh decoded = decode_mesh(&model->meshes[0]);
    for (uint32_t i = 0; i < decoded.corner_count; i++)
        if (hypotf(decoded.corners[i].position.x - x, decoded.corners[i].position.y - y) < 1e-5f)
            return decoded.corners[i];
    fail_msg("no corner lies at %g, %g", x, y);
    return (decoded_corner){0};
}
