/* Where entities went and where alarms rose, gathered for one map. What is out of view, or too
 * fine to show, is dropped as it comes, so memory follows the picture and not the recording. */
#ifndef LIB_SHAPE_TRACKS_H
#define LIB_SHAPE_TRACKS_H

#include "lib/config/zone_file.h"
#include "lib/engine/batch.h"
#include "lib/engine/event.h"
#include "lib/shape/canvas.h"

/* Past these, the rest are left out and `is_cut_short` is set. */
#define TRACKS_POINTS_MAX 2000000
#define TRACKS_MARKS_MAX 20000

/* A stretch that one entity went without a teleport or a change of faction. */
struct stroke {
    const char *faction; /* NULL for none */
    ARRAY(struct point) points;
};

struct mark {
    bool is_breach;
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
    struct map walkers, worlds, factions;
    size_t point_count;
    struct buffer key;
    struct arena arena;
};

/* The file and the canvas must outlast the tracks. Release with tracks_free(). */
struct tracks tracks_new(const struct zone_file *file, const struct canvas *canvas);
void tracks_free(struct tracks *tracks);

/* Give the events of a step first, and then its batch, with the name of its world. Of the
 * events, only alarms and breaches are kept. */
void tracks_add_event(struct tracks *tracks, const struct event *event);
void tracks_add_batch(struct tracks *tracks, const char *name, const struct batch *batch,
                      double time);

#endif
