/* Zones as results: a subject's own fields, as typed, around a new shape. Each is checked as a
 * zone file would check it, and is given even if that adds errors. */
#ifndef DAEMON_CLI_SHAPE_RESULT_H
#define DAEMON_CLI_SHAPE_RESULT_H

#include "daemon/cli/shape/bench.h"

/* Gives the subject with its shape unchanged. */
void result_add_unchanged(struct bench *bench, const struct subject *subject);

void result_add_circle(struct bench *bench, const struct subject *subject, struct disc circle);

/* Gives a zone for each part: the first has the subject's id, and the others new ones. Points that
 * were not typed in one of the `sources` are rounded, to suit the part's size and `width`. */
void result_add_parts(struct bench *bench, const struct subject *sources, size_t source_count,
                      struct region region, double width);

#endif
