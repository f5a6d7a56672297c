/* `picket shape`: picks one of the operations in ../shape and runs it. */
#include <math.h>
#include <stdint.h>

#include "daemon/cli/shape/operations.h"
#include "lib/base/suggest.h"
#include "lib/codec/json.h"

static const struct operation {
    const char *name, *usage;
    size_t ids_min, ids_max;
    shape_operation *run;
    const char *list; /* the key of its results in JSON; NULL if it writes its own */
    const char *options[2];
    bool needs_valid_zones, needs_geos;
    bool needs_option; /* the first of them */
} operations[] = {
    {"info", "[ID...]", 0, SIZE_MAX, .run = shape_info, .list = "zones"},
    {"distance", "ID ID", 2, 2, .run = shape_distance, .needs_valid_zones = true},
    {"crossings", "ID [ID]", 1, 2, .run = shape_crossings, .list = "crossings"},
    {"union", "ID ID...", 2, SIZE_MAX, .run = shape_union, .needs_geos = true, .list = "zones",
     .needs_valid_zones = true},
    {"grow", "ID... --by DISTANCE", 1, SIZE_MAX, .run = shape_grow, .needs_geos = true,
     .list = "zones", .needs_valid_zones = true, .options = {"by", "corners"},
     .needs_option = true},
    {"repair", "ID...", 1, SIZE_MAX, .run = shape_repair, .needs_geos = true, .list = "zones"},
    {"merge-points", "ID... --within DISTANCE", 1, SIZE_MAX, .run = shape_merge_points,
     .list = "zones", .options = {"within"}, .needs_option = true},
    {"subdivide", "ID...", 1, SIZE_MAX, .run = shape_subdivide, .list = "zones",
     .options = {"length", "pieces"}},
    {"reverse", "ID...", 1, SIZE_MAX, .run = shape_reverse, .list = "zones"},
    {"sort", "ID...", 1, SIZE_MAX, .run = shape_sort, .list = "zones"},
};

static bool takes_option(const struct operation *operation, const char *name)
{
    return text_is_one_of(text_of(name), operation->options, COUNT_OF(operation->options)) ||
           strcmp(name, "json") == 0;
}

/* Returns NULL after a usage error. */
static const struct operation *find_operation(const struct arguments *arguments)
{
    const struct operation *operation = operations, *end = operations + COUNT_OF(operations);
    while (operation < end && strcmp(operation->name, arguments->operands[0]) != 0)
        operation++;
    if (operation == end) {
        command_usage_error(arguments, "unknown operation \"%s\"", arguments->operands[0]);
        return NULL;
    }
    for (size_t i = 0; i < arguments->given_count; i++)
        if (!takes_option(operation, arguments->given[i].name)) {
            command_usage_error(arguments, "%s takes no --%s", operation->name,
                                arguments->given[i].name);
            return NULL;
        }
    if (arguments->operand_count < 2 + operation->ids_min ||
        arguments->operand_count - 2 > operation->ids_max ||
        (operation->needs_option && !argument_flag(arguments, operation->options[0]))) {
        command_usage_error(arguments, "usage: picket shape %s FILE %s", operation->name,
                            operation->usage);
        return NULL;
    }
    return operation;
}

static bool read_corner(const struct arguments *arguments, enum corner *corner)
{
    struct text word = text_of(argument_text(arguments, "corners"));
    if (text_is_ignoring_case(word, "mitre") || text_is_ignoring_case(word, "miter")) {
        *corner = CORNER_MITRE;
    } else if (text_is_ignoring_case(word, "bevel")) {
        *corner = CORNER_BEVEL;
    } else if (word.data && !text_is_ignoring_case(word, "round")) {
        command_usage_error(arguments, "--corners is round, mitre or bevel, not \"%s\"", word.data);
        return false;
    }
    return true;
}

/* Returns false after a usage error. */
static bool read_settings(const struct arguments *arguments, struct shape_settings *settings)
{
    *settings = (struct shape_settings){.pieces = 2, .corner = CORNER_ROUND};
    if (!argument_number(arguments, "by", -COORDINATE_MAX, COORDINATE_MAX, &settings->by) ||
        !argument_number(arguments, "within", 0, COORDINATE_MAX, &settings->within) ||
        !argument_number(arguments, "length", 1e-9, COORDINATE_MAX, &settings->length) ||
        !argument_number(arguments, "pieces", 1, ZONE_POINTS_MAX, &settings->pieces))
        return false;
    if (settings->pieces != floor(settings->pieces))
        command_usage_error(arguments, "--pieces needs a whole number");
    else if (argument_flag(arguments, "length") && argument_flag(arguments, "pieces"))
        command_usage_error(arguments, "give --length or --pieces, not both");
    else
        return read_corner(arguments, &settings->corner);
    return false;
}

static void print_results(struct shape_session *session, const char *list)
{
    bool has_failed_wholly = session->problems.errors && session->results.count == 0;
    if (list && argument_flag(session->arguments, "json") && !has_failed_wholly) {
        struct value document = value_new_map(&session->arena);
        value_put(&document, list,
                  (struct value){.type = VALUE_LIST,
                                 .count = (uint32_t)session->results.count,
                                 .items = session->results.items});
        json_append(&session->text, &document);
        buffer_format(&session->text, "\n");
    }
    fputs(buffer_string(&session->text), stdout);
}

static enum exit_status run(const struct arguments *arguments)
{
    const struct operation *operation = find_operation(arguments);
    struct shape_settings settings;
    if (!operation || !read_settings(arguments, &settings))
        return EXIT_USAGE;
    if (operation->needs_geos && !region_has_geos)
        return command_fail("this build has no GEOS, which `shape %s` needs", operation->name);
    struct shape_session session;
    if (session_open(&session, arguments, operation->needs_valid_zones)) {
        operation->run(&session, &settings);
        print_results(&session, operation->list);
    }
    enum exit_status status = session.problems.errors ? EXIT_FAILED : EXIT_DONE;
    session_close(&session);
    return status;
}

const struct command shape_command = {
    .name = "shape",
    .group = GROUP_FILES,
    .usage = "OPERATION FILE ID...",
    .summary = "measure, combine, grow and repair the zones of a file",
    .details = "These report:\n"
               "  info FILE [ID...]         area, bounds, centroid, radius, winding, validity\n"
               "  distance FILE ID ID       the least distance; negative if one holds the other\n"
               "  crossings FILE ID [ID]    where two outlines meet, or one meets itself\n"
               "\n"
               "These print zones to paste in place of the old ones; FILE is not changed:\n"
               "  union FILE ID ID...       one outline around them all, with holes filled\n"
               "  grow FILE ID...           move the edge outward, or inward\n"
               "  repair FILE ID...         mend an outline that crosses itself\n"
               "  merge-points FILE ID...   drop points that are close to the one before\n"
               "  subdivide FILE ID...      cut edges into equal pieces\n"
               "  reverse FILE ID...        list the points the other way round\n"
               "  sort FILE ID...           order the points by angle about their centre",
    .options =
        (const struct command_option[]){
            {"by", "DISTANCE", "grow: how far; negative to shrink"},
            {"corners", "STYLE", "grow: round (the default), mitre or bevel"},
            {"within", "DISTANCE", "merge-points: how close"},
            {"length", "DISTANCE", "subdivide: the longest piece"},
            {"pieces", "N", "subdivide: pieces for each edge (default 2)"},
            {"json", NULL, "print JSON"},
            {0},
        },
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .run = run,
};
