/* The zones that an operation prints: an input's own fields, as typed, with a new shape. Each is
 * checked as in a zone file, and is printed even if that finds errors. */
#ifndef DAEMON_CLI_SHAPE_RESULT_ZONES_H
#define DAEMON_CLI_SHAPE_RESULT_ZONES_H

#include "daemon/cli/shape/session.h"

/* Gives the input with its shape unchanged. */
void result_add_unchanged(struct shape_session *session, const struct input_zone *input);

void result_add_circle(struct shape_session *session, const struct input_zone *input,
                       struct disc circle);

/* Gives a zone for each part: the first has the input's id, and the others new ones. Points that
 * were not typed in one of the `sources` are rounded, to suit the part's size and `width`. */
void result_add_parts(struct shape_session *session, const struct input_zone *sources,
                      size_t source_count, struct region region, double width);

#endif
