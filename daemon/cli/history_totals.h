/* `history --by`: spans added up for each entity or each zone, longest time first. */
#ifndef DAEMON_CLI_HISTORY_TOTALS_H
#define DAEMON_CLI_HISTORY_TOTALS_H

#include "daemon/cli/history_output.h"
#include "daemon/cli/history_spans.h"

/* Requires a sorted history. Its times are only those within its range. */
void history_print_totals(const struct history *history, bool by_zone, struct report *report);

#endif
