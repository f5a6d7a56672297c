#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/codec/json.h"
#include "proto/positions_decode.h"
#include "proto/request.h"
#include "tests/support/suite.h"

#define X16 "xxxxxxxxxxxxxxxx"
#define X128 X16 X16 X16 X16 X16 X16 X16 X16

static struct arena arena;
static struct buffer shown;

static void release(void)
{
    arena_free(&arena);
    buffer_free(&shown);
}

/* JSON, with ' for each ". */
static struct value parse(const char *source)
{
    char *json = (char *)arena_copy(&arena, text_of(source)).data;
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    struct value value;
    struct json_error error;
    ck_assert_msg(json_parse(text_of(json), &arena, &value, &error), "%s", error.cause);
    return value;
}

static void show_row(const struct row *row)
{
    if (row->id_size)
        buffer_format(&shown, "'%.*s'", row->id_size, row->id);
    else if (row->fault != ROW_BAD_ID)
        buffer_format(&shown, "%" PRIu64, row->number);
    if (row->fault) {
        buffer_format(&shown, "!%s;", row_fault_name(row->fault));
        return;
    }
    struct text faction = {row->faction, row->faction_size};
    buffer_format(&shown, " (%.*s) %g %g", TEXT_ARGS(faction), row->pos[0], row->pos[1]);
    if (row->has_height)
        buffer_format(&shown, " %g", row->pos[2]);
    if (row->kind_size)
        buffer_format(&shown, " kind=%.*s", row->kind_size, row->kind);
    if (row->label_size)
        buffer_format(&shown, " label=%.*s", row->label_size, row->label);
    if (row->heading != 0)
        buffer_format(&shown, " heading=%g", row->heading);
    buffer_format(&shown, ";");
}

/* The batch that the request gives, or its refusal. */
static const char *show(const struct value *request)
{
    struct batch batch;
    struct refusal refusal;
    shown.size = 0;
    if (!positions_read(request, &arena, &batch, &refusal)) {
        buffer_format(&shown, "%s: %s", code_name(refusal.code), refusal.message);
        return buffer_string(&shown);
    }
    if (batch.has_time)
        buffer_format(&shown, "time %g;", batch.time);
    if (batch.run.data)
        buffer_format(&shown, "run %.*s;", TEXT_ARGS(batch.run));
    if (batch.full)
        buffer_format(&shown, "full;");
    for (size_t i = 0; i < batch.gone_count; i++)
        buffer_format(&shown, "gone %.*s;", TEXT_ARGS(batch.gone[i]));
    for (size_t i = 0; i < batch.teleported_count; i++)
        buffer_format(&shown, "teleported %.*s;", TEXT_ARGS(batch.teleported[i]));
    for (size_t i = 0; i < batch.row_count; i++)
        show_row(&batch.rows[i]);
    return buffer_string(&shown);
}

static const struct {
    const char *json, *shown;
} rows[] = {
    {"['a', 'US', 1, -2, 3.5]", "'a' (US) 1 -2 3.5;"},
    {"[42, 7, 1, 2]", "42 (7) 1 2;"},
    {"[18446744073709551615, null, 1, 2]", "18446744073709551615 () 1 2;"},
    {"[-9223372036854775808, '', 1, 2]", "'-9223372036854775808' () 1 2;"},
    {"[9007199254740992.0, -1, 1, 2]", "9007199254740992 (-1) 1 2;"},
    {"[-3.0, null, 1, 2]", "'-3' () 1 2;"},
    {"[0, null, 1, 2, {'kind': 'heli', 'other': []}]", "0 () 1 2 kind=heli;"},
    {"[0, null, 1, 2, 3, {'label': 7, 'kind': null}]", "0 () 1 2 3 label=7;"},
    {"[0, null, 1, 2, []]", "0 () 1 2;"},
    {"[0, null, 1, 2, 3, null]", "0 () 1 2 3;"},
    {"['" X128 "', '" X128 "', 1, 2]", "'" X128 "' (" X128 ") 1 2;"},
    {"7", "!id;"},
    {"{'id': 7}", "!id;"},
    {"[]", "!id;"},
    {"['', null, 1, 2]", "!id;"},
    {"[null, null, 1, 2]", "!id;"},
    {"[true, null, 1, 2]", "!id;"},
    {"[1.5, null, 1, 2]", "!id;"},
    {"[9007199254740994.0, null, 1, 2]", "!id;"},
    {"['" X128 "x', null, 1, 2]", "!id;"},
    {"[7]", "7!shape;"},
    {"[7, null, 1]", "7!shape;"},
    {"[7, null, 1, {}]", "7!shape;"},
    {"[7, null, 1, 2, 3, 4]", "7!shape;"},
    {"[7, null, 1, 2, 3, {}, {}]", "7!shape;"},
    {"['a', true, 1, 2]", "'a'!faction;"},
    {"[7, '" X128 "x', 1, 2]", "7!faction;"},
    {"[7, null, '1', 2]", "7!position;"},
    {"[7, null, 1, 2, null]", "7!position;"},
    {"[7, null, 1, 2, {'kind': []}]", "7!detail;"},
    {"[7, null, 1, 2, {'kind': '" X128 "x'}]", "7!detail;"},
    {"[7, null, 1, 2, {'label': '" X128 "xxxxxx'}]", "7 () 1 2 label=" X128 "xxx;"},
    {"[7, null, 1, 2, {'label': [], 'heading': 'north'}]", "7 () 1 2;"},
    {"[7, null, 1, 2, {'heading': -90.5}]", "7 () 1 2 heading=-90.5;"},
    {"[7, null, 1, 2, {'heading': 3690}]", "7 () 1 2 heading=90;"},
};

