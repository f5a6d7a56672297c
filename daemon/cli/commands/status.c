#include "daemon/cli/fleet_status.h"
#include "daemon/cli/hints.h"
#include "daemon/cli/remote.h"
#include "daemon/cli/show.h"

enum { NAMES_SHOWN_MAX = 8 };

/* Enemies first, for they are what a reader looks for. */
static void add_present(struct grid *grid, const struct value *present)
{
    struct buffer cell = {0};
    size_t shown = 0;
    for (int enemies = 1; enemies >= 0; enemies--) {
        for (size_t i = 0; i < value_length(present) && shown < NAMES_SHOWN_MAX; i++) {
            const struct value *one = &present->items[i];
            struct text faction = field_text(one, "faction");
            if (text_is(field_text(one, "relation"), "enemy") == enemies)
                buffer_format(&cell, "%s%.*s (%.*s, %.*s, %.*s)", shown++ ? ", " : "",
                              TEXT_ARGS(field_text(one, "entity")),
                              TEXT_ARGS(faction.size ? faction : TEXT("no faction")),
                              TEXT_ARGS(field_text(one, "relation")),
                              TEXT_ARGS(field_text(one, "level")));
        }
    }
    if (shown < value_length(present))
        buffer_format(&cell, " and %zu more", value_length(present) - shown);
    grid_add(grid, buffer_text(&cell));
    buffer_free(&cell);
}

static bool is_quiet(const struct value *zone)
{
    return text_is(field_text(zone, "status"), "clear") &&
           value_length(value_find(zone, "present")) == 0;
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
    static const char *const keys[] = {"zone", "owner", "status"};
    size_t quiet = 0;
    for (size_t i = 0; i < value_length(zones); i++)
        quiet += is_quiet(&zones->items[i]);
    if (quiet == value_length(zones)) {
        puts(if_quiet);
        return;
    }
    struct grid grid = {.columns = 4};
    for (size_t k = 0; k < 3; k++)
        grid_add(&grid, text_of(keys[k]));
    grid_add(&grid, TEXT("present"));
    for (size_t i = 0; i < zones->count; i++) {
        if (is_quiet(&zones->items[i]))
            continue;
        for (size_t k = 0; k < 3; k++)
            grid_add(&grid, field_text(&zones->items[i], keys[k]));
        add_present(&grid, value_find(&zones->items[i], "present"));
    }
    grid_finish(&grid, "  ");
    if (quiet > 0)
        printf("  %zu other %s clear and empty.\n", quiet, quiet == 1 ? "zone is" : "zones are");
}

static void print_world(const struct arguments *arguments, const struct value *state,
                        const struct value *world)
{
    struct text name = field_text(world, "world");
    double entities = field_number(world, "entities");
    putchar('\n');
    if (!value_is_true(value_find(world, "online"))) {
        struct text node = fleet_status_other_node(state, name);
        if (node.size)
            show_line(stdout, "%.*s: on node %.*s.", TEXT_ARGS(name), TEXT_ARGS(node));
        else
            show_line(stdout, "%.*s: offline. Contact is lost, and its zones are unwatched.",
                      TEXT_ARGS(name));
        return;
    }
    char census[48] = "";
    if (value_find(world, "entities"))
        snprintf(census, sizeof census, " %.0f %s,", entities,
                 entities == 1 ? "entity" : "entities");
    show_line(stdout, "%.*s: online,%s time %.1f", TEXT_ARGS(name), census,
              field_number(world, "time"));
    print_zones(value_find(world, "zones"), quiet_line(arguments, state, world));
    hints_print(world, !value_find(state, "abridged") && !argument_flag(arguments, "entity"));
}

static bool tell_status(const struct arguments *arguments, struct channel *channel, void *context)
{
    (void)context;
    struct pack_open request = channel_begin(channel, "state");
    remote_pack_filters(arguments, &request);
    const struct value *state = remote_call(channel, &request);
    if (!state)
        return false;
    if (argument_flag(arguments, "json")) {
        show_json(state);
        return true;
    }
    double events = field_number(state, "seq");
    show_line(stdout, "picket %s, %s kernel, %.0f %s so far", channel->version, channel->kernel,
              events, events == 1 ? "event" : "events");
    if (value_find(state, "abridged"))
        puts("There is too much to list: some who are present are left out. Choose a --world.");
    const struct value *errors = value_find(state, "reload_errors");
    if (value_length(errors) > 0) {
        puts("\nThe last reload failed, and the old zones stay in force:");
        show_lines(stdout, "  ", errors);
    }
    fleet_status_print(state);
    const struct value *worlds = value_find(state, "worlds");
    for (size_t i = 0; i < value_length(worlds); i++)
        print_world(arguments, state, &worlds->items[i]);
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
