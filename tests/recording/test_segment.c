#include <math.h>
#include <stdlib.h>

#include "lib/codec/json.h"
#include "lib/recording/entry_line.h"
#include "lib/recording/segment_anonymise.h"
#include "tests/support/suite.h"

/* A segment being made, with a frame for each entry. */
struct draft {
    struct segment_writer writer;
    struct ZSTD_CCtx_s *compressor;
    struct buffer entries, frames;
    struct arena arena;
};

static void end_frame(struct draft *draft)
{
    segment_compress(&draft->compressor, buffer_text(&draft->entries), &draft->frames);
    draft->entries.size = 0;
}

static void add_map(struct draft *draft, enum entry_type type, const char *json)
{
    struct entry entry = {type, 1000, .now = 1};
    struct json_error error;
    ck_assert(json_parse(text_of(json), &draft->arena, &entry.map, &error));
    segment_write(&draft->writer, &entry, &draft->entries);
    end_frame(draft);
}

static void add_batch(struct draft *draft, uint64_t at, struct batch batch)
{
    struct entry entry = {ENTRY_POSITIONS, at, (double)at / 7, .batch = batch};
    segment_write(&draft->writer, &entry, &draft->entries);
    end_frame(draft);
}

static struct draft begin(void)
{
    struct draft draft = {0};
    add_map(&draft, ENTRY_BEGIN, "{\"format\": 1, \"world\": \"w\"}");
    return draft;
}

static void free_draft(struct draft *draft)
{
    segment_writer_free(&draft->writer);
    segment_compressor_free(draft->compressor);
    buffer_free(&draft->entries);
    buffer_free(&draft->frames);
    arena_free(&draft->arena);
}

/* Each entry after the first as its line, less the keys that all have, with ' for ". */
static char *describe(struct text frames)
{
    struct segment_reader reader = {.frames = frames};
    struct buffer out = {0};
    struct arena arena = {0};
    for (struct entry entry; segment_read(&reader, &entry);) {
        struct value line = entry_to_line(&entry, TEXT("w"), &arena);
        line.items += 8;
        line.count -= 4;
        if (entry.type != ENTRY_BEGIN)
            json_append(&out, &line);
    }
    buffer_format(&out, "%s", reader.fault ? reader.fault : "");
    buffer_string(&out);
    for (char *quote = out.data; (quote = strchr(quote, '"'));)
        *quote = '\'';
    segment_reader_free(&reader);
    arena_free(&arena);
    return out.data;
}

static void expect_entries(struct text frames, const char *expected)
{
    char *got = describe(frames);
    ck_assert_str_eq(got, expected);
    free(got);
}

static double random_coordinate(uint64_t *random, double before)
{
    static const double odd[] = {0, -0.0, 1e9, -1e9, 1e-300, 1e300, INFINITY, NAN, 0.1 + 0.2};
    double moved =
        (isfinite(before) && fabs(before) < 1e9 ? before : 0) + random_between(random, -9, 9);
    const double choices[] = {before,
                              moved,
                              (float)moved,
                              round(moved * 100) / 100,
                              (float)(round(moved * 100) / 100),
                              odd[random_below(random, COUNT_OF(odd))]};
    return choices[random_below(random, COUNT_OF(choices))];
}

static void change_row(uint64_t *random, struct row *row)
{
    static const char *const names[] = {"", "7", "red", "a much longer name"};
    for (size_t axis = 0; axis < 3; axis++)
        row->pos[axis] = random_coordinate(random, row->pos[axis]);
    if (random_below(random, 4) > 0)
        return;
    row->id = names[random_below(random, COUNT_OF(names))];
    row->id_size = (uint8_t)strlen(row->id);
    if (row->id_size == 0)
        row->number = random_below(random, 2) ? 7 : UINT64_MAX - random_below(random, 9);
    row->faction = names[random_below(random, COUNT_OF(names))];
    row->faction_size = (uint8_t)strlen(row->faction);
    row_set_label(row, text_of(names[random_below(random, COUNT_OF(names))]));
    row->heading = (float)random_between(random, -360, 360);
    row->has_height = random_below(random, 2);
}

static void expect_same_row(const struct row *got, const struct row *sent)
{
    char digits[2][ROW_DIGITS_MAX];
    bool is_same = got->id_size == sent->id_size && got->has_height == sent->has_height &&
                   got->heading == sent->heading &&
                   text_equal(row_id(got, digits[0]), row_id(sent, digits[1])) &&
                   text_equal((struct text){got->faction, got->faction_size},
                              (struct text){sent->faction, sent->faction_size}) &&
                   text_equal((struct text){got->label, got->label_size},
                              (struct text){sent->label, sent->label_size});
    for (size_t axis = 0; axis < 3; axis++)
        is_same &= bits_of_double(got->pos[axis]) == bits_of_double(sent->pos[axis]);
    if (!is_same)
        ck_abort_msg("a row at %a came back at %a", sent->pos[0], got->pos[0]);
}

