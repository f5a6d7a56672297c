#include <stdlib.h>

#include "lib/codec/pack.h"
#include "proto/rows_decode.h"
#include "tests/support/suite.h"

static void pack_some_name(struct buffer *out, uint64_t *seed)
{
    static char letters[TEXT_NAME_MAX + 2];
    static const size_t sizes[] = {0, 1, 3, 31, 32, TEXT_NAME_MAX, TEXT_NAME_MAX + 1};
    memset(letters, 'a' + (int)random_below(seed, 26), sizeof letters);
    uint64_t choice = random_below(seed, 10);
    if (choice < 7)
        pack_text(out, (struct text){letters, sizes[choice]});
    else if (choice < 9)
        pack_natural(out, random_bits(seed) >> random_below(seed, 64));
    else
        pack_nil(out);
}

static void pack_some_number(struct buffer *out, uint64_t *seed)
{
    uint64_t choice = random_below(seed, 20);
    if (choice < 8)
        pack_real(out, (float)random_between(seed, -1e4, 1e4));
    else if (choice < 14)
        pack_real(out, random_between(seed, -1e4, 1e4));
    else if (choice < 19)
        msgpack_pack_int64(PACKER(out), (int64_t)random_below(seed, 100000) - 1000);
    else
        pack_some_name(out, seed);
}

static void pack_some_request(struct buffer *out, uint64_t *seed)
{
    static const char *const keys[] = {"kind", "label", "heading", "heading", "kinds"};
    size_t rows = random_below(seed, 20);
    pack_map(out, 2);
    pack_string(out, "op");
    pack_string(out, "positions");
    pack_string(out, "entities");
    pack_list(out, rows);
    for (bool are_short = random_below(seed, 3) == 0; are_short && rows; rows--) {
        pack_list(out, 5);
        pack_some_name(out, seed);
        pack_some_name(out, seed);
        for (int axis = 0; axis < 3; axis++)
            pack_real(out, (float)random_between(seed, -1e4, 1e4));
    }
    while (rows--) {
        size_t numbers = 1 + random_below(seed, 4);
        size_t pairs = random_below(seed, 8);
        pack_list(out, 2 + numbers + (pairs < 4));
        pack_some_name(out, seed);
        pack_some_name(out, seed);
        while (numbers--)
            pack_some_number(out, seed);
        if (pairs < 4)
            pack_map(out, pairs);
        while (pairs < 4 && pairs--) {
            const char *key = keys[random_below(seed, 5)];
            pack_string(out, key);
            (key[0] == 'h' ? pack_some_number : pack_some_name)(out, seed);
        }
    }
}

static void describe(struct buffer *out, const struct value *request, struct arena *arena)
{
    const struct value *entities = value_find(request, "entities");
    size_t count = 0;
    if (!entities || !rows_count(entities, &count))
        return;
    const struct row *rows = rows_read(entities, arena);
    for (const struct row *row = rows; row < rows + count; row++) {
        const struct text texts[] = {{row->id_size ? row->id : "", row->id_size},
                                     {row->faction, row->faction_size},
                                     {row->kind, row->kind_size},
                                     {row->label, row->label_size}};
        for (size_t i = 0; i < 4; i++)
            buffer_format(out, "%.*s|", TEXT_ARGS(texts[i]));
        buffer_format(out, "%ju %a %a %a %a %d %d\n", row->id_size ? 0 : (uintmax_t)row->number,
                      row->pos[0], row->pos[1], row->pos[2], row->heading, row->has_height,
                      row->fault);
    }
}

/* The copy is exactly as long as the bytes, so that AddressSanitizer sees any read past them. */
static void read_one_way(struct buffer *out, struct text bytes, bool is_packed)
{
    char *copy = malloc(bytes.size ? bytes.size : 1);
    struct text rest = {memcpy(copy, bytes.data, bytes.size), bytes.size};
    struct arena arena = {0};
    struct value request = {0};
    enum unpack_result result = is_packed ? rows_unpack_request(&rest, &arena, &request)
                                          : unpack_value(&rest, UNPACK_ITEMS_MAX, &arena, &request);
    out->size = 0;
    buffer_format(out, "%d %zu\n", result, result == UNPACK_OK ? rest.size : 0);
    if (result == UNPACK_OK)
        describe(out, &request, &arena);
    arena_free(&arena);
    free(copy);
}

START_TEST(packed_rows_read_as_their_tree_does)
{
    uint64_t seed = 7;
    struct buffer bytes = {0};
    struct buffer packed = {0};
    struct buffer tree = {0};
    for (int round = 0; round < 6000; round++) {
        bytes.size = 0;
        pack_some_request(&bytes, &seed);
        if (round % 3 == 1)
            bytes.size = random_below(&seed, bytes.size);
        if (round % 3 == 2)
            bytes.data[random_below(&seed, bytes.size)] = (char)random_bits(&seed);
        read_one_way(&packed, buffer_text(&bytes), true);
        read_one_way(&tree, buffer_text(&bytes), false);
        if (!text_equal(buffer_text(&packed), buffer_text(&tree)))
            ck_abort_msg("round %d:\n%.900s\n%.900s", round, packed.data, tree.data);
    }
    buffer_free(&bytes);
    buffer_free(&packed);
    buffer_free(&tree);
}
END_TEST

START_TEST(only_positions_leaves_entities_packed)
{
    struct text bytes = _i ? TEXT("\x82\xa8"
                                  "entities\x91\xa1p\xa2op\xa9positions")
                           : TEXT("\x82\xa8"
                                  "entities\x91\xa1p\xa2op\xa5state");
    struct arena arena = {0};
    struct value request = {0};
    ck_assert_int_eq(rows_unpack_request(&bytes, &arena, &request), UNPACK_OK);
    ck_assert_int_eq(value_find(&request, "entities")->is_packed, _i);
    ck_assert_uint_eq(value_length(value_find(&request, "entities")), !_i);
    struct buffer again = {0};
    pack_value(&again, value_find(&request, "entities"));
    ck_assert_str_eq(buffer_string(&again), "\x91\xa1p");
    buffer_free(&again);
    arena_free(&arena);
}
END_TEST

TEST_CASE(rows)
{
    tcase_add_test(tests, packed_rows_read_as_their_tree_does);
    tcase_add_loop_test(tests, only_positions_leaves_entities_packed, 0, 2);
}
