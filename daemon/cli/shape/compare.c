/* `picket shape distance` and `crossings`. */
#include <stdlib.h>

#include "daemon/cli/shape/operations.h"
#include "lib/codec/json.h"
#include "lib/geom/polygon_crossings.h"
#include "lib/polygon_ops/zone_distance.h"

#define CROSSINGS_LISTED_MAX 100000

static void append_id(struct buffer *out, const struct input_zone *input)
{
    text_append_printable(out, text_of(input->id));
}

void shape_distance(struct shape_session *session, const struct shape_settings *settings)
{
    (void)settings;
    const struct input_zone *pair = session->inputs.items;
    struct zone_distance found =
        zone_distance_between(pair[0].zone->outline, pair[1].zone->outline);
    bool is_held = found.holder != PICKET_HOLDER_NEITHER;
    size_t outer = found.holder == PICKET_HOLDER_SECOND;
    struct buffer *out = &session->text;
    if (argument_flag(session->arguments, "json")) {
        struct value map = value_new_map(&session->arena);
        value_put(&map, "distance", value_of_real(found.distance));
        value_put(&map, "holder",
                  is_held ? value_of_text(text_of(pair[outer].id)) : (struct value){0});
        json_append(out, &map);
    } else {
        buffer_format(out, "%.10g (", found.distance);
        append_id(out, &pair[outer]);
        buffer_format(out, is_held ? " holds " : " and ");
        append_id(out, &pair[!outer]);
        if (!is_held)
            buffer_format(out, found.distance > 0 ? " are apart" : " touch or overlap");
        buffer_format(out, ")");
    }
    buffer_format(out, "\n");
}

struct crossings {
    ARRAY(picket_crossing) all;
};

static bool collect(const picket_crossing *crossing, void *context)
{
    struct crossings *crossings = context;
    if (crossings->all.count == CROSSINGS_LISTED_MAX)
        return false;
    *ARRAY_ADD(&crossings->all) = *crossing;
    return true;
}

static int by_edges(const void *left, const void *right)
{
    const picket_crossing *a = left, *b = right;
    if (a->first_edge != b->first_edge)
        return a->first_edge < b->first_edge ? -1 : 1;
    return (a->second_edge > b->second_edge) - (a->second_edge < b->second_edge);
}

/* An edge as people count it: in its own ring, the outline being ring 0. */
struct edge_name {
    const struct input_zone *input;
    size_t ring, edge;
};

/* A name for each number that polygon_crossings() may give. */
static struct edge_name *name_edges(const struct input_zone *input)
{
    ARRAY(struct edge_name) names = {0};
    for (size_t r = 0; r < input->ring_count; r++)
        for (size_t i = 0; i < input->rings[r].count; i++)
            *ARRAY_ADD(&names) = (struct edge_name){input, r, i};
    return names.items;
}

static struct value crossing_to_value(struct point at, const struct edge_name *edges,
                                      struct arena *arena)
{
    struct value list = value_new_list(arena, 2), map = value_new_map(arena);
    for (int i = 0; i < 2; i++) {
        struct value *edge = &list.items[i];
        *edge = value_new_map(arena);
        value_put(edge, "zone", value_of_text(text_of(edges[i].input->id)));
        value_put(edge, "ring", value_of_natural(edges[i].ring));
        value_put(edge, "edge", value_of_natural(edges[i].edge));
    }
    value_put(&map, "at", zone_ring_to_value((struct ring){&at, 1}, arena).items[0]);
    value_put(&map, "edges", list);
    return map;
}

static void crossing_to_text(struct point at, const struct edge_name *edges, struct buffer *out)
{
    buffer_format(out, "%.10g, %.10g: ", at.x, at.y);
    for (int i = 0; i < 2; i++) {
        append_id(out, edges[i].input);
        if (edges[i].ring)
            buffer_format(out, " hole %zu", edges[i].ring);
        buffer_format(out, " edge %zu%s", edges[i].edge, i ? "\n" : " and ");
    }
}

void shape_crossings(struct shape_session *session, const struct shape_settings *settings)
{
    (void)settings;
    const struct input_zone *a = session->inputs.items, *b = a + session->inputs.count - 1;
    struct crossings found = {0};
    bool is_whole = a == b ? polygon_self_crossings(a->rings, a->ring_count, collect, &found)
                           : polygon_crossings(a->rings, a->ring_count, b->rings, b->ring_count,
                                               collect, &found);
    if (!is_whole)
        problems_warn(&session->problems, session_report_on(session, a),
                      "there are more crossings than the %d listed", CROSSINGS_LISTED_MAX);
    bool is_json = argument_flag(session->arguments, "json");
    if (found.all.count == 0) {
        if (!is_json)
            buffer_format(&session->text, "no crossings\n");
        return;
    }
    qsort(found.all.items, found.all.count, sizeof *found.all.items, by_edges);
    struct edge_name *firsts = name_edges(a), *seconds = name_edges(b);
    for (const picket_crossing *c = found.all.items; c < found.all.items + found.all.count; c++) {
        struct edge_name edges[] = {firsts[c->first_edge], seconds[c->second_edge]};
        struct point at = {c->at.x, c->at.y};
        if (is_json)
            *ARRAY_ADD(&session->results) = crossing_to_value(at, edges, &session->arena);
        else
            crossing_to_text(at, edges, &session->text);
    }
    free(firsts);
    free(seconds);
    free(found.all.items);
}
