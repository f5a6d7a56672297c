/* What a world's part of the `state` reply says about why nothing fires, in words. */
#ifndef DAEMON_CLI_STATUS_HINTS_H
#define DAEMON_CLI_STATUS_HINTS_H

#include "lib/base/value.h"

/* Prints on standard output. `lists_everyone` is false where a filter or the reply's size may have
 * left out some who are present. */
void status_hints_print(const struct value *world, bool lists_everyone);

/* Prints what the daemon has turned away: batches and rows, and the runs of a second server. */
void status_hints_print_refusals(const struct value *world);

#endif
