// Imports through the cache: bundles, keys, damage and progress.
#include "asset/mesh_import.h"
#include "asset/texture_import.h"
#include "cache_files.h"
#include "gltf_file.h"

#include <unistd.h>

// A recipe that squares numbers, and counts how often it has to.
typedef struct square {
    uint32_t number, result;
    useconds_t pause_us;
} square;

static atomic_uint builds;

static bool identify(void *subject, cache_key *key)
{
    *key = cache_key_add(*key, &((square *)subject)->number, sizeof(uint32_t));
    return true;
}

static bool build(void *subject, const importer *tools, progress *meter)
{
    (void)tools;
    square *item = subject;
    item->result = item->number * item->number;
    progress_add(meter, 0.5);
    if (item->pause_us)
        usleep(item->pause_us);
    builds++;
    return item->number != 0;
}

static void pass(cache_stream *stream, void *subject)
{
    cache_pass(stream, &((square *)subject)->result, sizeof(uint32_t));
}

static void discard(void *subject)
{
    ((square *)subject)->result = 0;
}

static const import_recipe squaring = {identify, build, pass, discard};

// Returns how many of them were built.
static uint32_t square_range(cache *store, uint32_t first, uint32_t count, uint64_t cost_us)
{
    square *squares = test_allocate(count, sizeof *squares);
    import_item *items = test_allocate(count, sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        squares[i].number = first + i;
        items[i] = (import_item){&squaring, &squares[i], cost_us};
    }

    builds = 0;
    assert_true(import_run(&(importer){test_pool(), store}, "squares", items, count));
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(squares[i].result, (first + i) * (first + i));
    return builds;
}

TEST(cheap_items_share_files_that_outlive_an_edit)
{
    cache *store = test_cache("bundles", 0);
    assert_int_equal(square_range(store, 2, 5000, 500), 5000);
    assert_in_range(list_files(store)->count, 10, 50);
    assert_in_range(square_range(store, 2, 5000, 500), 0, 7); // The last few may be too cheap for a file.
    assert_in_range(square_range(store, 1, 5001, 500), 1, 1000);
}

TEST(tiny_and_failed_work_is_not_kept)
{
    cache *store = test_cache("unkept", 0);
    square_range(store, 1, 3, 100);
    square_range(store, 0, 1, 1000000);
    assert_int_equal(list_files(store)->count, 0);
}

typedef struct report_log {
    pthread_t thread;
    uint32_t count, ends;
    float share, most_before_end;
} report_log;

static void log_report(void *user, const ql_progress *state)
{
    report_log *log = user;
    assert_true(pthread_equal(log->thread, pthread_self()));
    assert_string_equal(state->name, "slow");
    assert_true(state->share >= log->share);
    log->most_before_end = log->share;
    log->share = state->share;
    log->ends += state->share == 1;
    log->count++;
}

TEST(progress_rises_to_one_on_the_callers_thread)
{
    report_log log = {pthread_self()};
    importer tools = {test_pool(), .report = log_report, .report_user = &log};
    square slow = {3, .pause_us = 500000};
    assert_true(import_run(&tools, "slow", &(import_item){&squaring, &slow, 500000}, 1));
    assert_true(log.count >= 2 && log.ends == 1 && log.share == 1);
    assert_true(log.most_before_end >= 0.5f);
}

static void *random_bytes(size_t count)
{
    uint8_t *bytes = test_allocate(count, 1);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(100 + 20 * test_random());
    return bytes;
}

static float *random_floats(size_t count)
{
    float *floats = test_allocate(count, sizeof *floats);
    for (size_t i = 0; i < count; i++)
        floats[i] = test_random();
    return floats;
}

static cache_key add_mesh(cache_key digest, const asset_mesh *mesh)
{
    digest = cache_key_add(digest, mesh->clusters, mesh->cluster_count * sizeof *mesh->clusters);
    digest = cache_key_add(digest, &mesh->radius, sizeof mesh->radius);
    for (uint32_t i = 0; i < mesh->page_count; i++)
        digest = cache_key_add(digest, mesh->data + mesh->pages[i].offset, mesh->pages[i].size);
    return digest;
}

static uint64_t digest_of_file(cache *store)
{
    test_importer()->store = store;
    const asset_model *model = import_file();
    cache_key digest = add_mesh((cache_key){0}, &model->meshes[0]);
    digest = cache_key_add(digest, &model->materials[0].alpha_cutoff, sizeof(float));
    digest = cache_key_add(digest, &model->textures[0].format, sizeof(texture_format));
    return cache_key_add(digest, model->textures[0].data, model->textures[0].size).low64;
}

