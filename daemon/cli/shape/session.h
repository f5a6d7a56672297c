/* What an operation of `picket shape` works on: some zones of a file, which need not be valid. */
#ifndef DAEMON_CLI_SHAPE_SESSION_H
#define DAEMON_CLI_SHAPE_SESSION_H

#include "daemon/cli/command.h"
#include "lib/base/buffer.h"
#include "lib/config/zone_file.h"
#include "lib/polygon_ops/region.h"

struct input_zone {
    const char *id;
    struct zone_fields given;
    /* NULL for a polygon that was let in unchecked. */
    struct zone *zone;
    /* The outline and holes as typed or, for other shapes, one ring of points along the edge. */
    const struct ring *rings;
    size_t ring_count;
    bool is_polygon;
    struct region traced; /* holds that one ring */
};

struct shape_session {
    const struct arguments *arguments;
    struct unchecked_file file;
    ARRAY(struct input_zone) inputs;
    struct map ids;              /* of the file's zones, and of those made since */
    ARRAY(struct value) results; /* for --json */
    struct buffer text;          /* otherwise */
    struct problems problems;
    struct arena arena;
};

/* Reads the zones that the operands after FILE name, or every zone if they name none. Returns
 * false after adding errors. Either way, release with session_close(), which prints the problems.
 */
bool session_open(struct shape_session *session, const struct arguments *arguments,
                  bool must_be_valid);
void session_close(struct shape_session *session);

/* An id like `id` that no zone has yet, which lives as long as the session. */
const char *session_new_id(struct shape_session *session, const char *id);

/* Makes the problems that follow be about the input, and gives its place. */
struct place session_report_on(struct shape_session *session, const struct input_zone *input);

#endif
