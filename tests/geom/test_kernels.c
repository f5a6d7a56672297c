#include "tests/geom/compare.h"
#include "tests/geom/scene.h"
#include "tests/support/suite.h"

START_TEST(kernels_are_found_by_name)
{
    const struct kernel *kernels[KERNELS_MAX];
    size_t count = kernels_here(kernels);
    ck_assert_str_eq(kernel_name(kernels[0]), "scalar");
    for (size_t i = 0; i < count; i++)
        ck_assert_ptr_eq(kernel_find(kernel_name(kernels[i])), kernels[i]);
    ck_assert_ptr_eq(kernel_find(NULL), kernels[count - 1]);
    ck_assert_ptr_eq(kernel_find(""), kernels[count - 1]);
    ck_assert_ptr_null(kernel_find("sse"));
}
END_TEST

START_TEST(outlines_agree_with_plain_loops)
{
    for (unsigned seed = 0; seed < 2 * COMPARE_OUTLINE_SEEDS; seed++)
        ck_assert(compare_outline(seed));
}
END_TEST

START_TEST(indexes_agree_with_trying_every_box)
{
    for (unsigned seed = 0; seed < COMPARE_INDEX_SEEDS; seed++)
        ck_assert(compare_index(seed));
}
END_TEST

TEST_CASE(kernels)
{
    tcase_add_test(tests, kernels_are_found_by_name);
    tcase_add_test(tests, outlines_agree_with_plain_loops);
    tcase_add_test(tests, indexes_agree_with_trying_every_box);
}
