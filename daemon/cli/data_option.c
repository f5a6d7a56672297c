#include "daemon/cli/data_option.h"

#include "daemon/cli/print.h"
#include "daemon/journal/data_dir.h"
#include "daemon/settings/settings.h"
#include "daemon/util/environment.h"

enum exit_status data_option_read(const struct arguments *arguments, char **folder)
{
    const char *given = argument_text(arguments, "data");
    const char *path = argument_text(arguments, "config");
    if (!given)
        given = environment_get("PICKET_DATA");
    if (!path)
        path = environment_get("PICKET_CONFIG");
    struct settings *settings = NULL;
    if (path && !given) {
        struct problems problems = {0};
        settings = settings_read(path, &problems);
        if (!settings)
            problems_print(&problems, stderr);
        problems_free(&problems);
        if (!settings)
            return EXIT_FAILED;
        given = settings->data;
        if (!given)
            print_line(stderr,
                       "picket: %s has no `data`, so this takes the default folder; give "
                       "--data if the daemon was given it",
                       path);
    }
    *folder = data_dir_choose(given);
    settings_free(settings);
    return EXIT_DONE;
}
