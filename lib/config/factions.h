/* The `factions` of a zone file: each owner's own view of the others. */
#ifndef LIB_CONFIG_FACTIONS_H
#define LIB_CONFIG_FACTIONS_H

#include "lib/base/problems.h"

enum relation { RELATION_UNSTATED, RELATION_NEUTRAL, RELATION_FRIENDLY, RELATION_ENEMY };

/* "neutral", "friendly" or "enemy". */
const char *relation_name(enum relation relation);

/* Reads one of those, or "friend", in any letter case; RELATION_UNSTATED for anything else. */
enum relation relation_parse(struct text text);

struct factions;

/* Reads the map, which may be NULL. Reports every error and leaves out what is in error.
 * Release with factions_free(), which accepts NULL. */
struct factions *factions_read(const struct value *map, struct problems *problems);
void factions_free(struct factions *factions);

/* How a zone of `owner` sees `faction` by the file alone; either may be absent. Never unstated. */
enum relation factions_relation(const struct factions *factions, struct text owner,
                                struct text faction);

/* What the lists of `owner`, which may be "*", say of `faction`. */
enum relation factions_listed(const struct factions *factions, struct text owner,
                              struct text faction);

/* The `others` of `owner`, which may be "*". */
enum relation factions_others(const struct factions *factions, struct text owner);

/* One relation set at run time. */
struct relation_edit {
    struct text owner, faction;
    enum relation relation;
};

/* The factions in the zone file's form, with `edits` laid over the lists. Borrows the strings. */
struct value factions_to_value(const struct factions *factions, const struct relation_edit *edits,
                               size_t edit_count, struct arena *arena);

#endif
