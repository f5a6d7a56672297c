/* The index against asking every filter. */
#include "daemon/journal/event_filter_index.h"
#include "lib/base/memory.h"
#include "tests/support/suite.h"

enum { FILTERS = 300 };

static const char *const names[] = {"a", "b", "ab", "o", "*"};
static const char *const types[] = {"enter", "alarm", "offline", "config"};

#define PICK(seed, words) ((words)[random_below(seed, COUNT_OF(words))])

static struct filter *random_filter(uint64_t *seed)
{
    struct filter *filter = filter_new();
    for (uint64_t left = random_below(seed, 6); left > 0; left--) {
        enum filter_field field = (enum filter_field)random_below(seed, FILTER_TYPES + 1);
        uint64_t how = random_below(seed, 8);
        if (how == 0)
            filter_bound_world(filter, random_below(seed, 2) ? "a*" : PICK(seed, names));
        else if (how == 1)
            filter_bound_owner(filter, PICK(seed, names));
        else
            filter_add(filter, field,
                       text_of(field == FILTER_TYPES ? PICK(seed, types) : PICK(seed, names)));
        for (int i = 0; how == 2 && field != FILTER_TYPES && i < 70; i++)
            filter_add(filter, field, (struct text){(char[]){'0', (char)('0' + i)}, 2});
    }
    return filter;
}

static struct text maybe_name(uint64_t *seed)
{
    return text_of(random_below(seed, 5) ? PICK(seed, names) : NULL);
}

struct counted {
    struct filter_entry entry;
    int finds;
};

static void count_find(void *context, struct filter_entry *entry)
{
    (void)context;
    CONTAINER_OF(entry, struct counted, entry)->finds++;
}

START_TEST(it_finds_each_filter_that_passes_once)
{
    uint64_t seed = 1;
    struct filter_index index = {0};
    struct filter *filters[FILTERS];
    struct counted counted[FILTERS] = {0};
    for (size_t i = 0; i < FILTERS; i++)
        filter_index_add(&index, &counted[i].entry, filters[i] = random_filter(&seed));
    for (size_t removed = 0; removed < FILTERS; removed++) {
        struct event_head event = {.type = text_of(PICK(&seed, types)), .world = maybe_name(&seed)};
        event.zone = event.world.data ? maybe_name(&seed) : event.world;
        event.owner = event.zone.data ? maybe_name(&seed) : event.zone;
        filter_index_find(&index, &event, count_find, NULL);
        bool is_right = true;
        for (size_t i = 0; i < FILTERS; i++) {
            is_right &=
                counted[i].finds == (i >= removed && filter_passes_event(filters[i], &event));
            counted[i].finds = 0;
        }
        ck_assert(is_right);
        filter_index_remove(&index, &counted[removed].entry);
        filter_free(filters[removed]);
    }
    ck_assert(filter_index_is_empty(&index));
}
END_TEST

TEST_CASE(filter_index)
{
    tcase_add_test(tests, it_finds_each_filter_that_passes_once);
}
