// The cache's files: damage, eviction and sharing.
#include "base/cache_folder.h"
#include "cache_files.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ENTRY_BYTES = 100000 // Ten fit in a megabyte.
};

static void write_entry(cache *store, uint64_t key, size_t size)
{
    void *data = malloc(size);
    if (data)
        cache_write(store, "test", key, memset(data, (int)key, size), size);
    free(data);
}

// -1 if the entry is there and wrong.
static int read_entry(cache *store, uint64_t key)
{
    byte_buffer contents;
    int found = cache_read(store, "test", key, &contents);
    for (size_t i = 0; i < contents.size; i++)
        found = contents.data[i] == (uint8_t)key ? found : -1;
    free(contents.data);
    return found;
}

static const char *path_of(const cache *store, uint64_t key)
{
    char *path = test_allocate(PATH_BYTES, 1);
    assert_true(cache_entry_path(store, "test", (cache_key){.low64 = key}, path));
    return path;
}

TEST(any_damage_is_a_miss)
{
    cache *store = test_cache("damage", 0);
    write_entry(store, 7, 40);
    assert_int_equal(read_entry(store, 7), 1);
    assert_int_equal(read_entry(store, 8), 0);

    const char *path = path_of(store, 7);
    byte_buffer whole = test_read(path);
    for (size_t at = 0; at < whole.size; at++) {
        assert_true(file_write(path, whole.data, at, NULL));
        assert_int_equal(read_entry(store, 7), 0);

        whole.data[at] ^= 0x40U;
        assert_true(file_write(path, whole.data, whole.size, NULL));
        assert_int_equal(read_entry(store, 7), 0);
        whole.data[at] ^= 0x40U;
    }
    assert_true(file_write(path, whole.data, whole.size + 1, NULL));
    assert_int_equal(read_entry(store, 7), 0);

    assert_true(file_write(path_of(store, 8), whole.data, whole.size, NULL));
    assert_int_equal(read_entry(store, 8), 0);
}

TEST(the_least_recently_used_go_first)
{
    cache *store = test_cache("recent", 1);
    for (uint64_t key = 0; key < 10; key++) {
        write_entry(store, key, ENTRY_BYTES);
        set_age(path_of(store, key), 1000 - (double)key);
    }
    assert_int_equal(read_entry(store, 0), 1);
    write_entry(store, 10, ENTRY_BYTES);

    for (uint64_t key = 0; key <= 10; key++)
        assert_int_equal(read_entry(store, key), key != 1 && key != 2);
}

TEST(the_limit_always_holds)
{
    cache *store = test_cache("limit", 2);
    for (uint64_t key = 0; key < 100; key++) {
        write_entry(store, key, 1 + (size_t)(test_random() * ENTRY_BYTES));
        assert_true(list_files(store)->bytes <= 2 << 20);
    }

    uint64_t before = list_files(store)->bytes;
    assert_true(before > 3 << 19);
    write_entry(store, 200, 3 << 20);
    assert_int_equal(list_files(store)->bytes, before);

    assert_true(list_files(test_cache("limit", 1))->bytes <= 1 << 20);
}

TEST(only_its_own_files_are_deleted)
{
    cache *store = test_cache("own", 1);
    assert_true(folder_make(path_of(store, 100), 0700));
    void *large = test_allocate(2 << 20, 1);
    const char *strangers[] = {
        test_write("own/model.glb", large, 2 << 20),
        test_write("own/notes.qlcache", "", 0),
        test_write("own/test.0000000000000000000000000000ffff.qlcache.backup", "", 0),
        test_write("own/picture.png.12-34.part", "", 0),
        test_write("own/test.0000000000000000000000000000ffff", "", 0),
        test_write("target", "kept", 4),
        path_of(store, 100),
        path_of(store, 101),
    };
    assert_int_equal(symlink(test_path("target"), path_of(store, 101)), 0);
    assert_int_equal(symlink(test_path("target"), path_of(store, 0)), 0);
    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        set_age(strangers[i], 1e6);

    const char *abandoned = test_write("own/test.0000000000000000000000000000ffff.qlcache.12-34.part", "", 0);
    const char *in_hand = test_write("own/test.0000000000000000000000000000ffff.qlcache.12-35.part", "", 0);
    set_age(abandoned, 1e6);
    for (uint64_t key = 0; key < 30; key++)
        write_entry(store, key, ENTRY_BYTES);

    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        assert_true(file_exists(strangers[i]));
    assert_int_equal(test_read(test_path("target")).size, 4);
    assert_true(file_exists(in_hand) && !file_exists(abandoned));
    assert_int_equal(read_entry(store, 29), 1);
}

