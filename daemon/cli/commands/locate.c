/* `picket locate`: lists the zones at a position, from a daemon or a zone file. */
#include <stdlib.h>

#include "daemon/cli/playback.h"
#include "daemon/cli/print.h"
#include "daemon/cli/remote.h"
#include "daemon/cli/time_arg.h"
#include "daemon/ops/locate.h"
#include "daemon/util/clock.h"
#include "lib/codec/unpack.h"

/* Reads "1 2 3", "1,2,3" and "[1, 2, 3]", but not "1,5 2", where the comma may be a decimal one. */
static bool read_position(const char *text, struct locate_query *query)
{
    size_t commas = 0;
    text += strspn(text, " [(<");
    for (;;) {
        char *end = NULL;
        double number = strtod(text, &end);
        if (end == text || !(fabs(number) <= COORDINATE_MAX) || query->axes == 3)
            return false;
        query->pos[query->axes++] = number;
        if (end[strspn(end, " ])>")] == '\0')
            return query->axes >= 2 && (commas == 0 || commas == query->axes - 1);
        text = end + strspn(end, " ");
        if (*text == ',') {
            commas++;
            text++;
        } else if (text == end) {
            return false;
        }
    }
}

/* Why an enemy there would raise no alarm, and the zone's priority. Empty for a plain zone. */
static void append_notes(struct buffer *out, const struct value *zones, size_t index)
{
    const struct value *zone = &zones->items[index];
    double priority = reply_number(zone, "priority");
    if (priority != 0)
        buffer_format(out, "priority %.0f", priority);
    if (reply_is_false(zone, "armed"))
        buffer_format(out, "%snot armed", out->size ? ", " : "");
    /* They come highest priority first. */
    for (size_t i = 0; i < index && reply_number(&zones->items[i], "priority") > priority; i++) {
        if (text_is(reply_text(&zones->items[i], "level"), "inside")) {
            buffer_format(out, "%sshielded by %.*s", out->size ? ", " : "",
                          TEXT_ARGS(reply_text(&zones->items[i], "zone")));
            break;
        }
    }
}

static void print_zones(const struct value *zones)
{
    static const char *const titles[] = {"zone", "level", "relation", "distance", "notes"};
    if (value_length(zones) == 0) {
        puts("Outside every zone.");
        return;
    }
    struct buffer notes = {0};
    for (size_t i = 0; i < zones->count && notes.size == 0; i++)
        append_notes(&notes, zones, i);
    bool has_notes = notes.size > 0;
    struct text_table table = text_table_new(titles, COUNT_OF(titles) - !has_notes);
    for (size_t i = 0; i < zones->count; i++) {
        for (size_t k = 0; k < 3; k++)
            text_table_add(&table, reply_text(&zones->items[i], titles[k]));
        text_table_format(&table, "%.2f", reply_number(&zones->items[i], "distance"));
        notes.size = 0;
        append_notes(&notes, zones, i);
        if (has_notes)
            text_table_add(&table, buffer_text(&notes));
    }
    text_table_finish(&table, "");
    buffer_free(&notes);
}

static void print_reply(const struct arguments *arguments, const struct value *reply)
{
    if (argument_flag(arguments, "json"))
        print_json_line(reply);
    else
        print_zones(value_find(reply, "zones"));
}

/* Fills in what was not given from where the game last reported the entity. */
static bool complete_from_entity(struct client_connection *connection, const char *world,
                                 struct locate_query *query, struct arena *arena)
{
    struct pack_open request = client_connection_begin(connection, "entities");
    pack_string(pack_key(&request, "world"), world);
    pack_text(pack_key(&request, "entity"), query->entity);
    const struct value *reply = remote_call(connection, &request);
    if (!reply)
        return false;
    const struct value *rows = value_find(reply, "entities");
    if (value_length(rows) == 0 && query->axes == 0) {
        command_fail("world \"%s\" has no entity with the id \"%s\", or this token may not see it",
                     world, query->entity.data);
        return false;
    }
    const struct value *row = value_length(rows) > 0 ? &rows->items[0] : NULL;
    if (!query->faction.data && value_length(row) > 1)
        query->faction = arena_copy(arena, value_text(&row->items[1]));
    bool has_position = query->axes > 0;
    for (size_t i = 2; !has_position && i < value_length(row) && query->axes < 3; i++)
        query->axes += value_number(&row->items[i], &query->pos[query->axes]);
    return true;
}

