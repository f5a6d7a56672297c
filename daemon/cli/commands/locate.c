#include <stdlib.h>

#include "daemon/cli/remote.h"
#include "daemon/cli/show.h"

struct spot {
    double pos[3];
    size_t axes;
};

/* Reads "1 2 3", "1,2,3" and "[1, 2, 3]", but not "1,5 2", where the comma may be a decimal one. */
static bool read_spot(const char *text, struct spot *spot)
{
    size_t commas = 0;
    text += strspn(text, " [(<");
    for (;;) {
        char *end = NULL;
        double number = strtod(text, &end);
        if (end == text || !isfinite(number) || spot->axes == 3)
            return false;
        spot->pos[spot->axes++] = number;
        if (end[strspn(end, " ])>")] == '\0')
            return spot->axes >= 2 && (commas == 0 || commas == spot->axes - 1);
        text = end + strspn(end, " ");
        if (*text == ',') {
            commas++;
            text++;
        } else if (text == end) {
            return false;
        }
    }
}

/* The world that was named, or else the only one there is. With none, any name shows the file. */
static bool choose_world(const struct arguments *arguments, struct channel *channel,
                         struct buffer *world)
{
    if (argument_flag(arguments, "world")) {
        buffer_append_text(world, text_of(argument_text(arguments, "world")));
        return true;
    }
    struct pack_open request = channel_begin(channel, "state");
    const struct value *state = remote_call(channel, &request);
    const struct value *worlds = value_find(state, "worlds");
    size_t count = value_length(worlds);
    if (count > 1)
        command_fail("the daemon has %zu worlds: choose one with --world", count);
    buffer_append_text(world, count ? field_text(worlds->items, "world") : TEXT("default"));
    return state && count <= 1;
}

static void print_zones(const struct value *zones)
{
    if (value_length(zones) == 0) {
        puts("Outside every zone.");
        return;
    }
    static const char *const keys[] = {"zone", "level", "relation"};
    struct grid grid = {.columns = 4};
    for (size_t k = 0; k < 3; k++)
        grid_add(&grid, text_of(keys[k]));
    grid_add(&grid, TEXT("distance"));
    for (size_t i = 0; i < zones->count; i++) {
        for (size_t k = 0; k < 3; k++)
            grid_add(&grid, field_text(&zones->items[i], keys[k]));
        grid_format(&grid, "%.2f", field_number(&zones->items[i], "distance"));
    }
    grid_finish(&grid, "");
}

static bool tell_zones(const struct arguments *arguments, struct channel *channel, void *context)
{
    const struct spot *spot = context;
    const struct value *reply = NULL;
    struct buffer world = {0};
    if (choose_world(arguments, channel, &world)) {
        struct pack_open request = channel_begin(channel, "locate");
        pack_string(pack_key(&request, "world"), buffer_string(&world));
        pack_string(pack_key(&request, "faction"), argument_text(arguments, "faction"));
        pack_list(pack_key(&request, "pos"), spot->axes);
        for (size_t i = 0; i < spot->axes; i++)
            pack_real(request.out, spot->pos[i]);
        reply = remote_call(channel, &request);
    }
    buffer_free(&world);
    if (reply && argument_flag(arguments, "json"))
        show_json(reply);
    else if (reply)
        print_zones(value_find(reply, "zones"));
    return reply != NULL;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct buffer typed = {0};
    for (size_t i = 0; i < arguments->operand_count; i++)
        buffer_format(&typed, "%s%s", i ? " " : "", arguments->operands[i]);
    struct spot spot = {0};
    enum exit_status status =
        read_spot(buffer_string(&typed), &spot)
            ? remote_run(arguments, tell_zones, &spot)
            : command_usage_error(arguments,
                                  "\"%s\" is not two or three numbers, such as 120.5 8 -40",
                                  buffer_string(&typed));
    buffer_free(&typed);
    return status;
}

const struct command locate_command = {
    .name = "locate",
    .group = GROUP_ASK,
    .usage = "X Y [Z]",
    .summary = "list the zones at a position",
    .details =
        "Three numbers are in the game's own axes; two are ground coordinates, at any height.\n"
        "The distance is to the zone's edge, and negative inside.",
    .options =
        (const struct command_option[]){
            {"world", "NAME", "the world; needed if the daemon has several"},
            {"faction", "NAME", "show how each zone sees this faction"},
            {"json", NULL, "print the daemon's reply as JSON"},
            REMOTE_OPTIONS,
            {0},
        },
    .operands_min = 1,
    .operands_max = 3,
    .run = run,
};
