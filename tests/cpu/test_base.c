// Jobs, arenas, arrays and files.
#include "base/arena.h"
#include "base/roster.h"
#include "support.h"

#include <glob.h>
#include <sys/stat.h>

enum {
    JOB_SIDE = 40
};

static void count_call(void *context, uint32_t index)
{
    ((uint32_t *)context)[index]++;
}

static void start_inner_job(void *context, uint32_t index)
{
    jobs_for(test_pool(), JOB_SIDE, count_call, (uint32_t *)context + index * JOB_SIDE);
}

TEST(nested_jobs_call_each_index_once)
{
    uint32_t calls[JOB_SIDE * JOB_SIDE] = {0};
    task outer = {.function = start_inner_job, .context = calls, .count = JOB_SIDE};
    jobs_start(test_pool(), &outer);
    jobs_wait(test_pool(), &outer);
    assert_true(jobs_done(test_pool(), &outer));

    jobs_for(NULL, COUNT_OF(calls), count_call, calls);
    jobs_for(test_pool(), 0, count_call, calls);
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_int_equal(calls[i], 2);
}

TEST(arena_memory_is_zeroed_aligned_and_separate)
{
    arena memory = {0};
    for (int round = 0; round < 2; round++) {
        for (size_t size = 0; size < 6000000; size = size * 3 + 1) {
            uint8_t *bytes = ARENA_NEW(&memory, uint8_t, size);
            assert_true(bytes && (uintptr_t)bytes % 16 == 0);
            assert_null(memchr(bytes, 0xff, size));
            memset(bytes, 0xff, size);
        }
        arena_reset(&memory);
    }
    assert_null(arena_allocate(&memory, SIZE_MAX / 4, 8));
    assert_string_equal(arena_copy_text(&memory, "li"), "li");
    arena_free(&memory);
}

TEST(arrays_keep_their_items_as_they_grow)
{
    ARRAY(int) numbers = {0};
    for (int i = 0; i < 1000; i++)
        assert_true(ARRAY_PUSH(numbers, i));
    assert_false(ARRAY_RESERVE(numbers, (size_t)numbers.count << 32));
    for (uint32_t i = 0; i < numbers.count; i++)
        assert_int_equal(numbers.items[i], i);
    ARRAY_FREE(numbers);
}

TEST(a_file_is_replaced_whole)
{
    const char *path = test_write("note", "the first", 9);
    assert_int_equal(chmod(path, 0600), 0);
    test_write("note", "next", 4);
    assert_string_equal((const char *)test_read(path).data, "next");

    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);

    glob_t found;
    assert_int_equal(glob(test_path("note?*"), 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

TEST(file_faults_are_named)
{
    ql_error error;
    byte_buffer contents;
    assert_false(file_write(test_path("absent/note"), "", 0, &error));
    assert_contains(error.message, "absent/note: cannot write");
    assert_false(file_read(test_path(""), 100, &contents, &error));
    assert_contains(error.message, "is a folder");
    assert_false(file_read(test_write("long", "12345", 5), 4, &contents, &error));
    assert_int_equal(error.status, QL_ERROR_LIMIT);
}

TEST(a_roster_finds_its_items_as_others_come_and_go)
{
    typedef struct {
        uint32_t object, turn;
    } member;
    ROSTER(member) roster = {0};
    uint32_t turns[50] = {0};
    for (uint32_t turn = 1; turn < 2000; turn++) {
        uint32_t object = (uint32_t)(test_random() * 49);
        uint32_t place = ROSTER_FIND(roster, object);
        assert_int_equal(place >= roster.count ? 0 : roster.items[place].turn, turns[object]);
        if (place >= roster.count)
            assert_true(ROSTER_ADD(roster, (member){object, turn}));
        else
            ROSTER_REMOVE(roster, place);
        turns[object] = place == NO_INDEX ? turn : 0;
    }
    ROSTER_FREE(roster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_jobs_call_each_index_once),
        cmocka_unit_test(arena_memory_is_zeroed_aligned_and_separate),
        cmocka_unit_test(arrays_keep_their_items_as_they_grow),
        cmocka_unit_test(a_roster_finds_its_items_as_others_come_and_go),
        cmocka_unit_test(a_file_is_replaced_whole),
        cmocka_unit_test(file_faults_are_named),
    };
    return RUN_TESTS(tests);
}
