/* Every kernel that runs here against plain loops, on seeded scenes. Each function returns whether
 * all agreed, and otherwise describes the first difference on standard error. */
#ifndef TESTS_GEOM_COMPARE_H
#define TESTS_GEOM_COMPARE_H

#include <stdbool.h>

/* Outlines of each length up to past where trees begin, and then a few large ones. */
#define COMPARE_OUTLINE_SEEDS 170
bool compare_outline(unsigned seed);

/* Indexes of each mix of boxes and several sizes, through adds and removes. */
#define COMPARE_INDEX_SEEDS 24
bool compare_index(unsigned seed);

/* Prints a line and returns false. */
__attribute__((format(printf, 1, 2))) bool compare_fail(const char *format, ...);

#endif
