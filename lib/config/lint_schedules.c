#include "lib/config/lint_schedules.h"

#include <stdlib.h>

void lint_schedules(const struct zone_file *file, struct problems *problems)
{
    /* A file without zones is there for those that a game sets. */
    if (file->zone_count == 0)
        return;
    const struct schedules *schedules = &file->schedules;
    bool *is_used = memory_new(schedules->count + 1, sizeof *is_used);
    for (size_t i = 0; i < file->zone_count; i++)
        if (file->zones[i]->schedule)
            is_used[file->zones[i]->schedule->number] = true;
    struct text by_default = value_text(file->context.defaults.fields[ZONE_ARMED]);
    for (size_t i = 0; i < schedules->count; i++) {
        const struct schedule *schedule = &schedules->items[i];
        if (!is_used[i] && !text_is(by_default, schedule->name))
            problems_warn(problems, schedule->place,
                          "no zone uses schedule \"%s\"; a zone keeps its hours only with "
                          "`armed: %s`",
                          schedule->name, schedule->name);
    }
    free(is_used);
}
