#include <math.h>
#include <stdlib.h>

#include "lib/geom/hilbert.h"
#include "lib/geom/index.h"
#include "tests/support/suite.h"

static const struct point zero = {0, 0};

/* How many items a search from one place finds. */
static size_t count_near(const struct index *index, struct point p, double radius,
                         double *clearance)
{
    struct index_hits hits = {0};
    *clearance = index_search(index, kernel_find(NULL), p, p, radius, &hits);
    free(hits.found.items);
    return hits.found.count;
}

START_TEST(clearance_reaches_the_next_box)
{
    struct index_entry entries[] = {{{{-1, -1}, {1, 1}}, "here"},
                                    {{{300, 400}, {900, 900}}, "far"}};
    struct index *index = index_new(entries, COUNT_OF(entries));
    double clearance;
    ck_assert_uint_eq(count_near(index, zero, 50, &clearance), 1);
    ck_assert(clearance > 499.99 && clearance <= 500);
    ck_assert_uint_eq(count_near(index, zero, INFINITY, &clearance), 2);
    index_free(index);
}
END_TEST

START_TEST(a_box_may_be_endless)
{
    struct index_entry entry = {box_grow((struct box){zero, zero}, INFINITY), "everywhere"};
    struct index *index = index_new(&entry, 1);
    double clearance;
    ck_assert_uint_eq(count_near(index, (struct point){1e9, -1e9}, 0, &clearance), 1);
    index_remove(index, entry);
    ck_assert_uint_eq(count_near(index, zero, 0, &clearance), 0);
    ck_assert_double_gt(clearance, 4 * COORDINATE_MAX);
    index_free(index);
}
END_TEST

START_TEST(removal_tells_an_items_boxes_apart)
{
    static const char item[] = "zone";
    struct index *index = index_new(NULL, 0);
    for (int size = 1; size <= 100; size++)
        index_add(index, (struct index_entry){box_grow((struct box){zero, zero}, size), item});
    double clearance;
    for (int size = 1; size <= 100; size++) {
        ck_assert_uint_eq(count_near(index, zero, 0, &clearance), 101 - size);
        ck_assert_uint_eq(count_near(index, (struct point){size, 0}, 0, &clearance), 101 - size);
        index_remove(index, (struct index_entry){box_grow((struct box){zero, zero}, size), item});
    }
    index_free(index);
}
END_TEST

static int compare_places(const void *a, const void *b)
{
    return hilbert_compare(hilbert_of(*(const struct point *)a),
                           hilbert_of(*(const struct point *)b));
}

START_TEST(the_curve_goes_from_neighbour_to_neighbour)
{
    struct point cells[256], *next = cells;
    for (int y = 0; y < 16; y++) {
        for (int x = 0; x < 16; x++)
            *next++ = (struct point){x - 32, y + 1024};
    }
    qsort(cells, COUNT_OF(cells), sizeof *cells, compare_places);
    for (size_t i = 1; i < COUNT_OF(cells); i++)
        ck_assert_double_eq(hypot(cells[i].x - cells[i - 1].x, cells[i].y - cells[i - 1].y), 1);
}
END_TEST

TEST_CASE(index)
{
    tcase_add_test(tests, clearance_reaches_the_next_box);
    tcase_add_test(tests, a_box_may_be_endless);
    tcase_add_test(tests, removal_tells_an_items_boxes_apart);
    tcase_add_test(tests, the_curve_goes_from_neighbour_to_neighbour);
}
