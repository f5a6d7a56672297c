#include "tests/config/fixture.h"

struct zone_file *fixture_parse(const char *source)
{
    struct problems problems = {.file = "z"};
    struct zone_file *file = zone_file_parse(text_of(source), &problems);
    ck_assert_msg(file, "%s", problems_first_error(&problems));
    problems_free(&problems);
    return file;
}

void fixture_expect(struct problems *problems, const char *expected)
{
    for (size_t i = 0; i < problems->kept.count; i++) {
        const char *line = problems->kept.items[i].line;
        size_t size = strcspn(expected, "\n");
        ck_assert_msg(size && memmem(line, strlen(line), expected, size), "got `%s`, not `%.*s`",
                      line, (int)size, expected);
        expected += size + (expected[size] != '\0');
    }
    ck_assert_msg(!*expected, "missing `%s`", expected);
    problems_free(problems);
}
