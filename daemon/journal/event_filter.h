/* Which events, worlds, zones and entities someone asked for, and may see. A filter never changes
 * once it is in use, so any thread may read it. */
#ifndef DAEMON_JOURNAL_EVENT_FILTER_H
#define DAEMON_JOURNAL_EVENT_FILTER_H

#include "daemon/journal/event_head.h"
#include "lib/base/buffer.h"
#include "lib/base/map.h"
#include "lib/base/value.h"
#include "proto/refusal.h"

/* The most names in each of a filter's lists. */
#define FILTER_NAMES_MAX 10000

enum filter_field {
    FILTER_WORLDS,
    FILTER_ZONES,
    FILTER_OWNERS,
    FILTER_ENTITIES,
    FILTER_TYPES,
    FILTER_RELATIONS,
    FILTER_FIELD_COUNT,
};

struct filter;

/* Passes everything at first. Release with filter_free(), which accepts NULL. */
struct filter *filter_new(void);
void filter_free(struct filter *filter);

/* Copies one of a request's lists; an empty list is none. Refuses what is not a list of names. */
bool filter_read_field(struct filter *filter, const struct value *request, enum filter_field field,
                       struct refusal *refusal);

/* A new filter of all the lists; NULL if refused. */
struct filter *filter_read(const struct value *request, struct refusal *refusal);

/* Adds one name to a list. */
void filter_add(struct filter *filter, enum filter_field field, struct text name);

/* A token's bounds: world patterns, and owners. Unlike a list, a bound also hides `config` events
 * that could tell of anything beyond it, and a bound on owners hides where an entity went that left
 * by a step without a path. */
void filter_bound_world(struct filter *filter, const char *pattern);
void filter_bound_exact_world(struct filter *filter, const char *world);
void filter_bound_owner(struct filter *filter, const char *owner);

/* A list's names in turn, in no order, from `*iter` = 0; then absent text. */
struct text filter_next_name(const struct filter *filter, enum filter_field field, size_t *iter);

/* A map of `struct text` that has every name that can pass, going by the list and the bounds; NULL
 * if they do not come to a list. */
const struct map *filter_candidates(const struct filter *filter, enum filter_field field);

/* Roughly how much memory it takes; 0 for NULL. */
size_t filter_bytes(const struct filter *filter);

bool filter_passes_all(const struct filter *filter);

/* Whether a world, zone, owner or entity of this name passes; absent text is a nil owner. */
bool filter_passes(const struct filter *filter, enum filter_field field, struct text name);

bool filter_passes_event(const struct filter *filter, const struct event_head *event);

/* Appends the event, less what the bounds hide, if it passes. Returns whether it does. */
bool filter_append_event(const struct filter *filter, const struct event_head *event,
                         struct buffer *out);

#endif
