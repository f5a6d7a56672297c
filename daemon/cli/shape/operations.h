/* The operations of `picket shape`. Each adds its results, or its problems, to the session. */
#ifndef DAEMON_CLI_SHAPE_OPERATIONS_H
#define DAEMON_CLI_SHAPE_OPERATIONS_H

#include "daemon/cli/shape/session.h"

struct shape_settings {
    double by, within, length, pieces;
    enum corner corner;
};

typedef void shape_operation(struct shape_session *session, const struct shape_settings *settings);

/* These report. */
shape_operation shape_info, shape_distance, shape_crossings;

/* These give zones. */
shape_operation shape_union, shape_grow, shape_repair;
shape_operation shape_merge_points, shape_subdivide, shape_reverse, shape_sort;

#endif
