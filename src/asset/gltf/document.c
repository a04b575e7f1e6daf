// The GLB container, the JSON, the version and the lists of extensions.
#include "asset/gltf/document.h"

#include <string.h>

enum {
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    MOST_EXTENSIONS = 1024,
};

static const char *const supported_extensions[] = {
    "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",
    "KHR_lights_punctual",        "KHR_materials_emissive_strength",
    "KHR_materials_ior",          "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",     "KHR_materials_transmission",
    "KHR_materials_volume",       "KHR_mesh_quantization",
    "KHR_texture_transform",      "KHR_materials_clearcoat",
    "KHR_materials_sheen",        "KHR_materials_anisotropy",
    "KHR_materials_iridescence",  "KHR_materials_diffuse_transmission",
    "KHR_materials_unlit",        "KHR_materials_variants",
    "KHR_draco_mesh_compression", "EXT_texture_webp",
    "KHR_texture_basisu",
};

static uint32_t word_at(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// `head` has the file's first bytes, and the whole of a GLB's header if the file has.
static bool check_head(byte_span head, uint64_t file_size, ql_error *error)
{
    if (head.size >= sizeof(uint32_t) && word_at(head.data) == 0)
        return fail(error, QL_ERROR_FORMAT, "is not GLB or JSON: it starts with zeros, as an unfinished copy does");
    if (!span_starts_with(head, "glTF"))
        return file_size <= GLTF_MAX_JSON_BYTES ||
               fail(error, QL_ERROR_LIMIT, "is not GLB, and is over the limit of 1 GiB for JSON");
    if (head.size < GLB_HEADER_BYTES)
        return fail(error, QL_ERROR_FORMAT, "is cut off inside its header");
    if (word_at(head.data + 4) != 2)
        return fail(error, QL_ERROR_UNSUPPORTED, "is GLB version %u; only 2 is supported", word_at(head.data + 4));
    return word_at(head.data + 8) <= file_size ||
           fail(error, QL_ERROR_FORMAT, "is cut off: it has %llu of its %u bytes", (unsigned long long)file_size,
                word_at(head.data + 8));
}

bool gltf_check_head(const char *path, size_t most_bytes, ql_error *error)
{
    uint64_t size;
    FILE *file = file_open(path, &size, NULL);
    if (!file)
        return true;

    uint8_t head[GLB_HEADER_BYTES];
    size_t count = fread(head, 1, sizeof head, file);
    fclose(file);
    return size > most_bytes || count < sizeof head || check_head((byte_span){head, count}, size, error) ||
           fail_within(error, "%s", path);
}

// Returns the JSON chunk. Chunks of unknown types are passed over.
static byte_span split_glb(gltf_reader *reader, byte_span file)
{
    byte_span json = {0};
    size_t end = check_head(file, file.size, &reader->error) ? word_at(file.data + 8) : 0;
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= end;) {
        byte_span chunk = {file.data + at + CHUNK_HEADER_BYTES, word_at(file.data + at)};
        const uint8_t *type = file.data + at + 4;
        if (chunk.size > end - at - CHUNK_HEADER_BYTES) {
            GLTF_MALFORMED(reader, AT(NULL, NULL), "is cut off: the chunk at byte %zu runs past its end", at);
            break;
        }

        if (at == GLB_HEADER_BYTES && memcmp(type, "JSON", 4) == 0)
            json = chunk;
        else if (!reader->binary_chunk.data && memcmp(type, "BIN\0", 4) == 0)
            reader->binary_chunk = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }

    if (!json.data)
        GLTF_MALFORMED(reader, AT(NULL, NULL), "does not start with a JSON chunk");
    return json;
}

// Past the quote that ends the string which `at` is in.
static const uint8_t *after_string(const uint8_t *at, const uint8_t *end)
{
    for (const uint8_t *quote; (quote = memchr(at, '"', (size_t)(end - at))); at = quote + 1) {
        const uint8_t *backslashes = quote;
        while (backslashes > at && backslashes[-1] == '\\')
            backslashes--;
        if ((quote - backslashes) % 2 == 0)
            return quote + 1;
    }
    return end;
}

static bool could_allocate(size_t bytes)
{
    void *room = memory_allocate(bytes);
    bool has_room = room != NULL;
    memory_free(room);
    return has_room;
}

// Jansson's values take up to 70 times as much memory as their text, and it would work for many seconds before it found
// that there is none. So a little less than it will need is asked for first, each time that the count has doubled.
static bool check_room_to_parse(gltf_reader *reader, byte_span text)
{
    static const uint8_t bytes_for_mark[UINT8_MAX + 1] = {['{'] = 200, ['['] = 104, [':'] = 56, [','] = 32};
    const size_t trifle_bytes = 64 << 20;
    size_t bytes = 0;
    for (const uint8_t *at = text.data, *end = at + text.size; at < end;) {
        for (size_t enough = 2 * bytes + trifle_bytes; at < end && bytes < enough;) {
            bytes += bytes_for_mark[*at];
            at = *at == '"' ? after_string(at + 1, end) : at + 1;
        }
        if (bytes >= trifle_bytes && !could_allocate(bytes))
            return gltf_fail(reader, QL_ERROR_MEMORY, AT(NULL, NULL),
                             "out of memory: its JSON has so many values that they need over %zu MiB", bytes >> 20U);
    }
    return true;
}

