/* picket import: other tools' zones as a zone file. */
#include "lib/formats/exchange/import.h"

#include "daemon/cli/command.h"
#include "lib/base/file.h"
#include "lib/config/field.h"
#include "lib/config/spelling.h"
#include "lib/config/zone_file.h"
#include "lib/config/zone_write.h"
#include "lib/formats/json.h"

static void write_document(struct buffer *out, const struct value *document, bool as_json)
{
    if (as_json) {
        json_append(out, document);
        buffer_append_text(out, TEXT("\n"));
        return;
    }
    if (!value_find(document, "factions"))
        buffer_append_text(out, TEXT("# Only enemies raise an alarm. Say who they are, as in:\n"
                                     "# factions: {\"*\": {others: enemy}}\n"));
    zone_write_document(out, document);
}

static enum exit_status import_file(const char *path, const struct import_options *options,
                                    bool as_json)
{
    struct buffer source = {0}, out = {0};
    struct problems problems = {0};
    struct arena arena = {0};
    struct value document;
    if (file_read(path, IMPORT_BYTES_MAX, &source, &problems) &&
        import_zones(buffer_text(&source), options, &arena, &document, &problems))
        write_document(&out, &document, as_json);
    if (out.size > ZONE_FILE_BYTES_MAX)
        problems_error(&problems, (struct place){0},
                       "the zone file would be over the limit of %d MiB: choose zones with --match",
                       ZONE_FILE_BYTES_MAX >> 20);
    enum exit_status status = problems.errors ? EXIT_FAILED : EXIT_DONE;
    problems_print(&problems, stderr);
    if (status == EXIT_DONE)
        fputs(buffer_string(&out), stdout);
    problems_free(&problems);
    arena_free(&arena);
    buffer_free(&source);
    buffer_free(&out);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct import_options options = {.owner = argument_text(arguments, "owner"),
                                     .match = argument_text(arguments, "match")};
    const char *format = argument_text(arguments, "format");
    if (format && !(options.format = import_format_named(format)))
        return command_usage_error(arguments, "--format must be " IMPORT_FORMAT_NAMES);
    if (options.owner && (!text_is_name(text_of(options.owner)) || strcmp(options.owner, "*") == 0))
        return command_usage_error(arguments, "--owner must be a faction of 1 to %d bytes, not *",
                                   TEXT_NAME_MAX);
    double ring = 0;
    if (!argument_number(arguments, "ring", 0, FIELD_AMOUNT_MAX, &ring))
        return EXIT_USAGE;
    options.ring = argument_flag(arguments, "ring") ? &ring : NULL;

    struct text axis = text_of(argument_text(arguments, "up"));
    enum up up = spelling_is(axis, "z") ? UP_Z : UP_Y;
    if (axis.data && up == UP_Y && !spelling_is(axis, "y"))
        return command_usage_error(arguments, "--up must be y or z");
    options.up = axis.data ? &up : NULL;
    return import_file(arguments->operands[0], &options, argument_flag(arguments, "json"));
}

const struct command import_command = {
    .name = "import",
    .group = GROUP_FILES,
    .usage = "FILE",
    .summary = "print another tool's zones as a zone file",
    .details = "Reads GeoJSON, DayZ Expansion's SafeZoneSettings.json, an Arma 3 mission.sqm,\n"
               "WorldGuard's regions.yml or a FiveM PolyZone script. All that is skipped, renamed\n"
               "or repaired is reported on standard error.",
    .options =
        (const struct command_option[]){
            {"format", "NAME", IMPORT_FORMAT_NAMES "; default: by content"},
            {"owner", "FACTION", "give every zone this owner"},
            {"ring", "WIDTH", "give every zone an alarm band this wide"},
            {"match", "PATTERN", "only ids or names that fit 'base_*', or that contain a word"},
            {"up", "y|z", "the game's vertical axis; default: the format's own, y for GeoJSON"},
            {"json", NULL, "print the zone file as JSON"},
            {0},
        },
    .operands_min = 1,
    .operands_max = 1,
    .run = run,
};
