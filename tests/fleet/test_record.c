#include "daemon/fleet/world_record.h"
#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "tests/support/suite.h"

START_TEST(a_later_release_keeps_its_format_and_its_keys)
{
    struct buffer later = {0};
    struct pack_open map = pack_open_map(&later);
    pack_natural(pack_key(&map, "format"), FLEET_FORMAT + 1);
    pack_natural(pack_key(&map, "epoch"), 7);
    pack_string(pack_key(&map, "region"), "north");
    pack_close(&map);
    struct world_record record = world_record_unpack(buffer_text(&later));
    record.epoch++;

    struct buffer written = {0};
    struct arena arena = {0};
    struct value tree = {0};
    world_record_pack(&written, &record);
    struct text rest = buffer_text(&written);
    ck_assert_int_eq(unpack_value(&rest, SIZE_MAX, &arena, &tree), UNPACK_OK);
    ck_assert(text_is(value_text(value_find(&tree, "region")), "north"));
    ck_assert_uint_eq(value_find(&tree, "format")->natural, FLEET_FORMAT + 1);
    ck_assert_uint_eq(value_find(&tree, "epoch")->natural, 8);
    arena_free(&arena);
    buffer_free(&written);
    buffer_free(&later);
}
END_TEST

START_TEST(a_record_that_is_cut_short_reads_as_none)
{
    struct buffer bytes = {0};
    world_record_pack(&bytes, &(struct world_record){.node = TEXT("a"), .epoch = 3});
    for (size_t size = 0; size <= bytes.size; size++)
        ck_assert_uint_eq(world_record_unpack((struct text){bytes.data, size}).epoch,
                          size == bytes.size ? 3 : 0);
    buffer_free(&bytes);
}
END_TEST

START_TEST(the_longest_names_fit_the_head)
{
    char bytes[TEXT_NAME_MAX];
    struct text name = {memset(bytes, 'n', sizeof bytes), sizeof bytes};
    struct world_record record = {
        .node = name,
        .journal = name,
        .editor = name,
        .epoch = UINT64_MAX,
        .edits_version = UINT64_MAX,
        .status_at_ms = UINT64_MAX,
        .status = {.has_time = true, .time = 0.1, .run = name, .previous_run = name},
    };
    struct buffer packed = {0};
    world_record_pack(&packed, &record);
    ck_assert_uint_le(packed.size, WORLD_RECORD_HEAD_BYTES_MAX);
    buffer_free(&packed);
}
END_TEST

TEST_CASE(record)
{
    tcase_add_test(tests, a_later_release_keeps_its_format_and_its_keys);
    tcase_add_test(tests, a_record_that_is_cut_short_reads_as_none);
    tcase_add_test(tests, the_longest_names_fit_the_head);
}
