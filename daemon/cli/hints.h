/* What a world's part of the `state` reply says about why nothing fires, in words. */
#ifndef DAEMON_CLI_HINTS_H
#define DAEMON_CLI_HINTS_H

#include "lib/base/value.h"

/* Prints on standard output. `lists_everyone` is false where a filter or the reply's size may have
 * left out some who are present. */
void hints_print(const struct value *world, bool lists_everyone);

#endif
