#include "daemon/settings/token_variables.h"

#include "daemon/settings/schema.h"
#include "daemon/util/environment.h"

static bool read_secret(setting_fn *read, struct setting setting, const char *given,
                        struct arena *arena, const char **secret, struct problems *problems)
{
    struct table_reader reader = {.folder = TEXT(""), .arena = arena, .problems = problems};
    struct value value = value_of_text(text_of(given));
    size_t errors = problems->errors;
    read(&reader, &setting, &value, (void *)secret);
    return problems->errors == errors;
}

bool token_file_read(const char *name, const char *path, size_t characters_min, struct arena *arena,
                     const char **secret, struct problems *problems)
{
    struct setting setting = {.key = name, .min = (double)characters_min};
    return read_secret(setting_secret_file, setting, path, arena, secret, problems);
}

bool token_variables_read(size_t characters_min, struct arena *arena, const char **secret,
                          struct problems *problems)
{
    const char *token = environment_get("PICKET_TOKEN"),
               *file = environment_get("PICKET_TOKEN_FILE");
    struct setting setting = {.key = "PICKET_TOKEN", .min = (double)characters_min};
    if (token)
        return read_secret(setting_secret, setting, token, arena, secret, problems);
    return !file ||
           token_file_read("PICKET_TOKEN_FILE", file, characters_min, arena, secret, problems);
}
