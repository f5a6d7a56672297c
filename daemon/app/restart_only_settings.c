#include "daemon/app/restart_only_settings.h"

#include <stdlib.h>

static const char *const keys[] = {"listen",   "http",      "data",
                                   "nats.url", "nats.node", "nats.credentials"};

struct fixed_settings {
    const char *values[COUNT_OF(keys)];
};

static struct fixed_settings fixed_of(const struct server_options *options,
                                      const struct settings *settings)
{
    return (struct fixed_settings){{options->listen ? options->listen : settings->listen,
                                    options->http ? options->http : settings->http,
                                    options->data ? options->data : settings->data,
                                    settings->nats.url, settings->nats.node,
                                    settings->nats.credentials}};
}

struct fixed_settings *fixed_settings_new(const struct server_options *options,
                                          const struct settings *settings)
{
    struct fixed_settings fixed = fixed_of(options, settings);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        fixed.values[i] = memory_copy_string(fixed.values[i]);
    return memory_copy(&fixed, sizeof fixed);
}

void fixed_settings_free(struct fixed_settings *fixed)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        free((char *)fixed->values[i]);
    free(fixed);
}

void fixed_settings_warn(const struct fixed_settings *fixed, const struct server_options *options,
                         const struct settings *settings, struct problems *problems)
{
    struct fixed_settings wanted = fixed_of(options, settings);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!text_equal(text_of(fixed->values[i]), text_of(wanted.values[i])))
            problems_warn(problems, (struct place){0}, "a change of `%s` takes a restart", keys[i]);
}
