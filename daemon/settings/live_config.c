#include "daemon/settings/live_config.h"

enum { LISTED_LINES_MAX = 100, LISTED_LINE_BYTES_MAX = 100000 };

void live_config_reload(struct live_config *config, struct reload_request *request)
{
    if (request)
        list_insert(&config->requests, &request->link);
    config->is_reload_wanted = true;
    config->on_reload_wanted(config);
}

struct value live_config_problems(const struct live_config *config, bool errors,
                                  struct arena *arena)
{
    struct value lines = value_new_list(arena, LISTED_LINES_MAX);
    lines.count = 0;
    size_t bytes = 0;
    for (size_t i = 0; i < config->problems.kept.count; i++) {
        const struct problem *problem = &config->problems.kept.items[i];
        if (problem->is_error != errors)
            continue;
        lines.items[lines.count++] = value_of_text(text_of(problem->line));
        bytes += strlen(problem->line);
        if (lines.count == LISTED_LINES_MAX || bytes > LISTED_LINE_BYTES_MAX)
            break;
    }
    return lines;
}
