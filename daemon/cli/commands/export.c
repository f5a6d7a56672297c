/* picket export: a zone file as GeoJSON. */
#include "lib/import/export.h"

#include "daemon/cli/command.h"
#include "lib/import/import.h"

static enum exit_status run(const struct arguments *arguments)
{
    struct problems problems = {0};
    struct buffer out = {0};
    struct zone_file *file = zone_file_read(arguments->operands[0], &problems);
    enum exit_status status = file ? EXIT_DONE : EXIT_FAILED;
    if (file) {
        export_geojson(&out, file);
        fputs(buffer_string(&out), stdout);
    }
    if (out.size > IMPORT_BYTES_MAX)
        problems_warn(&problems, (struct place){0},
                      "the GeoJSON is over the %d MiB that import reads", IMPORT_BYTES_MAX >> 20);
    problems_print(&problems, stderr);
    problems_free(&problems);
    zone_file_free(file);
    buffer_free(&out);
    return status;
}

const struct command export_command = {
    .name = "export",
    .group = GROUP_FILES,
    .usage = "FILE",
    .summary = "print a zone file as GeoJSON",
    .details = "Coordinates are the game's own. `picket import` gives the same zones back, with\n"
               "any changes made meanwhile in a GIS program.",
    .options =
        (const struct command_option[]){
            {"json", NULL, "changes nothing: GeoJSON is JSON"},
            {0},
        },
    .operands_min = 1,
    .operands_max = 1,
    .run = run,
};
