/* Handing a commit to the writer's thread, and acting on its outcome. */
#ifndef DAEMON_JOURNAL_JOURNAL_COMMIT_H
#define DAEMON_JOURNAL_JOURNAL_COMMIT_H

#include "daemon/journal/journal.h"

void journal_commit_open(struct journal *journal);
void journal_commit_close(struct journal *journal);

/* Begins to write what has been gathered, if there is any and no commit is under way. */
void journal_commit_begin(struct journal *journal);

/* Notes, for the next commit, an outage that ends now. */
void journal_add_outage(struct journal *journal, struct outage outage);

#endif
