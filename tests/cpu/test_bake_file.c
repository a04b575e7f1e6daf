// A bake's files, as untrusted input.
#include "support.h"

#include "asset/bake/bake_file.h"

#include <xxhash.h>

static const int3 at = {1, 2, 3};
static const char region_name[] = "day.0000000000000007.1_2_3.qlregion";

static bake_place place(void)
{
    return (bake_place){NULL, test_path("."), "day"};
}

static baked_region sound_region(void)
{
    baked_region region = {{test_allocate(1, sizeof(uint2)), 1},
                           {test_allocate(COLUMNS_IN_A_TILE, sizeof(uint16_t)), COLUMNS_IN_A_TILE},
                           {test_allocate(2, sizeof(baked_texel)), 2},
                           {test_allocate(1, sizeof(baked_picture)), 1},
                           {test_allocate(4, sizeof(uint2)), 4}};
    region.counts.items[5] = 2;
    region.texels.items[1].height = 3.5f;
    region.pictures.items[0].side = 2;
    return region;
}

// What is read is also laid out, so that the sanitizers see any count that is trusted.
static bool reads(ql_error *error)
{
    bake_place where = place();
    baked_region read;
    if (!baked_region_read(&where, 7, at, &read, error))
        return false;

    void *memory = calloc(baked_region_layout(&read).bytes, 1);
    assert_true(baked_region_lay_out(&read, memory));
    free(memory);
    baked_region_free(&read);
    return true;
}

static bool survives(const baked_region *region)
{
    bake_place where = place();
    assert_true(baked_region_write(&where, 7, at, region, NULL));
    return reads(NULL);
}

TEST(a_region_whose_numbers_disagree_is_refused)
{
    for (int fault = 0; fault <= 6; fault++) {
        baked_region region = sound_region();
        region.counts.items[0] = fault == 1;
        region.counts.count -= fault == 2;
        region.texels.items[0].height = fault == 3 ? NAN : 0;
        region.texels.items[0].light = fault == 4 ? UINT32_MAX : 0;
        region.pictures.items[0].side += fault == 5;
        region.picture_texels.items[0].y = fault == 6 ? UINT32_MAX : 0;
        assert_int_equal(survives(&region), fault == 0);
    }
}

TEST(any_change_to_a_file_is_refused_or_harmless)
{
    const size_t checksum_at = 16;
    const size_t checked_from = 24;
    baked_region region = sound_region();
    assert_true(survives(&region));
    byte_buffer file = test_read(test_path(region_name));

    ql_error error;
    for (size_t size = 0; size < file.size; size += 7) {
        test_write(region_name, file.data, size);
        assert_false(reads(&error));
        assert_contains(error.message, region_name);
    }

    uint8_t *changed = test_allocate(file.size, 1);
    for (size_t i = 4 * checked_from; i < 4 * file.size; i++) {
        memcpy(changed, file.data, file.size);
        changed[i / 4] ^= (uint8_t)(1 + 254 * test_random());
        test_write(region_name, changed, file.size);
        assert_false(reads(NULL));

        uint64_t checksum = XXH3_64bits(changed + checked_from, file.size - checked_from);
        memcpy(changed + checksum_at, &checksum, sizeof checksum);
        test_write(region_name, changed, file.size);
        assert_true(reads(&error) || error.status == QL_ERROR_FORMAT);
    }

    file.data[8] = 2;
    test_write(region_name, file.data, file.size);
    assert_false(reads(&error));
    assert_contains(error.message, "version 2");
}

TEST(an_index_with_wild_numbers_is_refused)
{
    bake_place where = place();
    for (int fault = 0; fault <= 4; fault++) {
        baked_part part = {.level = fault == 1 ? 9 : 0, .uv_scale = fault == 2 ? NAN : 1};
        memset(part.name, 'x', sizeof part.name);
        region_entry entry = {{fault == 3 ? -1 : 0}};
        bake_index index = {.head.texel_m = fault == 4 ? 0 : 1, .parts = {&part, 1}, .regions = {&entry, 1}};
        assert_true(bake_index_write(&where, &index, NULL));
        assert_int_equal(bake_index_read(&where, &index, NULL), fault == 0);
        assert_true(fault > 0 || strlen(index.parts.items[0].name) < sizeof part.name);
        bake_index_free(&index);
    }
}

TEST(only_the_sets_own_old_regions_are_deleted)
{
    const char *const names[] = {"day.0000000000000008.1_2_3.qlregion",
                                 region_name,
                                 "day2.0000000000000008.1_2_3.qlregion",
                                 "day.0000000000000008.1_2_3.qlregion.bak",
                                 "day.0000000000000008.1_2_3.qlregion.12-34.part",
                                 "day.notes.qlregion"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        test_write(names[i], "x", 1);

    bake_place where = place();
    bake_delete_others(&where, 7);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_int_equal(path_describe(test_path(names[i])).kind, i == 0 ? PATH_ABSENT : PATH_FILE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_region_whose_numbers_disagree_is_refused),
                                       cmocka_unit_test(any_change_to_a_file_is_refused_or_harmless),
                                       cmocka_unit_test(an_index_with_wild_numbers_is_refused),
                                       cmocka_unit_test(only_the_sets_own_old_regions_are_deleted)};
    return RUN_TESTS(tests);
}
