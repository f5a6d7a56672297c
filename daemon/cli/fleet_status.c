#include "daemon/cli/fleet_status.h"

#include "daemon/cli/print.h"
#include "daemon/fleet/world_record.h"

static bool is_silent(const struct value *nodes, struct text name)
{
    for (size_t i = 0; i < value_length(nodes); i++)
        if (text_equal(reply_text(&nodes->items[i], "node"), name))
            return !value_is_true(value_find(&nodes->items[i], "alive"));
    return false;
}

static void print_nodes(const struct value *nodes)
{
    for (size_t i = 0; i < value_length(nodes); i++) {
        const struct value *node = &nodes->items[i];
        struct text name = reply_text(node, "node");
        const struct value *patterns = value_find(node, "other_zones");
        if (!value_is_true(value_find(node, "alive"))) {
            print_line(stdout, "  Node %.*s has been silent for %.0f s.", TEXT_ARGS(name),
                       reply_number(node, "silence"));
            continue;
        }
        print_line(stdout, "  Node %.*s is up.", TEXT_ARGS(name));
        if (value_find(node, "format") && reply_number(node, "format") < FLEET_FORMAT)
            print_line(stdout,
                       "  Warning: node %.*s runs an earlier release. Until it is upgraded, only "
                       "nodes of that release take edits.",
                       TEXT_ARGS(name));
        for (size_t j = 0; j < value_length(patterns); j++)
            print_line(stdout,
                       "  Warning: zone files differ between this node and node %.*s, for worlds "
                       "\"%.*s\".",
                       TEXT_ARGS(name), TEXT_ARGS(value_text(&patterns->items[j])));
    }
}

static void print_worlds(const struct value *worlds, const struct value *nodes)
{
    static const char *const headings[] = {"world", "node", "epoch", "state"};
    if (value_length(worlds) == 0)
        return;
    struct text_table table = {.columns = 4};
    for (size_t i = 0; i < table.columns; i++)
        text_table_add(&table, text_of(headings[i]));
    for (const struct value *world = worlds->items; world < worlds->items + worlds->count;
         world++) {
        const char *state = is_silent(nodes, reply_text(world, "node")) ? "unknown" : "online";
        text_table_add(&table, reply_text(world, "world"));
        text_table_add(&table, reply_text(world, "node"));
        text_table_format(&table, "%.0f", reply_number(world, "epoch"));
        text_table_add(&table,
                       text_of(value_is_true(value_find(world, "online")) ? state : "offline"));
    }
    text_table_finish(&table, "  ");
    for (size_t i = 0; i < worlds->count; i++)
        if (value_find(&worlds->items[i], "edits_unreadable"))
            print_line(stdout,
                       "  Warning: this release cannot read the edits of world \"%.*s\", and does "
                       "not apply them. Upgrade this node.",
                       TEXT_ARGS(reply_text(&worlds->items[i], "world")));
}

void fleet_status_print(const struct value *state)
{
    const struct value *fleet = value_find(state, "fleet");
    if (!fleet)
        return;
    putchar('\n');
    print_line(stdout, "This is node %.*s of a fleet.", TEXT_ARGS(reply_text(fleet, "node")));
    struct text trouble = reply_text(fleet, "trouble");
    if (!value_is_true(value_find(fleet, "connected")))
        print_line(
            stdout,
            "  Warning: NATS is out of reach%s%.*s. Edits are refused, and this list may be old.",
            trouble.size ? ": " : "", TEXT_ARGS(trouble));
    if (value_find(fleet, "name_shared"))
        puts("  Warning: another daemon has the same node name. Give each its own.");
    double waiting = reply_number(state, "seq") - reply_number(fleet, "relayed");
    if (value_find(fleet, "relayed") && waiting > 0)
        printf("  %.0f %s yet to be relayed.\n", waiting,
               waiting == 1 ? "event has" : "events have");
    print_nodes(value_find(fleet, "nodes"));
    print_worlds(value_find(fleet, "worlds"), value_find(fleet, "nodes"));
}

struct text fleet_status_other_node(const struct value *state, struct text world)
{
    const struct value *fleet = value_find(state, "fleet");
    const struct value *worlds = value_find(fleet, "worlds");
    for (size_t i = 0; i < value_length(worlds); i++) {
        struct text node = reply_text(&worlds->items[i], "node");
        if (text_equal(reply_text(&worlds->items[i], "world"), world) &&
            value_is_true(value_find(&worlds->items[i], "online")) &&
            !text_equal(node, reply_text(fleet, "node")))
            return node;
    }
    return (struct text){0};
}