static void set_random_texture(void)
{
    uint32_t texture = file_add_texture(test_png(512, 512, 6, 8, random_bytes(512 * 512 * 4)));
    file_set("materials/0",
             "{'alphaMode': 'MASK', 'alphaCutoff': 0.43, 'pbrMetallicRoughness': {'baseColorTexture': {'index': %u}}}",
             texture);
}

// The file as it now stands gives the same with no cache, as it is saved, and as it is loaded.
static uint64_t check_cached(cache *store, uint64_t digest_before)
{
    uint64_t digest = digest_of_file(NULL);
    assert_int_not_equal(digest, digest_before);
    assert_int_equal(digest_of_file(store), digest);
    assert_int_equal(digest_of_file(store), digest);
    return digest;
}

TEST(a_file_is_never_served_stale_or_damaged)
{
    cache *store = test_cache("file", 0);
    file_begin();
    set_random_texture();
    uint64_t digest = check_cached(store, 0);

    file_set(PRIMITIVE "attributes/POSITION", "%u",
             file_add_accessor(random_floats(12), 48, "'componentType': 5126, 'type': 'VEC3', 'count': 4"));
    digest = check_cached(store, digest);
    set_random_texture();
    digest = check_cached(store, digest);
    file_set("materials/0/alphaCutoff", "0.45");
    digest = check_cached(store, digest);
    test_importer()->compresses_textures = true;
    digest = check_cached(store, digest);

    const folder_files *files = list_files(store);
    assert_true(files->count >= 4);
    for (uint32_t i = 0; i < files->count; i++) {
        byte_buffer entry = test_read(files->paths[i]);
        entry.data[entry.size / 2] ^= 1U;
        assert_true(file_write(files->paths[i], entry.data, entry.size, NULL));
    }
    check_cached(store, 0);

    file_set("samplers/0/magFilter", "9728");
    file_set("textures/1/sampler", "0");
    check_cached(store, digest);
    assert_int_equal(import_file()->textures[0].format, TEXTURE_RGBA8_SRGB);
    *test_importer() = (importer){0};
}

static uint64_t digest_of_mesh(const mesh_source *source, cache *store)
{
    asset_mesh mesh;
    assert_true(mesh_import(source, &(importer){test_pool(), store}, &mesh, NULL));
    uint64_t digest = add_mesh((cache_key){0}, &mesh).low64;
    mesh_free(&mesh);
    return digest;
}

TEST(each_of_a_meshs_arrays_is_in_its_key)
{
    const uint32_t count = 3300;
    float *arrays[6];
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        arrays[i] = random_floats(4 * count);
    uint32_t *indices = test_allocate(count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = i;
    mesh_source source = {count,
                          (float3 *)arrays[0],
                          (float3 *)arrays[1],
                          (float4 *)arrays[2],
                          {(float2 *)arrays[3], (float2 *)arrays[4]},
                          (float4 *)arrays[5],
                          count,
                          indices};

    cache *store = test_cache("meshes", 0);
    static const uint32_t widths[] = {3, 3, 4, 2, 2, 4};
    digest_of_mesh(&source, store);
    for (uint32_t i = 0; i <= COUNT_OF(arrays); i++) {
        if (i < COUNT_OF(arrays))
            arrays[i][widths[i] * count - 1] *= -1;
        else
            indices[count - 1] = 0;
        digest_of_mesh(&source, store);
        assert_int_equal(list_files(store)->count, i + 2);
    }
    assert_int_equal(digest_of_mesh(&source, store), digest_of_mesh(&source, NULL));
}

TEST(a_compressed_texture_from_memory_is_kept)
{
    importer tools = {test_pool(), test_cache("textures", 0)};
    texture_source source = {256, 256, random_bytes(256 * 256 * 4), .compresses = true};
    const ql_texture_kind kinds[] = {QL_TEXTURE_COLOR, QL_TEXTURE_DATA, QL_TEXTURE_COLOR};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        source.kind = kinds[i];
        asset_texture imported;
        asset_texture built;
        assert_true(texture_import(&source, &tools, &imported, NULL));
        assert_true(texture_build(&source, NULL, &built, NULL));
        assert_int_equal(imported.format, built.format);
        assert_memory_equal(imported.data, built.data, built.size);
        texture_free(&imported);
        texture_free(&built);
    }
    assert_int_equal(list_files(tools.store)->count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cheap_items_share_files_that_outlive_an_edit),
        cmocka_unit_test(tiny_and_failed_work_is_not_kept),
        cmocka_unit_test(progress_rises_to_one_on_the_callers_thread),
        cmocka_unit_test(a_file_is_never_served_stale_or_damaged),
        cmocka_unit_test(each_of_a_meshs_arrays_is_in_its_key),
        cmocka_unit_test(a_compressed_texture_from_memory_is_kept),
    };
    return RUN_TESTS(tests);
}
