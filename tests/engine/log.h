/* Events, kept past their callback. */
#ifndef TESTS_ENGINE_LOG_H
#define TESTS_ENGINE_LOG_H

#include "lib/engine/event.h"

enum { LOG_NAME_BYTES = 24 };

struct entry {
    size_t index; /* its place in the log */
    uint64_t seq, episode;
    enum event_type type;
    enum level from, to;
    enum relation relation;
    enum reason reason;
    double time, distance, pos[3];
    double bearing, eta;
    size_t pos_count, intruders, inside;
    enum control control;
    bool has_vanished, has_stayed, has_no_path;
    char world[LOG_NAME_BYTES], zone[LOG_NAME_BYTES], owner[LOG_NAME_BYTES];
    char entity[LOG_NAME_BYTES], faction[LOG_NAME_BYTES], kind[LOG_NAME_BYTES],
        label[LOG_NAME_BYTES];
    char detail[96]; /* a zone's name and meta, and its counts; or what a `config` event changed */
};

/* Empty when zeroed. Release with free(log.list.items). */
struct log {
    ARRAY(struct entry) list;
};

void log_add(struct log *log, const struct event *event);

static inline bool entry_is_presence(const struct entry *entry)
{
    return entry->type <= EVENT_CHANGE;
}

static inline bool entry_is_alarm(const struct entry *entry)
{
    return (entry->type >= EVENT_ALARM && entry->type <= EVENT_CLEAR) ||
           entry->type == EVENT_ESCALATE;
}

/* Whether both logs have the same events in the same order, but for `seq` and `episode`. If not,
 * appends the first that differ. */
bool log_equal(const struct log *a, const struct log *b, struct buffer *difference);

/* Appends a short line, such as `5 enter base/blue a outside>ring enemy moved`. */
void entry_describe(const struct entry *entry, struct buffer *out);

#endif
