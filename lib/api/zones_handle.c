#include "lib/api/zones_handle.h"

#include <stdlib.h>

static struct picket_zones *report_and_wrap(struct zone_file *file, struct problems *problems,
                                            picket_problem_fn *on_problem, void *context)
{
    for (size_t i = 0; on_problem && i < problems->kept.count; i++)
        on_problem(problems->kept.items[i].line, problems->kept.items[i].is_error, context);
    problems_free(problems);
    if (!file)
        return NULL;
    struct picket_zones *zones = memory_new(1, sizeof *zones);
    zones->file = file;
    return zones_ref(zones);
}

struct picket_zones *picket_zones_read(const char *path, picket_problem_fn *on_problem,
                                       void *context)
{
    struct problems problems = {0};
    if (!path)
        problems_error(&problems, (struct place){0}, "no zone file was named");
    return report_and_wrap(path ? zone_file_read(path, &problems) : NULL, &problems, on_problem,
                           context);
}

struct picket_zones *picket_zones_parse(const char *text, size_t size, const char *name,
                                        picket_problem_fn *on_problem, void *context)
{
    struct problems problems = {.file = name ? name : "zones"};
    struct text source = text ? (struct text){text, size} : TEXT("");
    return report_and_wrap(zone_file_parse(source, &problems), &problems, on_problem, context);
}

void picket_zones_free(struct picket_zones *zones)
{
    if (!zones || --zones->references > 0)
        return;
    zone_file_free(zones->file);
    free(zones);
}
