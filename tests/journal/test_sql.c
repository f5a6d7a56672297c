#include "daemon/journal/journal_file.h"
#include "tests/support/suite.h"

static int deny_all_but_select(void *context, int action, const char *a, const char *b,
                               const char *c, const char *d)
{
    (void)context, (void)a, (void)b, (void)c, (void)d;
    return action == SQLITE_SELECT ? SQLITE_OK : SQLITE_DENY;
}

START_TEST(a_failed_query_is_neither_damage_nor_zero)
{
    struct problems problems = {0};
    sqlite3 *database = sql_connect(":memory:", SQLITE_OPEN_READWRITE, &problems);
    int64_t number = 7;
    ck_assert(!sql_number(database, "SELECT x FROM nowhere", &number, &problems) && number == 7);
    ck_assert_ptr_nonnull(strstr(problems_first_error(&problems), "no such table: nowhere"));
    problems_free(&problems);
    ck_assert(!sql_number(database, "SELECT 1 WHERE 0", &number, &problems));
    problems_free(&problems);

    sqlite3_set_authorizer(database, deny_all_but_select, NULL);
    ck_assert(!journal_file_is_sound(database, &problems));
    ck_assert_str_eq(problems_first_error(&problems), "cannot read the journal: not authorized");
    problems_free(&problems);
    sqlite3_close(database);
}
END_TEST

TEST_CASE(sql)
{
    tcase_add_test(tests, a_failed_query_is_neither_damage_nor_zero);
}