START_TEST(a_row_is_read_or_marked)
{
    buffer_format(&shown, "{'entities': [%s]}", rows[_i].json);
    struct value request = parse(buffer_string(&shown));
    ck_assert_str_eq(show(&request), rows[_i].shown);
}
END_TEST

static const struct {
    const char *json, *shown;
} requests[] = {
    {"{'unknown': 1}", ""},
    {"{'time': null, 'run': '', 'full': null, 'gone': null, 'entities': null}", ""},
    {"{'time': -1.5, 'run': 7, 'full': 1}", "time -1.5;run 7;full;"},
    {"{'gone': [42, 'a'], 'teleported': [-1.0], 'full': false}", "gone 42;gone a;teleported -1;"},
    {"{'entities': [0, [1, null, 2, 3]]}", "!id;1 () 2 3;"},
    {"{'time': '5'}", "bad_request: time must be a finite number of seconds"},
    {"{'time': 1e999}", "bad_request: time must be a finite number of seconds"},
    {"{'run': true}", "bad_request: run must be text of at most 128 bytes"},
    {"{'run': '" X128 "x'}", "too_large: run must be text of at most 128 bytes"},
    {"{'full': 2}", "bad_request: full must be true or false"},
    {"{'gone': 'a'}", "bad_request: gone must be a list of ids"},
    {"{'teleported': [1, null]}", "bad_request: teleported[1] must be a string or an integer"},
    {"{'entities': 'a'}", "bad_request: entities must be a list of rows"},
    {"{'entities': [], 'columns': {}}", "bad_request: give entities or columns, not both"},
    {"{'columns': []}", "bad_request: columns.id must be a bin"},
};

START_TEST(a_request_is_read_or_refused)
{
    struct value request = parse(requests[_i].json);
    ck_assert_str_eq(show(&request), requests[_i].shown);
}
END_TEST

static struct value *member(const struct value *map, const char *key)
{
    return (struct value *)value_find(map, key);
}

/* One byte off alignment, as it may be in a frame. */
static void set_column(const struct value *request, const char *key, const void *data, size_t size)
{
    char *copy = (char *)arena_take(&arena, size + 1, 1) + 1;
    *member(member(request, "columns"), key) = (struct value){
        .type = VALUE_BYTES, .count = (uint32_t)size, .data = memcpy(copy, data, size)};
}

#define COLUMNS                                                                                    \
    "{'columns': {'factions': ['US', null, true], 'id': 0, 'faction': 0, 'x': 0, 'y': 0, 'z': 0}}"

