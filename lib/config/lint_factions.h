/* Every faction that a zone file names, and the slips in them that would keep a zone silent. */
#ifndef LIB_CONFIG_LINT_FACTIONS_H
#define LIB_CONFIG_LINT_FACTIONS_H

#include "lib/config/factions.h"
#include "lib/config/zone.h"

struct faction_lint;

/* Starts with the names in `factions`. The lint borrows that and all text that it is given, and
 * reports to `problems` each name that differs from an earlier one only in case, unless both are
 * in `distinct`, which may be NULL. */
struct faction_lint *faction_lint_new(const struct factions *factions,
                                      const struct name_set *distinct, struct problems *problems);

/* Notes that `zone` has this owner. Zones that share a default owner give the same `place`. */
void faction_lint_add_owner(struct faction_lint *lint, struct text owner, struct place place,
                            struct text zone);

/* Notes a faction that may capture a zone, and so may come to own it. */
void faction_lint_add_capturer(struct faction_lint *lint, struct text faction, struct place place);

/* Notes that the owner's zones can alarm without enemies among the factions, by their `deny`. */
void faction_lint_excuse_owner(struct faction_lint *lint, struct text owner);

/* Warns of likely misspellings, owners with no possible enemy, and one-way hostility. */
void faction_lint_warn(struct faction_lint *lint);

/* For a file with zones: warns if it has factions, but no owner that they could apply to. */
void faction_lint_warn_if_unowned(struct faction_lint *lint, struct place place);

/* Adds a copy of each name, made in `arena`, to a map of strings. */
void faction_lint_copy_names(const struct faction_lint *lint, struct arena *arena,
                             struct map *names);

void faction_lint_free(struct faction_lint *lint);

/* The same warnings for one zone that is set at run time. `named` is a map of the file's factions.
 */
void faction_lint_zone(const struct zone *zone, struct relations relations, const struct map *named,
                       struct problems *problems);

/* Those of the names, which may repeat, that differ from another only in case, as a list. */
struct value faction_lint_case_twins(const struct text *names, size_t count, struct arena *arena);

#endif
