#include "daemon/cli/status_hints.h"

#include "daemon/cli/print.h"

static void hint_at_zone(const struct value *zone, bool lists_everyone)
{
    const struct value *present = value_find(zone, "present");
    bool has_enemy = false;
    bool has_intruder = false;
    struct text neutral = {0};
    for (size_t i = 0; i < value_length(present); i++) {
        has_enemy |= text_is(reply_text(&present->items[i], "relation"), "enemy");
        has_intruder |= value_is_true(value_find(&present->items[i], "intruder"));
        if (!neutral.size && text_is(reply_text(&present->items[i], "relation"), "neutral"))
            neutral = reply_text(&present->items[i], "faction");
    }
    struct text id = reply_text(zone, "zone");
    if (!text_is(reply_text(zone, "status"), "clear")) {
        if (!has_intruder && lists_everyone)
            print_line(stdout,
                       "  No intruder is left at %.*s: its alarm clears when its hold ends.",
                       TEXT_ARGS(id));
    } else if (has_enemy && reply_is_false(zone, "armed")) {
        struct text schedule = reply_text(zone, "schedule");
        print_line(stdout, "  An enemy at %.*s does not count: the zone is not armed%s%.*s.",
                   TEXT_ARGS(id), schedule.data ? " outside the hours of schedule " : "",
                   TEXT_ARGS(schedule));
    } else if (has_enemy) {
        print_line(stdout,
                   "  An enemy at %.*s does not count: see its dwell, kinds and priority, or ask "
                   "`picket explain`.",
                   TEXT_ARGS(id));
    } else if (value_find(zone, "control") || reply_is_false(zone, "armed")) {
        return; /* its silence is meant */
    } else if (value_length(present) > 0 && reply_text(zone, "owner").size == 0) {
        print_line(stdout, "  %.*s has no owner, so only the enemies of \"*\" raise its alarm.",
                   TEXT_ARGS(id));
    } else if (neutral.size) {
        print_line(stdout,
                   "  %.*s raises no alarm at %.*s: `factions` does not make it an enemy of %.*s.",
                   TEXT_ARGS(neutral), TEXT_ARGS(id), TEXT_ARGS(reply_text(zone, "owner")));
    }
}

static void hint_at_positions(const struct value *world)
{
    double out_of_height = reply_number(world, "out_of_height");
    if (out_of_height > 0)
        printf("  %.0f %s above or below a zone: see its height.\n", out_of_height,
               out_of_height == 1 ? "entity is" : "entities are");
    if (!reply_is_false(world, "near") || reply_number(world, "entities") == 0)
        return;
    puts("  No position has come near any zone.");
    double other_up = reply_number(world, "other_up");
    if (other_up > 0)
        printf("  With the other vertical axis, %.0f would be in a zone: `up` in the zone file is "
               "likely wrong.\n",
               other_up);
    else
        puts("  Check `up` in the zone file, and that it has the game's map and unit.");
}

/* Names a few of the zones that are not armed, with the schedule of each and when that next holds.
 */
static void hint_at_disarmed(const struct value *zones)
{
    enum { NAMED_MAX = 5 };
    struct buffer line = {0};
    size_t count = 0;
    for (size_t i = 0; i < value_length(zones); i++) {
        const struct value *zone = &zones->items[i];
        if (!reply_is_false(zone, "armed") || count++ >= NAMED_MAX)
            continue;
        buffer_format(&line, "%s%.*s", count > 1 ? ", " : "", TEXT_ARGS(reply_text(zone, "zone")));
        if (!reply_text(zone, "schedule").data)
            continue;
        buffer_format(&line, " (by schedule %.*s", TEXT_ARGS(reply_text(zone, "schedule")));
        if (value_is_given(value_find(zone, "armed_changes_at")))
            print_append_time(&line, 1000 * reply_number(zone, "armed_changes_at"),
                              ", until %a %H:%M %Z");
        buffer_format(&line, ")");
    }
    if (count > NAMED_MAX)
        buffer_format(&line, " and %zu more", count - NAMED_MAX);
    if (count > 0)
        print_line(stdout, "  Not armed: %s.", buffer_string(&line));
    buffer_free(&line);
}

static void hint_at_anchors(const struct value *zones)
{
    for (size_t i = 0; i < value_length(zones); i++) {
        const struct value *zone = &zones->items[i];
        if (reply_text(zone, "follow").data && !value_is_given(value_find(zone, "placed")))
            print_line(stdout,
                       "  %.*s is nowhere: the game does not report %.*s, which it follows.",
                       TEXT_ARGS(reply_text(zone, "zone")), TEXT_ARGS(reply_text(zone, "follow")));
    }
}

static void print_turned_away(const struct value *record, const char *one, const char *many,
                              const char *cause_key)
{
    double count = reply_number(record, "count");
    if (count == 0)
        return;
    struct buffer line = {0};
    buffer_format(&line, "  %.0f %s", count, count == 1 ? one : many);
    print_append_time(&line, reply_number(record, "at"),
                      count == 1 ? " at %F %T" : ", the last at %F %T");
    if (reply_text(record, "entity").size)
        buffer_format(&line, " (entity %.*s)", TEXT_ARGS(reply_text(record, "entity")));
    print_line(stdout, "%s: %.*s", buffer_string(&line), TEXT_ARGS(reply_text(record, cause_key)));
    buffer_free(&line);
}

void status_hints_print_refusals(const struct value *world)
{
    print_turned_away(value_find(world, "refused"), "batch was refused", "batches were refused",
                      "message");
    print_turned_away(value_find(world, "rejected"), "row was rejected", "rows were rejected",
                      "error");
    if (value_is_true(value_find(world, "runs_alternate")))
        puts("  Its runs alternate: two servers seem to share this world's name, and silence each "
             "other. Give each a name of its own.");
}

void status_hints_print(const struct value *world, bool lists_everyone)
{
    const struct value *zones = value_find(world, "zones");
    for (size_t i = 0; i < value_length(zones); i++)
        hint_at_zone(&zones->items[i], lists_everyone);
    hint_at_disarmed(zones);
    hint_at_anchors(zones);
    const struct value *unknown = value_find(world, "unknown_factions");
    if (value_length(unknown) > 0) {
        puts("  The game reports factions that the zone file never names (letter case counts):");
        print_lines(stdout, "    ", unknown);
    }
    hint_at_positions(world);
}
