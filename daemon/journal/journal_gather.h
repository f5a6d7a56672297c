/* Filling the next commit, and choosing when it is written. journal.h declares the rest. */
#ifndef DAEMON_JOURNAL_JOURNAL_GATHER_H
#define DAEMON_JOURNAL_JOURNAL_GATHER_H

#include "daemon/journal/journal.h"

void journal_gather_open(struct journal *journal);
void journal_gather_close(struct journal *journal);

#endif
