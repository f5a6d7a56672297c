#include "lib/svg/collect_tracks.h"

#include <math.h>
#include <stdlib.h>

/* A move of fewer pixels waits until it adds up to this. */
#define STEP_MIN 1.5
#define NO_STROKE SIZE_MAX

/* Each item of the maps begins with its key. */
struct track_world {
    struct text name, run;
    uint64_t batches;
    uint64_t present_since; /* whoever was last in a batch before this one has been dropped */
};

struct track_entity {
    struct text key;
    struct point at, drawn;
    double time;
    uint64_t batch; /* the last that it was in; 0 after it went or was teleported */
    const char *faction;
    size_t stroke;
};

struct track_anchor {
    struct text id;
    bool was_seen;
    struct point at;
    double heading;
    struct box route;
};

static struct text key_of(const void *item)
{
    return *(const struct text *)item;
}

/* Adds a zeroed item if there is none. */
static void *find_or_add(struct tracks *tracks, struct map *map, struct text key, size_t size)
{
    struct text *item = map_find(map, key);
    if (!item) {
        item = memset(arena_take(&tracks->arena, 1, size), 0, size);
        *item = arena_copy(&tracks->arena, key);
        map_add(map, item);
    }
    return item;
}

struct tracks tracks_new(const struct zone_file *file, const struct canvas *canvas)
{
    struct map map = {.key_of = key_of};
    struct tracks tracks = {.file = file,
                            .canvas = canvas,
                            .entities = map,
                            .worlds = map,
                            .factions = map,
                            .anchors = map};
    for (size_t i = 0; i < file->zone_count; i++)
        if (file->zones[i]->follow)
            find_or_add(&tracks, &tracks.anchors, text_of(file->zones[i]->follow),
                        sizeof(struct track_anchor));
    return tracks;
}

void tracks_free(struct tracks *tracks)
{
    for (size_t i = 0; i < tracks->strokes.count; i++)
        free(tracks->strokes.items[i].points.items);
    free(tracks->strokes.items);
    free(tracks->marks.items);
    map_free(&tracks->entities);
    map_free(&tracks->worlds);
    map_free(&tracks->factions);
    map_free(&tracks->anchors);
    buffer_free(&tracks->key);
    arena_free(&tracks->arena);
}

static struct track_entity *entity_of(struct tracks *tracks, const char *world, struct text id)
{
    tracks->key.size = 0;
    buffer_append(&tracks->key, world, strlen(world) + 1);
    buffer_append_text(&tracks->key, id);
    return find_or_add(tracks, &tracks->entities, buffer_text(&tracks->key),
                       sizeof(struct track_entity));
}

static struct point ground_of(const struct tracks *tracks, const double *pos, bool has_height)
{
    return (struct point){pos[0], pos[has_height && tracks->file->context.up == UP_Y ? 2 : 1]};
}

/* Where the path first comes within `reach` of the outline. No step can jump over that. */
static struct point first_within(const struct outline *outline, double reach, struct point from,
                                 struct point to)
{
    double length = hypot(to.x - from.x, to.y - from.y), gone = 0;
    for (int steps = 0; steps < 10000 && gone < length; steps++) {
        double fraction = gone / length;
        struct point p = {from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction};
        double short_by = outline_distance(outline, kernel_find(NULL), p) - reach;
        if (short_by <= length / 10000)
            return p;
        gone += short_by;
    }
    return to;
}

void tracks_add_event(struct tracks *tracks, const struct event *event)
{
    if (event->type != EVENT_ALARM && event->type != EVENT_BREACH &&
        event->type != EVENT_ESCALATE && event->type != EVENT_INBOUND)
        return;
    const struct zone *zone = event->zone;
    struct mark mark = {event->type, ground_of(tracks, event->pos, event->pos_count == 3),
                        event->time, zone->id, NULL};
    /* One that passed right through is reported where it ended up, which may be far away. */
    double reach = event->type == EVENT_BREACH ? 0 : zone->ring;
    const struct track_entity *entity = entity_of(tracks, event->world, event->entity);
    bool has_passed = event->type != EVENT_INBOUND && event->distance > reach + zone->margin;
    if (has_passed && entity->batch && !zone->follow)
        mark.at = first_within(zone->outline, reach, entity->at, mark.at);

    if (!canvas_shows(tracks->canvas, (struct box){mark.at, mark.at}))
        return;
    if (tracks->marks.count == TRACKS_MARKS_MAX) {
        tracks->is_cut_short = true;
        return;
    }
    mark.entity = arena_copy(&tracks->arena, event->label.size ? event->label : event->entity).data;
    *ARRAY_ADD(&tracks->marks) = mark;
}

