/* Zone files. One that is valid is linted, and must read back the same once written. */
#include "lib/config/lint_geometry.h"
#include "lib/config/zone_write.h"
#include "tests/fuzz/target.h"

static void require_round_trip(const struct zone_file *file)
{
    struct buffer written = {0};
    struct problems problems = {0};
    struct arena arena = {0};
    struct value head = value_new_map(&arena);
    value_put(&head, "distinct_factions", name_set_to_value(&file->distinct_factions, &arena));
    zone_write_document(&written, &head);
    arena_free(&arena);
    zone_write_file(&written, &file->context, file->zones, file->zone_count);
    struct zone_file *again = zone_file_parse(buffer_text(&written), &problems);
    REQUIRE(again && again->zone_count == file->zone_count, "%s\n%s",
            problems_first_error(&problems), buffer_string(&written));
    REQUIRE(schedules_equal(&file->schedules, &again->schedules), "the schedules have changed");
    for (size_t i = 0; i < file->zone_count; i++)
        REQUIRE(zone_equal(file->zones[i], again->zones[i]), "zone %zu has changed:\n%s", i,
                buffer_string(&written));
    zone_file_free(again);
    problems_free(&problems);
    buffer_free(&written);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct problems problems = {.file = "zones.yaml"};
    struct zone_file *file = zone_file_parse((struct text){(const char *)data, size}, &problems);
    if (file) {
        lint_geometry(file, kernel_find(NULL), &problems);
        require_round_trip(file);
    }
    require_verdict(file != NULL, &problems);
    zone_file_free(file);
    problems_free(&problems);
    return 0;
}
