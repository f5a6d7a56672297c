#include "daemon/cli/fleet_status.h"

#include "daemon/cli/show.h"

static bool is_silent(const struct value *nodes, struct text name)
{
    for (size_t i = 0; i < value_length(nodes); i++)
        if (text_equal(field_text(&nodes->items[i], "node"), name))
            return !value_is_true(value_find(&nodes->items[i], "alive"));
    return false;
}

static void print_nodes(const struct value *nodes)
{
    for (size_t i = 0; i < value_length(nodes); i++) {
        const struct value *node = &nodes->items[i];
        struct text name = field_text(node, "node");
        const struct value *patterns = value_find(node, "other_zones");
        if (!value_is_true(value_find(node, "alive"))) {
            show_line(stdout, "  Node %.*s has been silent for %.0f s.", TEXT_ARGS(name),
                      field_number(node, "silence"));
            continue;
        }
        show_line(stdout, "  Node %.*s is up.", TEXT_ARGS(name));
        for (size_t j = 0; j < value_length(patterns); j++)
            show_line(stdout,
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
    struct grid grid = {.columns = 4};
    for (size_t i = 0; i < grid.columns; i++)
        grid_add(&grid, text_of(headings[i]));
    for (const struct value *world = worlds->items; world < worlds->items + worlds->count;
         world++) {
        const char *state = is_silent(nodes, field_text(world, "node")) ? "unknown" : "online";
        grid_add(&grid, field_text(world, "world"));
        grid_add(&grid, field_text(world, "node"));
        grid_format(&grid, "%.0f", field_number(world, "epoch"));
        grid_add(&grid, text_of(value_is_true(value_find(world, "online")) ? state : "offline"));
    }
    grid_finish(&grid, "  ");
}

void fleet_status_print(const struct value *state)
{
    const struct value *fleet = value_find(state, "fleet");
    if (!fleet)
        return;
    putchar('\n');
    show_line(stdout, "This is node %.*s of a fleet.", TEXT_ARGS(field_text(fleet, "node")));
    struct text trouble = field_text(fleet, "trouble");
    if (!value_is_true(value_find(fleet, "connected")))
        show_line(
            stdout,
            "  Warning: NATS is out of reach%s%.*s. Edits are refused, and this list may be old.",
            trouble.size ? ": " : "", TEXT_ARGS(trouble));
    if (value_find(fleet, "name_shared"))
        puts("  Warning: another daemon has the same node name. Give each its own.");
    double waiting = field_number(state, "seq") - field_number(fleet, "relayed");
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
        struct text node = field_text(&worlds->items[i], "node");
        if (text_equal(field_text(&worlds->items[i], "world"), world) &&
            value_is_true(value_find(&worlds->items[i], "online")) &&
            !text_equal(node, field_text(fleet, "node")))
            return node;
    }
    return (struct text){0};
}
