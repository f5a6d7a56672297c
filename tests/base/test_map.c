#include <stdio.h>

#include "lib/base/map.h"
#include "tests/support/suite.h"

enum { KEYS = 500 };

START_TEST(map_agrees_with_an_array_of_flags)
{
    static char keys[KEYS][16];
    bool held[KEYS] = {0};
    struct map map = {.key_of = map_string_key};
    uint64_t seed = 1;
    for (int i = 0; i < KEYS; i++)
        snprintf(keys[i], sizeof keys[i], "%d", i);
    for (int step = 0; step < 20000; step++) {
        size_t i = random_below(&seed, KEYS);
        if (map_find(&map, text_of(keys[i])) != (held[i] ? keys[i] : NULL))
            ck_abort_msg("step %d: key %s", step, keys[i]);
        (held[i] ? map_remove : map_add)(&map, keys[i]);
        held[i] = !held[i];
    }
    for (int i = 0; i < KEYS; i++)
        if (held[i])
            map_remove(&map, keys[i]);
    ck_assert_uint_eq(map.count, 0);
    ck_assert_uint_le(map.capacity, 8);
    map_free(&map);
}
END_TEST

TEST_CASE(map)
{
    tcase_add_test(tests, map_agrees_with_an_array_of_flags);
}