static void parse(gltf_reader *reader, byte_span text)
{
    if (!text.data)
        return;
    if (span_starts_with(text, "\xef\xbb\xbf"))
        text = (byte_span){text.data + 3, text.size - 3};
    while (text.size > 0 && text.data[text.size - 1] == 0) // Some exporters pad with zeros, not spaces.
        text.size--;

    if (text.size == 0)
        GLTF_MALFORMED(reader, AT(NULL, NULL), "is empty");
    if (span_starts_with(text, "\xff\xfe") || span_starts_with(text, "\xfe\xff"))
        GLTF_MALFORMED(reader, AT(NULL, NULL), "is UTF-16 text; save it as UTF-8");
    if (text.size > GLTF_MAX_JSON_BYTES)
        gltf_fail(reader, QL_ERROR_LIMIT, AT(NULL, NULL), "has more than 1 GiB of JSON; save it as GLB");
    if (!gltf_ok(reader) || !check_not_lfs_pointer(text, &reader->error) || !check_room_to_parse(reader, text))
        return;

    json_error_t cause; // Some exporters end names with a zero, and there they end.
    reader->root = json_loadb((const char *)text.data, text.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &cause);
    if (json_is_object(reader->root))
        return;

    // Jansson gives no text when some of its allocations fail.
    if (reader->root)
        GLTF_MALFORMED(reader, AT(NULL, NULL), "is JSON, but not glTF");
    else if (!cause.text[0] || json_error_code(&cause) == json_error_out_of_memory)
        gltf_fail_memory(reader);
    else
        GLTF_MALFORMED(reader, AT(NULL, NULL), "%s: line %d, column %d: %s",
                       (size_t)cause.position >= text.size ? "the JSON is cut off" : "is not GLB or valid JSON",
                       cause.line, cause.column, cause.text);
}

static void check_version(gltf_reader *reader)
{
    gltf_require(reader, reader->root, "asset");
    const json_t *asset = gltf_object(reader, reader->root, "asset");
    gltf_require(reader, asset, "version");

    const char *version = gltf_text(reader, asset, "version", "");
    if (strncmp(version, "2.", 2) != 0 && strcmp(version, "2") != 0)
        gltf_fail(reader, QL_ERROR_UNSUPPORTED, AT(asset, "version"), "is %.40s; only glTF 2 is supported", version);

    const char *least = gltf_text(reader, asset, "minVersion", "2.0");
    if (strcmp(least, "2.0") != 0)
        gltf_fail(reader, QL_ERROR_UNSUPPORTED, AT(asset, "minVersion"), "is %.40s; only glTF 2.0 is supported", least);
}

static bool is_supported(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(supported_extensions); i++)
        if (strcmp(name, supported_extensions[i]) == 0)
            return true;
    return false;
}

static const json_t *extension_names(gltf_reader *reader, const char *key)
{
    const json_t *names = gltf_array(reader, reader->root, key);
    if (json_array_size(names) > MOST_EXTENSIONS)
        gltf_fail(reader, QL_ERROR_LIMIT, AT(names, NULL), "has more than %d names", MOST_EXTENSIONS);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (!json_is_string(json_array_get(names, i)))
            GLTF_MALFORMED(reader, AT(names, NULL), "must hold only strings");
    return gltf_ok(reader) ? names : NULL;
}

static void check_extensions(gltf_reader *reader)
{
    const json_t *required = extension_names(reader, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!is_supported(name))
            gltf_fail(reader, QL_ERROR_UNSUPPORTED, AT(required, NULL), "%.100s is not supported", name);
    }

    const json_t *used = extension_names(reader, "extensionsUsed");
    ql_model_info *info = &reader->model->info;
    const char **names = gltf_allocate(reader, &reader->model->memory, json_array_size(used), sizeof *names);
    info->extensions = names;
    for (size_t i = 0; names && i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        names[info->extension_count++] = gltf_keep_text(reader, name);
        if (!is_supported(name))
            gltf_warn(reader, AT(NULL, NULL), "%.100s is not supported, and is ignored", name);
    }
}

bool gltf_requires(const gltf_reader *reader, const char *extension)
{
    const json_t *required = json_object_get(reader->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++)
        if (strcmp(json_string_value(json_array_get(required, i)), extension) == 0)
            return true;
    return false;
}

void gltf_open(gltf_reader *reader, byte_span file)
{
    reader->bytes_read = MAX(file.size, reader->pack.contents.size);
    parse(reader, span_starts_with(file, "glTF") ? split_glb(reader, file) : file);
    check_version(reader);
    check_extensions(reader);

    const json_t *root = reader->root;
    reader->accessors = gltf_read_list(reader, root, "accessors");
    reader->buffers = gltf_read_list(reader, root, "buffers");
    reader->views = gltf_read_list(reader, root, "bufferViews");
    reader->cameras = gltf_read_list(reader, root, "cameras");
    reader->images = gltf_read_list(reader, root, "images");
    reader->lights = gltf_read_list(reader, gltf_extension(reader, root, "KHR_lights_punctual"), "lights");
    reader->materials = gltf_read_list(reader, root, "materials");
    reader->meshes = gltf_read_list(reader, root, "meshes");
    reader->nodes = gltf_read_list(reader, root, "nodes");
    reader->samplers = gltf_read_list(reader, root, "samplers");
    reader->scenes = gltf_read_list(reader, root, "scenes");
    reader->textures = gltf_read_list(reader, root, "textures");
    reader->variants = gltf_read_list(reader, gltf_extension(reader, root, "KHR_materials_variants"), "variants");

    reader->skins = gltf_read_list(reader, root, "skins");
    reader->animations = gltf_read_list(reader, root, "animations");
}
