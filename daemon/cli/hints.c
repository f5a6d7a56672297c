#include "daemon/cli/hints.h"

#include "daemon/cli/show.h"

static void hint_at_zone(const struct value *zone, bool lists_everyone)
{
    const struct value *present = value_find(zone, "present");
    bool has_enemy = false;
    bool has_intruder = false;
    struct text neutral = {0};
    for (size_t i = 0; i < value_length(present); i++) {
        has_enemy |= text_is(field_text(&present->items[i], "relation"), "enemy");
        has_intruder |= value_is_true(value_find(&present->items[i], "intruder"));
        if (!neutral.size && text_is(field_text(&present->items[i], "relation"), "neutral"))
            neutral = field_text(&present->items[i], "faction");
    }
    struct text id = field_text(zone, "zone");
    if (!text_is(field_text(zone, "status"), "clear")) {
        if (!has_intruder && lists_everyone)
            show_line(stdout, "  No intruder is left at %.*s: its alarm clears when its hold ends.",
                      TEXT_ARGS(id));
    } else if (has_enemy) {
        show_line(stdout, "  An enemy at %.*s does not count: see the zone's dwell and kinds.",
                  TEXT_ARGS(id));
    } else if (value_length(present) > 0 && field_text(zone, "owner").size == 0) {
        show_line(stdout, "  %.*s has no owner, so only the enemies of \"*\" raise its alarm.",
                  TEXT_ARGS(id));
    } else if (neutral.size) {
        show_line(stdout,
                  "  %.*s raises no alarm at %.*s: `factions` does not make it an enemy of %.*s.",
                  TEXT_ARGS(neutral), TEXT_ARGS(id), TEXT_ARGS(field_text(zone, "owner")));
    }
}

static void hint_at_positions(const struct value *world)
{
    double out_of_height = field_number(world, "out_of_height");
    if (out_of_height > 0)
        printf("  %.0f %s above or below a zone: see its height.\n", out_of_height,
               out_of_height == 1 ? "entity is" : "entities are");
    const struct value *near = value_find(world, "near");
    if (!value_is(near, VALUE_BOOL) || near->truth)
        return;
    puts("  No position has come near any zone.");
    double other_up = field_number(world, "other_up");
    if (other_up > 0)
        printf("  With the other vertical axis, %.0f would be in a zone: `up` in the zone file is "
               "likely wrong.\n",
               other_up);
    else
        puts("  Check `up` in the zone file, and that it has the game's map and unit.");
}

void hints_print(const struct value *world, bool lists_everyone)
{
    const struct value *zones = value_find(world, "zones");
    for (size_t i = 0; i < value_length(zones); i++)
        hint_at_zone(&zones->items[i], lists_everyone);
    const struct value *unknown = value_find(world, "unknown_factions");
    if (value_length(unknown) > 0) {
        puts("  The game reports factions that the zone file never names (letter case counts):");
        show_lines(stdout, "    ", unknown);
    }
    hint_at_positions(world);
}