static bool ask_daemon(const struct arguments *arguments, struct client_connection *connection,
                       void *context)
{
    struct locate_query *query = context;
    const struct value *reply = NULL;
    struct buffer world = {0};
    struct arena arena = {0};
    /* With no world yet, any name shows the zone file. */
    if (remote_choose_world(arguments, connection, "default", &world) &&
        (!query->entity.data ||
         complete_from_entity(connection, buffer_string(&world), query, &arena))) {
        struct pack_open request = client_connection_begin(connection, "locate");
        pack_string(pack_key(&request, "world"), buffer_string(&world));
        pack_text(pack_key(&request, "faction"), query->faction);
        pack_text(pack_key(&request, "entity"), query->entity);
        pack_list(pack_key(&request, "pos"), query->axes);
        for (size_t i = 0; i < query->axes; i++)
            pack_real(request.out, query->pos[i]);
        reply = remote_call(connection, &request);
    }
    buffer_free(&world);
    arena_free(&arena);
    if (reply)
        print_reply(arguments, reply);
    return reply != NULL;
}

static const struct zone_file *zones_for(void *zones, const char *world)
{
    (void)world;
    return zones;
}

static void ask_engine(const struct arguments *arguments, const struct engine *engine,
                       const struct locate_query *query)
{
    struct world_view world;
    query_world(engine, "default", &world);
    struct filter *everything = filter_new();
    struct buffer packed = {0};
    struct pack_open map = pack_open_map(&packed);
    pack_bool(pack_key(&map, "ok"), true);
    locate_pack(&map, &world, query, everything);
    pack_close(&map);
    struct arena arena = {0};
    struct text bytes = buffer_text(&packed);
    struct value reply;
    if (unpack_value(&bytes, SIZE_MAX, &arena, &reply) == UNPACK_OK)
        print_reply(arguments, &reply);
    arena_free(&arena);
    buffer_free(&packed);
    filter_free(everything);
}

static enum exit_status ask_file(const struct arguments *arguments,
                                 const struct locate_query *query)
{
    double at_ms = (double)clock_unix_ms();
    if (argument_flag(arguments, "to"))
        return command_usage_error(arguments, "give --zones or --to, not both");
    if (!time_arg_read(arguments, "at", false, &at_ms))
        return EXIT_USAGE;
    const struct kernel *kernel = command_kernel();
    struct zone_file *zones =
        kernel ? playback_read_zones(argument_text(arguments, "zones")) : NULL;
    if (!zones)
        return EXIT_FAILED;
    struct engine *engine = engine_new(&(struct engine_options){.kernel = kernel,
                                                                .limits = ENGINE_DEFAULT_LIMITS,
                                                                .zones_for = zones_for,
                                                                .context = zones});
    engine_set_date(engine, at_ms / 1000);
    ask_engine(arguments, engine, query);
    if (zones->following.count > 0)
        print_line(stderr,
                   "picket: zones that follow an entity, such as %s, are nowhere without a game",
                   zones->following.items[0]->id);
    engine_free(engine);
    zone_file_free(zones);
    return EXIT_DONE;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct buffer typed = {0};
    for (size_t i = 0; i < arguments->operand_count; i++)
        buffer_format(&typed, "%s%s", i ? " " : "", arguments->operands[i]);
    struct locate_query query = {.faction = text_of(argument_text(arguments, "faction")),
                                 .entity = text_of(argument_text(arguments, "entity"))};
    enum exit_status status = EXIT_USAGE;
    if (typed.size == 0 && (!query.entity.data || argument_flag(arguments, "zones")))
        command_usage_error(arguments, "give a position, or ask a daemon where an --entity is");
    else if (typed.size > 0 && !read_position(buffer_string(&typed), &query))
        command_usage_error(arguments, "\"%s\" is not two or three numbers, such as 120.5 8 -40",
                            buffer_string(&typed));
    else if (argument_flag(arguments, "zones"))
        status = ask_file(arguments, &query);
    else if (argument_flag(arguments, "at"))
        command_usage_error(arguments, "--at needs --zones");
    else
        status = remote_run(arguments, ask_daemon, &query);
    buffer_free(&typed);
    return status;
}

const struct command locate_command = {
    .name = "locate",
    .group = GROUP_ASK,
    .usage = "[X Y [Z]]",
    .summary = "list the zones at a position",
    .details =
        "Three numbers are in the game's own axes; two are ground coordinates, at any height.\n"
        "The distance is to the zone's edge, and negative inside.\n"
        "With --entity, the position and faction default to those that the game last reported.",
    .options =
        (const struct command_option[]){
            REMOTE_WORLD_OPTION,
            {"zones", "FILE", "answer from this zone file, with no daemon"},
            {"at", "TIME", "with --zones, when to read its schedules (default: now)"},
            {"faction", "NAME", "show how each zone sees this faction"},
            {"entity", "ID", "show how each zone sees this id, by its allow and deny too"},
            {"json", NULL, "print the daemon's reply as JSON"},
            REMOTE_OPTIONS,
            {0},
        },
    .operands_max = 3,
    .run = run,
};
