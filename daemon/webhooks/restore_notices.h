/* Which webhooks have yet to be told that the journal was restored from a backup. That is kept in
 * the journal, by the name of each one's cursor, so that it outlasts restarts. */
#ifndef DAEMON_WEBHOOKS_RESTORE_NOTICES_H
#define DAEMON_WEBHOOKS_RESTORE_NOTICES_H

#include "daemon/journal/journal.h"

bool restore_notice_is_due(const struct journal *journal, const char *cursor_name);
void restore_notice_set_due(struct journal *journal, const char *cursor_name, bool is_due);

#endif