START_TEST(random_batches_come_back_bit_for_bit)
{
    enum { BATCHES = 60, ROWS = 20 };
    static struct row rows[BATCHES][ROWS];
    uint64_t random = (uint64_t)_i;
    struct draft draft = begin();
    for (size_t i = 0; i < BATCHES; i++) {
        for (size_t k = 0; k < ROWS; k++) {
            rows[i][k] = i ? rows[i - 1][k] : (struct row){.number = k};
            change_row(&random, &rows[i][k]);
        }
        add_batch(&draft, 5000 - i * i,
                  (struct batch){.has_time = true,
                                 .time = (double)i / 3,
                                 .rows = rows[i],
                                 .row_count = ROWS - i % 3});
    }
    struct segment_reader reader = {.frames = buffer_text(&draft.frames)};
    struct entry entry;
    ck_assert(segment_read(&reader, &entry));
    for (size_t i = 0; i < BATCHES; i++) {
        ck_assert(segment_read(&reader, &entry));
        ck_assert(entry.at == 5000 - i * i && entry.now == (double)entry.at / 7);
        ck_assert(entry.batch.time == (double)i / 3 && entry.batch.row_count == ROWS - i % 3);
        for (size_t k = 0; k < entry.batch.row_count; k++)
            expect_same_row(&entry.batch.rows[k], &rows[i][k]);
    }
    ck_assert(!segment_read(&reader, &entry) && !reader.fault);
    segment_reader_free(&reader);
    free_draft(&draft);
}
END_TEST

START_TEST(a_cut_loses_one_frame_and_damage_is_told)
{
    struct draft draft = begin();
    add_map(&draft, ENTRY_REFUSED, "{\"message\": \"one\"}");
    size_t sound = draft.frames.size;
    add_map(&draft, ENTRY_REFUSED, "{\"message\": \"two\"}");
    for (size_t size = sound; size < draft.frames.size; size++)
        expect_entries((struct text){draft.frames.data, size}, "{'message':'one'}");
    draft.frames.data[draft.frames.size - 6] ^= 1;
    expect_entries(buffer_text(&draft.frames), "{'message':'one'}is damaged");
    free_draft(&draft);
}
END_TEST

START_TEST(a_later_format_is_neither_read_nor_rewritten)
{
    struct draft draft = {0};
    add_map(&draft, ENTRY_BEGIN, "{\"format\": 2, \"world\": \"w\"}");
    expect_entries(buffer_text(&draft.frames), "was written by a later release");
    ck_assert_int_eq(segment_rename(buffer_text(&draft.frames),
                                    &(struct id_renaming){TEXT("7"), TEXT("X"), true},
                                    &draft.entries),
                     SEGMENT_TOO_NEW);
    free_draft(&draft);
}
END_TEST

START_TEST(an_id_is_renamed_only_where_it_is_an_id)
{
    struct draft draft = begin();
    segment_write_zones(TEXT("zones: # Anna's\n"
                             "- {id: 7, ring: 7, allow: [7, 007, 7.0], follow: 7, owner: ~}\n"),
                        &draft.entries);
    end_frame(&draft);
    add_map(&draft, ENTRY_EVENT,
            "{\"event\": {\"label\": \"Anna\", \"entity\": \"7\", \"seq\": 7}}");
    add_map(&draft, ENTRY_EDIT, "{\"op\": \"zone.set\", \"zone\": {\"deny_add\": [7]}}");
    struct row rows[] = {{.number = 7, .pos = {7, 7}}, {.number = 8}, {.id = "7", .id_size = 1}};
    row_set_label(&rows[0], TEXT("Anna"));
    row_set_label(&rows[1], TEXT("Ben"));
    rows[2].fault = ROW_BAD_SHAPE;
    add_batch(&draft, 1000,
              (struct batch){.rows = rows, .row_count = 3, .gone = &TEXT("7"), .gone_count = 1});

    struct buffer renamed = {0};
    struct text frames = buffer_text(&draft.frames);
    ck_assert_int_eq(
        segment_rename(frames, &(struct id_renaming){TEXT("9"), TEXT("X"), true}, &renamed),
        SEGMENT_UNCHANGED);
    renamed.size = 0;
    ck_assert_int_eq(
        segment_rename(frames, &(struct id_renaming){TEXT("7"), TEXT("X"), true}, &renamed),
        SEGMENT_RENAMED);
    char *got = describe(buffer_text(&renamed));
    *strstr(got, ",'rejected'") = '\0';
    ck_assert_str_eq(
        got,
        "{'file':{'zones':[{'id':7,'ring':7,'allow':['X','007','7.0'],'follow':'X','owner':null}]}}"
        "{'event':{'label':'X','entity':'X','seq':7}}{'zone':{'deny_add':['X']}}"
        "{'gone':['X'],'entities':[['X',null,7,7,{'label':'X'}],[8,null,0,0,{'label':'Ben'}],['X']"
        "]");
    free(got);
    buffer_free(&renamed);
    free_draft(&draft);
}
END_TEST

TEST_CASE(segment)
{
    tcase_add_loop_test(tests, random_batches_come_back_bit_for_bit, 0, 8);
    tcase_add_test(tests, a_cut_loses_one_frame_and_damage_is_told);
    tcase_add_test(tests, a_later_format_is_neither_read_nor_rewritten);
    tcase_add_test(tests, an_id_is_renamed_only_where_it_is_an_id);
}
