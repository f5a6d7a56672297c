/* Who is whose enemy: the `factions` of a zone file, and the relations set at run time over them.
 */
#ifndef LIB_CONFIG_FACTIONS_H
#define LIB_CONFIG_FACTIONS_H

#include "lib/base/problems.h"

enum relation { RELATION_UNSTATED, RELATION_NEUTRAL, RELATION_FRIENDLY, RELATION_ENEMY };

/* "neutral", "friendly" or "enemy". */
const char *relation_name(enum relation relation);

/* Reads one of those, or "friend", in any letter case; RELATION_UNSTATED for anything else. */
enum relation relation_parse(struct text text);

/* How an owner, which may be "*", sees one faction. */
struct relation_edit {
    struct text owner, faction;
    enum relation relation;
};

/* Each owner's lists, and its `others`. */
struct factions;

/* Reads the map, which may be NULL. Reports every error and leaves out what is in error.
 * Release with factions_free(), which accepts NULL. */
struct factions *factions_read(const struct value *map, struct problems *problems);
struct factions *factions_new(void);
void factions_free(struct factions *factions);

/* Moves the faction to one of the owner's lists, or with RELATION_UNSTATED out of them. */
void factions_set(struct factions *factions, struct relation_edit edit);

/* What the lists of `owner`, which may be "*", say of `faction`. `factions` may be NULL. */
enum relation factions_listed(const struct factions *factions, struct text owner,
                              struct text faction);

/* Whether any owner has an `others` that is not `neutral`, which only restates the default. */
bool factions_use_others(const struct factions *factions);

/* A file's factions, and lists that go before them. */
struct relations {
    const struct factions *file;
    const struct factions *edited; /* may be NULL */
};

/* How a zone of `owner` sees `faction`; either may be absent. Never RELATION_UNSTATED. */
enum relation relations_find(struct relations relations, struct text owner, struct text faction);

/* The same by the file alone. */
enum relation factions_relation(const struct factions *factions, struct text owner,
                                struct text faction);

/* Whether any faction, or none, is an enemy of `owner`, which may be absent. */
bool relations_have_enemy(struct relations relations, struct text owner);

/* As the `factions` of a zone file. Borrows the names. */
struct value relations_to_value(struct relations relations, struct arena *arena);

#endif