static void draw_to(struct tracks *tracks, struct track_entity *entity, struct point to)
{
    struct point from = entity->drawn;
    if (hypot(to.x - from.x, to.y - from.y) * tracks->canvas->scale < STEP_MIN)
        return;
    entity->drawn = to;
    struct box box = {{fmin(from.x, to.x), fmin(from.y, to.y)},
                      {fmax(from.x, to.x), fmax(from.y, to.y)}};
    tracks->is_cut_short |= tracks->point_count >= TRACKS_POINTS_MAX;
    if (!canvas_shows(tracks->canvas, box) || tracks->point_count >= TRACKS_POINTS_MAX) {
        entity->stroke = NO_STROKE;
        return;
    }
    if (entity->stroke == NO_STROKE) {
        entity->stroke = tracks->strokes.count;
        *ARRAY_ADD(&tracks->strokes) = (struct stroke){.faction = entity->faction};
        *ARRAY_ADD(&tracks->strokes.items[entity->stroke].points) = from;
        tracks->point_count++;
    }
    *ARRAY_ADD(&tracks->strokes.items[entity->stroke].points) = to;
    tracks->point_count++;
}

static bool has_path(const struct zone_file *file, const struct track_world *world,
                     const struct track_entity *entity, struct point to, double time)
{
    double elapsed = time - entity->time, length = hypot(to.x - entity->at.x, to.y - entity->at.y);
    return entity->batch && entity->batch >= world->present_since &&
           (file->timeout == 0 || elapsed <= file->timeout) &&
           (file->max_speed == 0 || length <= file->max_speed * fmax(elapsed, 1));
}

static void add_row(struct tracks *tracks, const struct track_world *world, const struct row *row,
                    double time)
{
    struct point to = ground_of(tracks, row->pos, row->has_height);
    if (row->fault != ROW_VALID || !(fabs(to.x) <= COORDINATE_MAX && fabs(to.y) <= COORDINATE_MAX))
        return;
    char digits[ROW_DIGITS_MAX];
    struct text id = row_id(row, digits);
    struct track_anchor *anchor = map_find(&tracks->anchors, id);
    struct box here = {to, to};
    if (anchor)
        *anchor =
            (struct track_anchor){anchor->id, true, to, isfinite(row->heading) ? row->heading : 0,
                                  box_join(anchor->was_seen ? anchor->route : here, here)};
    struct track_entity *entity = entity_of(tracks, world->name.data, id);
    struct text named = {row->faction, row->faction_size};
    const char *faction = NULL;
    if (text_is_name(named))
        faction = key_of(find_or_add(tracks, &tracks->factions, named, sizeof named)).data;

    if (has_path(tracks->file, world, entity, to, time)) {
        draw_to(tracks, entity, to);
    } else {
        entity->drawn = to;
        entity->stroke = NO_STROKE;
    }
    if (faction != entity->faction)
        entity->stroke = NO_STROKE;
    entity->at = to;
    entity->time = time;
    entity->batch = world->batches;
    entity->faction = faction;
}

void tracks_add_batch(struct tracks *tracks, const char *name, const struct batch *batch,
                      double time)
{
    struct track_world *world = find_or_add(tracks, &tracks->worlds, text_of(name), sizeof *world);
    world->batches++;
    if (batch->run.data && !text_equal(batch->run, world->run)) {
        world->run = arena_copy(&tracks->arena, batch->run);
        world->present_since = world->batches;
    }
    for (size_t i = 0; i < batch->gone_count; i++)
        entity_of(tracks, name, batch->gone[i])->batch = 0;
    for (size_t i = 0; i < batch->teleported_count; i++)
        entity_of(tracks, name, batch->teleported[i])->batch = 0;
    for (size_t i = 0; i < batch->row_count; i++)
        add_row(tracks, world, &batch->rows[i], time);
    if (batch->full)
        world->present_since = world->batches;
}

bool tracks_find_anchor(const struct tracks *tracks, const char *id, struct point *at,
                        double *heading)
{
    const struct track_anchor *anchor = map_find(&tracks->anchors, text_of(id));
    if (!anchor || !anchor->was_seen)
        return false;
    *at = anchor->at;
    *heading = anchor->heading;
    return true;
}

bool tracks_find_route(const struct tracks *tracks, const char *id, struct box *route)
{
    const struct track_anchor *anchor = map_find(&tracks->anchors, text_of(id));
    if (anchor && anchor->was_seen)
        *route = anchor->route;
    return anchor && anchor->was_seen;
}
