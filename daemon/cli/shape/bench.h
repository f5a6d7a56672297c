/* What an operation of `picket shape` works on: some zones of a file, which need not be valid. */
#ifndef DAEMON_CLI_SHAPE_BENCH_H
#define DAEMON_CLI_SHAPE_BENCH_H

#include "daemon/cli/command.h"
#include "lib/base/buffer.h"
#include "lib/config/zone.h"
#include "lib/shape/region.h"

struct subject {
    const char *id;
    struct zone_draft draft;
    /* NULL for a polygon that was let in unchecked. */
    struct zone *zone;
    /* The outline and holes as typed or, for other shapes, one ring of points along the edge. */
    const struct ring *rings;
    size_t ring_count;
    bool is_polygon;
    struct region traced; /* holds that one ring */
};

struct bench {
    const struct arguments *arguments;
    struct zone_context context;
    ARRAY(struct subject) subjects;
    struct map ids;              /* of the file's zones, and of those made since */
    ARRAY(struct value) results; /* for --json */
    struct buffer text;          /* otherwise */
    struct problems problems;
    struct arena arena;
};

/* Reads the zones that the operands after FILE name, or every zone if they name none. Returns
 * false after adding errors. Either way, release with bench_close(), which prints the problems. */
bool bench_open(struct bench *bench, const struct arguments *arguments, bool must_be_valid);
void bench_close(struct bench *bench);

/* An id like `id` that no zone has yet, which lives as long as the bench. */
const char *bench_new_id(struct bench *bench, const char *id);

/* Makes the problems that follow be about the subject, and gives its place. */
struct place bench_blame(struct bench *bench, const struct subject *subject);

#endif
