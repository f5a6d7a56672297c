/* What every Check program shares. Each runs from the project's root. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <stdint.h>

void suite_register(const char *name, void (*add_tests)(TCase *tests));

/* Ends a test file: TEST_CASE(name) { tcase_add_test(tests, ...); ... }
 * CK_RUN_CASE=name runs that file alone. */
#define TEST_CASE(name)                                                                            \
    static void add_##name(TCase *tests);                                                          \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        suite_register(#name, add_##name);                                                         \
    }                                                                                              \
    static void add_##name(TCase *tests)

/* Runs a loop test once for each row of a table. */
#define ADD_TABLE_TEST(tests, test, table)                                                         \
    tcase_add_loop_test(tests, test, 0, (int)(sizeof(table) / sizeof((table)[0])))

/* Seeded random numbers (splitmix64), the same on every machine. `*state` starts as the seed. */
static inline uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

static inline uint64_t random_below(uint64_t *state, uint64_t limit)
{
    return random_bits(state) % limit;
}

static inline double random_between(uint64_t *state, double low, double high)
{
    return low + (high - low) * (double)(random_bits(state) >> 11) * 0x1p-53;
}

#endif