typedef struct sharers {
    cache *stores[4];
    _Atomic int hits, wrong;
} sharers;

static void use_shared_folder(void *context, uint32_t index)
{
    sharers *all = context;
    cache *store = all->stores[index % COUNT_OF(all->stores)];
    write_entry(store, index / 4 % 16, ENTRY_BYTES);
    int found = read_entry(store, (index / 4 + 15) % 16);
    all->hits += found > 0;
    all->wrong += found < 0;
}

// Caches that were opened apart share only the folder, as processes do.
TEST(a_folder_is_shared_safely)
{
    sharers all = {0};
    for (size_t i = 0; i < COUNT_OF(all.stores); i++)
        all.stores[i] = test_cache("shared", 1);
    jobs_for(test_pool(), 400, use_shared_folder, &all);

    assert_int_equal(all.wrong, 0);
    assert_true(all.hits > 200);
    assert_true(list_files(all.stores[0])->bytes <= 1 << 20);
}

// A file that outgrows its limit kills the process in mid-write or, with that signal ignored, fails as on a full disk.
TEST(a_writer_that_is_killed_or_runs_out_of_room_leaves_the_entry_whole)
{
    cache *store = test_cache("full", 1);
    write_entry(store, 1, 1000);
    for (int is_killed = 0; is_killed < 2; is_killed++) {
        pid_t child = fork();
        if (child == 0) {
            signal(SIGXFSZ, is_killed ? SIG_DFL : SIG_IGN);
            setrlimit(RLIMIT_CORE, &(struct rlimit){0});
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){5000, 5000});
            write_entry(store, 1, 20000);
            _exit(0);
        }
        int status;
        assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status) == is_killed);
        assert_int_equal(read_entry(store, 1), 1);
        assert_int_equal(list_files(store)->count, 1 + is_killed);
    }
}

TEST(two_processes_share_a_folder)
{
    cache *store = test_cache("processes", 1);
    pid_t child = fork();
    uint32_t hits = 0;
    for (uint32_t turn = 0; turn < 200; turn++) {
        write_entry(store, turn % 3, child ? 30000 : 50000);
        hits += read_entry(store, turn % 3) == 1;
    }
    if (child == 0)
        _exit(hits < 200);

    int status;
    assert_true(waitpid(child, &status, 0) == child && status == 0 && hits == 200);
}

TEST(an_unwritable_folder_is_no_fault)
{
    test_write("file", "", 0);
    cache *store = test_cache("file/inside", 1);
    write_entry(store, 1, 10);
    assert_int_equal(read_entry(store, 1), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_damage_is_a_miss),
        cmocka_unit_test(the_least_recently_used_go_first),
        cmocka_unit_test(the_limit_always_holds),
        cmocka_unit_test(only_its_own_files_are_deleted),
        cmocka_unit_test(a_folder_is_shared_safely),
        cmocka_unit_test(a_writer_that_is_killed_or_runs_out_of_room_leaves_the_entry_whole),
        cmocka_unit_test(two_processes_share_a_folder),
        cmocka_unit_test(an_unwritable_folder_is_no_fault),
    };
    return RUN_TESTS(tests);
}