START_TEST(columns_are_rows)
{
    struct value request = parse(COLUMNS);
    set_column(&request, "id", (uint64_t[]){UINT64_MAX, 0, 2, 3}, 32);
    set_column(&request, "faction", (uint16_t[]){0, 1, 2, 3}, 8);
    set_column(&request, "x", (float[]){1.5F, 4, 0, 0}, 16);
    set_column(&request, "y", (float[]){2, 5, 0, 0}, 16);
    ck_assert_str_eq(show(&request), "bad_request: columns.z must be a bin");
    set_column(&request, "z", (float[]){-3, 6, 0}, 12);
    ck_assert_str_eq(show(&request),
                     "bad_request: columns.z has 12 bytes, but 4 rows of 4 bytes make 16");
    set_column(&request, "z", (float[]){-3, 6, 0, 0}, 16);
    ck_assert_str_eq(show(&request),
                     "18446744073709551615 (US) 1.5 2 -3;0 () 4 5 6;2!faction;3!faction;");
    *member(member(&request, "columns"), "factions") = value_of_natural(1);
    ck_assert_str_eq(show(&request), "bad_request: columns.factions must be a list");
    set_column(&request, "id", "123456789", 9);
    ck_assert_str_eq(show(&request),
                     "bad_request: columns.id has 9 bytes, but 1 rows of 8 bytes make 8");
}
END_TEST

START_TEST(a_batch_has_at_most_200000_rows)
{
    size_t count = BATCH_ROWS_MAX + (size_t)_i;
    struct value forms[] = {parse("{'entities': 0}"), parse("{'gone': 0}"), parse(COLUMNS)};
    struct value list = value_new_list(&arena, count);
    for (size_t i = 0; i < count; i++)
        list.items[i] = value_of_text(TEXT("a"));
    *member(&forms[0], "entities") = *member(&forms[1], "gone") = list;
    char *zeros = memory_new(count, 8);
    static const char *const keys[] = {"id", "faction", "x", "y", "z"};
    static const size_t widths[] = {8, 2, 4, 4, 4};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        set_column(&forms[2], keys[i], zeros, count * widths[i]);
    free(zeros);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct batch batch;
        struct refusal refusal = {0};
        ck_assert_int_eq(positions_read(&forms[i], &arena, &batch, &refusal), _i == 0);
        ck_assert_int_eq(refusal.code, _i ? CODE_TOO_LARGE : CODE_OK);
        ck_assert_uint_eq(batch.row_count + batch.gone_count, _i ? 0 : count);
    }
}
END_TEST

START_TEST(plain_fields_are_refused_by_name)
{
    struct value request = parse("{'a': 7.0, 'b': -1, 'c': '" X128 "x', 'd': 'a\\u0000b'}");
    struct refusal refusal;
    uint64_t natural = 5;
    ck_assert(request_natural(&request, "absent", &natural, &refusal) && natural == 5);
    ck_assert(request_natural(&request, "a", &natural, &refusal) && natural == 7);
    ck_assert(!request_natural(&request, "b", &natural, &refusal));
    ck_assert_str_eq(refusal.message, "b must be a whole number, 0 or more");
    ck_assert_pstr_eq(request_name(&request, "a", &arena, &refusal), "7");
    ck_assert(!request_name(&request, "c", &arena, &refusal) && refusal.code == CODE_TOO_LARGE);
    ck_assert(!request_name(&request, "d", &arena, &refusal) && refusal.code == CODE_BAD_REQUEST);
}
END_TEST

START_TEST(a_refusal_is_one_line_of_utf8)
{
    struct refusal refusal;
    refuse(&refusal, CODE_STALE, "%s", "a\n\xff");
    ck_assert_str_eq(refusal.message, "a\\x0a\\xff");
    ck_assert_uint_eq(code_http_status(refusal.code), 409);
    for (int i = 0; i < 1000; i++)
        buffer_append_text(&shown, TEXT("\xc3\xa9"));
    refuse(&refusal, CODE_BAD_REQUEST, "\n%s", buffer_string(&shown));
    ck_assert_uint_eq(strlen(refusal.message), 1022);
    ck_assert(text_is_utf8(text_of(refusal.message)));
}
END_TEST

TEST_CASE(positions)
{
    tcase_add_checked_fixture(tests, NULL, release);
    ADD_TABLE_TEST(tests, a_row_is_read_or_marked, rows);
    ADD_TABLE_TEST(tests, a_request_is_read_or_refused, requests);
    tcase_add_test(tests, columns_are_rows);
    tcase_add_loop_test(tests, a_batch_has_at_most_200000_rows, 0, 2);
    tcase_add_test(tests, plain_fields_are_refused_by_name);
    tcase_add_test(tests, a_refusal_is_one_line_of_utf8);
}
