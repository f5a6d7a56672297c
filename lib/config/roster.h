/* Every faction that a zone file names, and the slips in them that would keep a zone silent. */
#ifndef LIB_CONFIG_ROSTER_H
#define LIB_CONFIG_ROSTER_H

#include "lib/config/factions.h"
#include "lib/config/zone.h"

struct roster;

/* Starts with the names in `factions`. A roster borrows that and all text that it is given, and
 * reports to `problems` each name that differs from an earlier one only in case. */
struct roster *roster_new(const struct factions *factions, struct problems *problems);

/* Notes that `zone` has this owner. Zones that share a default owner give the same `place`. */
void roster_add_owner(struct roster *roster, struct text owner, struct place place,
                      struct text zone);

/* Warns of likely misspellings, owners with no possible enemy, and one-way hostility. */
void roster_warn(struct roster *roster);

/* For a file with zones: warns if it has factions, but no owner that they could apply to. */
void roster_warn_if_unowned(struct roster *roster, struct place place);

/* Adds a copy of each name, made in `arena`, to a map of strings. */
void roster_copy_names(const struct roster *roster, struct arena *arena, struct map *names);

void roster_free(struct roster *roster);

#endif
