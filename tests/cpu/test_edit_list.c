// The grid of a terrain's edits, against a search of every edit.
#include "asset/terrain/edit_list.h"
#include "support.h"

static ql_point random_place(void)
{
    return (ql_point){2000 * test_random() - 1000, 0, 2000 * test_random() - 1000};
}

static void add_disc(edit_list *list, uint64_t id, float radius_m)
{
    const ql_point centre = random_place();
    earthwork edit;
    assert_true(earthwork_create(&(ql_edit_desc){.points = &centre, .point_count = 1, .radius_m = radius_m},
                                 (ql_point){0}, &edit, NULL));
    edit.id = id;
    assert_true(edit_list_add(list, &edit));
}

static ql_bounds random_area(double width_m)
{
    ql_point least = random_place();
    return (ql_bounds){least, {least.x + width_m, 0, least.z + width_m}};
}

TEST(a_walk_gives_every_edit_that_touches_in_order_through_adding_and_removing)
{
    edit_list list = {0};
    bool are_removed[3001] = {0};
    uint32_t found = 0;
    for (uint32_t turn = 1; turn <= 3000; turn++) {
        add_disc(&list, turn, 1 + 300 * powf(test_random(), 12));
        for (int removal = 0; turn > 1000 && removal < 2; removal++) {
            uint64_t id = 1 + (uint64_t)(test_random() * (float)(turn - 1));
            uint32_t index = edit_list_find(&list, id);
            assert_int_equal(index == NO_INDEX, are_removed[id]);
            if (index != NO_INDEX)
                edit_list_remove(&list, index);
            are_removed[id] = true;
        }

        const ql_bounds area = random_area(500 * powf(test_random(), 6));
        edit_walk walk = edits_touching(&list, &area);
        for (const earthwork *edit = list.all.items; edit < list.all.items + list.all.count; edit++) {
            if (!are_removed[edit->id] && earthwork_touches(edit, &area)) {
                assert_ptr_equal(edit_walk_next(&walk), edit);
                found++;
            }
        }
        assert_null(edit_walk_next(&walk));
    }
    assert_true(found > 3000 && list.all.count < 2500);
    edit_list_free(&list);
}

TEST(a_walk_round_a_point_passes_over_nearly_all_even_after_removals)
{
    edit_list list = {0};
    for (uint32_t i = 0; i < 5000; i++)
        add_disc(&list, i, 2);
    for (uint32_t i = 0; i < 3000; i++)
        edit_list_remove(&list, edit_list_find(&list, i));

    const ql_bounds area = random_area(0);
    assert_in_range(list.all.count - edits_touching(&list, &area).scanned, 0, 50);
    edit_list_free(&list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_gives_every_edit_that_touches_in_order_through_adding_and_removing),
        cmocka_unit_test(a_walk_round_a_point_passes_over_nearly_all_even_after_removals),
    };
    return RUN_TESTS(tests);
}
