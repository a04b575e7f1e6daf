// The tree of boxes, against a search of every box.
#include "base/box_tree.h"
#include "support.h"

enum {
    ITEMS = 700
};

static ql_bounds random_box(double size)
{
    ql_point least = {1e9 + 100 * test_random(), floorf(3 * test_random()), 100 * test_random()};
    return (ql_bounds){least, {least.x + size, least.y + size, least.z + size}};
}

static void check_search(const box_tree *tree, const ql_bounds *boxes)
{
    ql_bounds wanted = random_box(20);
    uint32_t found[ITEMS] = {0};
    for (uint32_t node = 1, item; (item = box_tree_next(tree, &node, box_overlaps, &wanted)) != NO_INDEX;)
        found[item]++;
    for (uint32_t i = 0; i < ITEMS; i++)
        assert_int_equal(found[i], box_overlaps(&wanted, &boxes[i]));
}

TEST(searches_stay_exact_through_adding_moving_and_removing)
{
    box_tree tree = {0};
    ql_bounds boxes[ITEMS];
    for (uint32_t i = 0; i < ITEMS; i++)
        boxes[i] = bounds_empty();

    uint32_t builds = 0;
    for (uint32_t step = 0; step < 3000; step++) {
        uint32_t count = MIN(step / 2 + 1, ITEMS);
        uint32_t item = (uint32_t)(test_random() * (float)count);
        boxes[item] = test_random() < 0.2f ? bounds_empty() : random_box(5);
        assert_true(box_tree_reserve(&tree, count));
        box_tree_set(&tree, item, &boxes[item]);
        if (tree.is_due) {
            box_tree_build(&tree);
            builds++;
        }
        check_search(&tree, boxes);
    }
    assert_in_range(builds, 10, 60);
    box_tree_free(&tree);
}

static uint32_t tests_made;

static bool counted_overlap(const void *bounds, const ql_bounds *box)
{
    tests_made++;
    return box_overlaps(bounds, box);
}

TEST(a_search_tests_few_boxes)
{
    box_tree tree = {0};
    assert_true(box_tree_reserve(&tree, 10000));
    for (uint32_t i = 0; i < 10000; i++) {
        ql_bounds box = random_box(0.5);
        box_tree_set(&tree, i, &box);
    }
    box_tree_build(&tree);

    for (uint32_t i = 0; i < 100; i++) {
        ql_bounds wanted = random_box(0.5);
        for (uint32_t node = 1; node != 0;)
            box_tree_next(&tree, &node, counted_overlap, &wanted);
    }
    assert_in_range(tests_made / 100, 1, 80);
    box_tree_free(&tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_stay_exact_through_adding_moving_and_removing),
        cmocka_unit_test(a_search_tests_few_boxes),
    };
    return RUN_TESTS(tests);
}
