#include "daemon/app/options.h"

#include <stdlib.h>
#include <uv.h>

#include "daemon/journal/data_dir.h"
#include "daemon/settings/schema.h"
#include "daemon/settings/token_variables.h"
#include "daemon/util/environment.h"
#include "daemon/util/file_ops.h"
#include "daemon/util/file_stamp.h"
#include "daemon/util/log.h"
#include "lib/base/buffer.h"

enum { SECRET_RANDOM_BYTES = 24 };

static const struct place nowhere;

static void fill(const char **option, const char *name)
{
    if (!*option)
        *option = environment_get(name);
}

/* Leaves `*index` alone if the variable is not set. */
static void read_word(const struct field_keys *words, size_t *index, struct problems *problems)
{
    struct value value = value_of_text(text_of(environment_get(words->label)));
    if (environment_get(words->label))
        field_keyword(&value, words, index, problems);
}

bool options_read_environment(struct server_options *options, struct problems *problems)
{
    static const char *const levels[] = {"error", "warn", "info", "debug"};
    static const char *const switches[] = {"false", "true", "off", "on", "0", "1"};
    /* A file that is named on the command line is not to be mixed with one that is not. */
    if (!options->sources.daemon_file && !options->sources.zone_file)
        options->sources =
            (struct sources){environment_get("PICKET_CONFIG"), environment_get("PICKET_ZONES")};
    fill(&options->listen, "PICKET_LISTEN");
    fill(&options->http, "PICKET_HTTP");
    const char *data = options->data ? NULL : environment_get("PICKET_DATA");
    fill(&options->data, "PICKET_DATA");
    if (data && strchr("~$", *data))
        problems_error(problems, nowhere, "PICKET_DATA must be written out: \"%s\" is not expanded",
                       data);
    size_t level = COUNT_OF(levels), record = COUNT_OF(switches);
    read_word(FIELD_KEYS("PICKET_LOG", levels), &level, problems);
    read_word(FIELD_KEYS("PICKET_RECORD", switches), &record, problems);
    options->has_log = level < COUNT_OF(levels);
    options->log = options->has_log ? (enum settings_log)level : SETTINGS_LOG_INFO;
    options->records |= record % 2;
    options->forbids_recording = record < COUNT_OF(switches) && !options->records;
    return problems->errors == 0;
}

static bool make_token_file(const char *path, struct problems *problems)
{
    unsigned char bytes[SECRET_RANDOM_BYTES];
    int failure = uv_random(NULL, NULL, bytes, sizeof bytes, 0, NULL);
    struct buffer line = {0};
    for (size_t i = 0; !failure && i < sizeof bytes; i++)
        buffer_format(&line, "%02x", bytes[i]);
    buffer_append_text(&line, TEXT("\n"));
    if (!failure)
        failure = file_replace(path, buffer_text(&line));
    buffer_free(&line);
    return !failure ||
           problems_error(problems, nowhere, "cannot make %s: %s", path, uv_strerror(failure));
}

bool options_find_token(struct server_options *options, const struct settings *settings,
                        const char *data_dir, struct arena *arena, struct problems *problems)
{
    const char *secret = environment_get("PICKET_TOKEN"),
               *file = environment_get("PICKET_TOKEN_FILE");
    problems->file = NULL;
    if (!options->makes_token)
        return true;
    if (secret && file)
        return problems_error(problems, nowhere, "set PICKET_TOKEN or PICKET_TOKEN_FILE, not both");
    if (secret || file)
        return token_variables_read(SETTINGS_TOKEN_CHARACTERS_MIN, arena, &options->admin_secret,
                                    problems);
    if (settings->token_count > 0)
        return true;
    options->is_secret_a_fallback = true;
    char *path = memory_format("%s/%s", data_dir, OPTIONS_TOKEN_FILE);
    bool is_read = data_dir_make(data_dir, problems) &&
                   (file_stamp_of(path).exists || make_token_file(path, problems)) &&
                   token_file_read(OPTIONS_TOKEN_FILE, path, SETTINGS_TOKEN_CHARACTERS_MIN, arena,
                                   &options->admin_secret, problems);
    if (is_read)
        log_warn("no token was given, so the admin token is the one in %s", path);
    free(path);
    return is_read;
}

void options_apply(const struct server_options *options, struct settings *settings)
{
    if (options->has_log)
        settings->log = options->log;
    if (options->forbids_recording)
        settings->record = (struct retain_settings){0};
    if (options->admin_secret && (!options->is_secret_a_fallback || settings->token_count == 0))
        settings_add_admin(settings, options->admin_secret);
}
