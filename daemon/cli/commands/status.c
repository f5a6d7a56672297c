/* `picket status`: shows worlds, open alarms and who is where. */
#include "daemon/cli/fleet_status.h"
#include "daemon/cli/print.h"
#include "daemon/cli/remote.h"
#include "daemon/cli/status_hints.h"

enum { NAMES_SHOWN_MAX = 8 };

/* Enemies first, for they are what a reader looks for. */
static void add_present(struct text_table *table, const struct value *present)
{
    struct buffer cell = {0};
    size_t shown = 0;
    for (int enemies = 1; enemies >= 0; enemies--) {
        for (size_t i = 0; i < value_length(present) && shown < NAMES_SHOWN_MAX; i++) {
            const struct value *one = &present->items[i];
            struct text faction = reply_text(one, "faction");
            if (text_is(reply_text(one, "relation"), "enemy") == enemies)
                buffer_format(&cell, "%s%.*s (%.*s, %.*s, %.*s)", shown++ ? ", " : "",
                              TEXT_ARGS(reply_text(one, "entity")),
                              TEXT_ARGS(faction.size ? faction : TEXT("no faction")),
                              TEXT_ARGS(reply_text(one, "relation")),
                              TEXT_ARGS(reply_text(one, "level")));
        }
    }
    if (shown < value_length(present))
        buffer_format(&cell, " and %zu more", value_length(present) - shown);
    text_table_add(table, buffer_text(&cell));
    buffer_free(&cell);
}

static bool is_quiet(const struct value *zone)
{
    return text_is(reply_text(zone, "status"), "clear") &&
           value_length(value_find(zone, "present")) == 0;
}

static void add_status(struct text_table *table, const struct value *zone)
{
    struct buffer cell = {0};
    const struct value *capture = value_find(zone, "capture");
    buffer_append_text(&cell, reply_text(zone, "status"));
    if (reply_is_false(zone, "armed"))
        buffer_format(&cell, ", disarmed");
    if (capture)
        buffer_format(&cell, ", %.*s capturing (%.0f of %.0f s)",
                      TEXT_ARGS(reply_text(capture, "faction")),
                      floor(reply_number(capture, "elapsed")), reply_number(capture, "seconds"));
    else if (text_is(reply_text(zone, "control"), "contested"))
        buffer_format(&cell, ", contested");
    text_table_add(table, buffer_text(&cell));
    buffer_free(&cell);
}

/* A mistyped filter, or a reply that was cut short, must not read as all clear. */
static const char *quiet_line(const struct arguments *arguments, const struct value *state,
                              const struct value *world)
{
    bool is_filtered = argument_flag(arguments, "zone") || argument_flag(arguments, "owner");
    if (value_find(state, "abridged"))
        return "  No alarm is listed.";
    if (value_length(value_find(world, "zones")) == 0 && !value_find(world, "idle_zones_omitted"))
        return is_filtered ? "  It has no zone of that id or owner (letter case counts)."
               : value_find(world, "entities")
                   ? "  It has no zones."
                   : "  It has no zone of this token's owners (letter case counts).";
    if (argument_flag(arguments, "entity"))
        return "  No entity of that id is in or around a zone.";
    return is_filtered ? "  Nobody is in or around the zones chosen."
                       : "  Nobody is in or around a zone.";
}

static void print_zones(const struct value *zones, const char *if_quiet)
{
    static const char *const keys[] = {"zone", "owner", "status", "present"};
    size_t quiet = 0;
    for (size_t i = 0; i < value_length(zones); i++)
        quiet += is_quiet(&zones->items[i]);
    if (quiet == value_length(zones)) {
        puts(if_quiet);
        return;
    }
    struct text_table table = text_table_new(keys, COUNT_OF(keys));
    for (size_t i = 0; i < zones->count; i++) {
        if (is_quiet(&zones->items[i]))
            continue;
        for (size_t k = 0; k < 2; k++)
            text_table_add(&table, reply_text(&zones->items[i], keys[k]));
        add_status(&table, &zones->items[i]);
        add_present(&table, value_find(&zones->items[i], "present"));
    }
    text_table_finish(&table, "  ");
    if (quiet > 0)
        printf("  %zu other %s clear and empty.\n", quiet, quiet == 1 ? "zone is" : "zones are");
}

