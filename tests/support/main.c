#include <assert.h>
#include <errno.h>

#include "tests/support/suite.h"

enum { CASES_MAX = 64, TIMEOUT_SECONDS = 120 };

static struct {
    const char *name;
    void (*add_tests)(TCase *tests);
} cases[CASES_MAX];
static int case_count;

void suite_register(const char *name, void (*add_tests)(TCase *tests))
{
    assert(case_count < CASES_MAX);
    cases[case_count].name = name;
    cases[case_count++].add_tests = add_tests;
}

int main(void)
{
    Suite *suite = suite_create(program_invocation_short_name);
    for (int i = 0; i < case_count; i++) {
        TCase *tests = tcase_create(cases[i].name);
        tcase_set_timeout(tests, TIMEOUT_SECONDS);
        cases[i].add_tests(tests);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed > 0;
}
