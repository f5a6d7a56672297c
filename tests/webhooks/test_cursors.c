#include <stdlib.h>

#include "daemon/settings/settings.h"
#include "daemon/webhooks/cursor_match.h"
#include "tests/support/suite.h"

#define A "url: 'http://127.0.0.1/first'"
#define B "url: 'http://127.0.0.1/second'"
#define C "url: 'http://127.0.0.1/third'"

enum { NOW = 99 };

/* Before the change, the first webhook has got to 10 and the second to 20. */
static const struct {
    const char *before, *between, *after;
    uint64_t seqs[3];
} changes[] = {
    {"{" A "}, {" B "}", NULL, "{" B "}, {" A "}", {20, 10}},
    {"{" A "}, {" B "}", NULL, "{" B "}", {20}},
    {"{" A "}, {" B "}", NULL, "{" C "}, {" A "}, {" B "}", {NOW, 10, 20}},
    {"{" A "}, {" B "}", NULL, "{" C "}, {" B ", owners: [US], format: discord}", {10, 20}},
    {"{" A "}, {" B "}", NULL, "{" C ", owners: [US]}, {" B "}", {NOW, 20}},
    {"{name: a, " A "}, {" B "}", NULL, "{name: c, " C "}, {" B "}", {NOW, 20}},
    {"{" A "}, {" B "}", NULL, "{name: b, " B "}, {name: a, " A "}", {20, 10}},
    {"{" A "}, {" B "}", "{" B "}", "{" A "}, {" B "}", {NOW, 20}},
    {"{name: a, " A "}, {name: b, " B "}", NULL, "{" A "}, {name: a, " C "}", {NOW, 10}},
    {"{name: a, " A "}, {name: b, " A "}", NULL, "{name: b, " A "}, {name: c, " A "}", {20, 10}},
    {"{" A ", zones: x}, {" A ", zones: y}",
     NULL,
     "{" A ", zones: y}, {" A ", zones: z}",
     {20, 10}},
    {"{" A ", zones: x}, {" A ", zones: y}", NULL, "{" A ", zones: z}, {" A "}", {10, 10}},
    {"{" A "}, {" A "}", NULL, "{" A "}, {" A "}", {10, 10}},
};

static struct cursor_key *assign(struct journal *journal, const char *list)
{
    char *source = memory_format("worlds: [{match: '*', zones: z}]\nwebhooks: [%s]", list);
    struct problems problems = {0};
    struct settings *settings = settings_parse(text_of(source), "picket.yaml", &problems);
    ck_assert_msg(settings, "%s", problems_first_error(&problems));
    struct cursor_key *keys =
        cursors_assign(journal, "salt", settings->webhooks, settings->webhook_count);
    settings_free(settings);
    problems_free(&problems);
    free(source);
    return keys;
}

START_TEST(a_webhook_keeps_its_own_place)
{
    struct journal journal = {.journal_name = "j"};
    struct cursor_key *keys = assign(&journal, changes[_i].before);
    ck_assert_str_ne(keys[0].name, keys[1].name);
    ck_assert_ptr_null(strstr(keys[0].name, "first"));
    journal_set_cursor(&journal, keys[0].name, 10);
    journal_set_cursor(&journal, keys[1].name, 20);
    free(keys);
    journal.stored_seq = NOW;
    if (changes[_i].between)
        free(assign(&journal, changes[_i].between));
    keys = assign(&journal, changes[_i].after);
    for (size_t i = 0; i < COUNT_OF(changes[_i].seqs) && changes[_i].seqs[i]; i++)
        ck_assert_uint_eq(journal_cursor(&journal, keys[i].name, 0), changes[_i].seqs[i]);
    free(keys);
    journal_free_cursors(&journal);
}
END_TEST

TEST_CASE(cursors)
{
    ADD_TABLE_TEST(tests, a_webhook_keeps_its_own_place, changes);
}
