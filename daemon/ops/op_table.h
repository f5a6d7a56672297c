/* Every op. */
#ifndef DAEMON_OPS_OP_TABLE_H
#define DAEMON_OPS_OP_TABLE_H

#include "daemon/ops/op.h"

/* NULL for an unknown name. */
const struct op *op_table_find(struct text name);

#endif