static void print_world(const struct arguments *arguments, const struct value *state,
                        const struct value *world)
{
    struct text name = reply_text(world, "world");
    double entities = reply_number(world, "entities");
    putchar('\n');
    if (!value_is_true(value_find(world, "online"))) {
        struct text node = fleet_status_other_node(state, name);
        if (node.size)
            print_line(stdout, "%.*s: on node %.*s.", TEXT_ARGS(name), TEXT_ARGS(node));
        else
            print_line(stdout, "%.*s: offline. No game reports it, so its zones are unwatched.",
                       TEXT_ARGS(name));
        status_hints_print_refusals(world);
        return;
    }
    char entity_count[48] = "";
    if (value_find(world, "entities"))
        snprintf(entity_count, sizeof entity_count, " %.0f %s,", entities,
                 entities == 1 ? "entity" : "entities");
    print_line(stdout, "%.*s: online,%s time %.1f", TEXT_ARGS(name), entity_count,
               reply_number(world, "time"));
    status_hints_print_refusals(world);
    print_zones(value_find(world, "zones"), quiet_line(arguments, state, world));
    status_hints_print(world,
                       !value_find(state, "abridged") && !argument_flag(arguments, "entity"));
}

static bool tell_status(const struct arguments *arguments,
                        struct client_connection *client_connection, void *context)
{
    (void)context;
    struct pack_open request = client_connection_begin(client_connection, "state");
    remote_pack_filters(arguments, &request);
    const struct value *state = remote_call(client_connection, &request);
    if (!state)
        return false;
    if (argument_flag(arguments, "json")) {
        print_json_line(state);
        return true;
    }
    double events = reply_number(state, "seq");
    print_line(stdout, "picket %s, %s kernel, %.0f %s so far", client_connection->version,
               client_connection->kernel, events, events == 1 ? "event" : "events");
    if (value_find(state, "abridged"))
        puts("There is too much to list: some who are present are left out. Choose a --world.");
    const struct value *errors = value_find(state, "reload_errors");
    if (value_length(errors) > 0) {
        puts("\nThe last reload failed, and for these files the old zones, tokens and settings "
             "stay in force:");
        print_lines(stdout, "  ", errors);
    }
    fleet_status_print(state);
    const struct value *worlds = value_find(state, "worlds");
    for (size_t i = 0; i < value_length(worlds); i++)
        print_world(arguments, state, &worlds->items[i]);
    const struct value *refused = value_find(state, "refused_worlds");
    for (size_t i = 0; i < value_length(refused); i++) {
        putchar('\n');
        print_line(stdout, "%.*s: never online, for every batch has been refused.",
                   TEXT_ARGS(reply_text(&refused->items[i], "world")));
        status_hints_print_refusals(&refused->items[i]);
    }
    if (value_length(worlds) == 0)
        printf("\nNo world%s is online%s: no game is sending %spositions, or the daemon refuses "
               "them.\n",
               argument_flag(arguments, "world") ? " of that name" : "",
               value_find(state, "fleet") ? " at this node" : "",
               value_find(state, "fleet") ? "it " : "");
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    return remote_run(arguments, tell_status, NULL);
}

const struct command status_command = {
    .name = "status",
    .group = GROUP_ASK,
    .usage = "",
    .summary = "show worlds, open alarms and who is where, and why nothing fires",
    .options =
        (const struct command_option[]){
            {"world", "NAME", "only this world; like the next three, it may be repeated"},
            {"zone", "ID", "only this zone"},
            {"owner", "FACTION", "only this owner's zones"},
            {"entity", "ID", "only this entity"},
            {"json", NULL, "print the daemon's reply as JSON"},
            REMOTE_OPTIONS,
            {0},
        },
    .run = run,
};
