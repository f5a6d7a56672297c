/* Where entities went and where alarms rose, gathered for one map. What is out of view, or too
 * fine to show, is dropped as it comes, so memory follows the picture and not the recording. */
#ifndef LIB_SVG_COLLECT_TRACKS_H
#define LIB_SVG_COLLECT_TRACKS_H

#include "lib/config/zone_file.h"
#include "lib/engine/event.h"
#include "lib/engine/position_batch.h"
#include "lib/svg/canvas.h"

/* Past these, the rest are left out and `is_cut_short` is set. */
#define TRACKS_POINTS_MAX 2000000
#define TRACKS_MARKS_MAX 20000

/* A stretch that one entity went without a teleport or a change of faction. */
struct stroke {
    const char *faction; /* NULL for none */
    ARRAY(struct point) points;
};

struct mark {
    enum event_type type;
    struct point at;
    double time;
    const char *zone, *entity;
};

struct tracks {
    ARRAY(struct stroke) strokes;
    ARRAY(struct mark) marks;
    bool is_cut_short;

    const struct zone_file *file;
    const struct canvas *canvas;
    struct map entities, worlds, factions, anchors;
    size_t point_count;
    struct buffer key;
    struct arena arena;
};

/* The file and the canvas must outlast the tracks. Release with tracks_free(). */
struct tracks tracks_new(const struct zone_file *file, const struct canvas *canvas);
void tracks_free(struct tracks *tracks);

/* Give the events of a step first, and then its batch, with the name of its world. Of the
 * events, only alarms, breaches, escalations and inbound warnings are kept. */
void tracks_add_event(struct tracks *tracks, const struct event *event);
void tracks_add_batch(struct tracks *tracks, const char *name, const struct batch *batch,
                      double time);

/* Where the entity with this id was last reported, in any world, and its heading. Returns false if
 * no zone follows it, or it never was. */
bool tracks_find_anchor(const struct tracks *tracks, const char *id, struct point *at,
                        double *heading);

/* The same for the box around everywhere that it was. */
bool tracks_find_route(const struct tracks *tracks, const char *id, struct box *route);

#endif
