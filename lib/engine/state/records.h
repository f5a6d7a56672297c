/* Stored state, format 2: a run of msgpack maps with text keys. A later record replaces an earlier
 * one about the same thing. Readers ignore keys that they do not know, and writers leave out those
 * that are false, 0 or empty, so a new key needs no new format. A record is known by one key:
 *
 *   world    the name of the world that the next records are about; and `format`
 *   clock    that world's own fields
 *   zone     a zone's alarm and capture, with what its last events need if the zone is lost
 *   entity   an entity, and `in` its presences
 *   drop     the id of an entity that is no longer stored
 *   edit     one run-time edit, or `edits` a list of them; see edits/edit_record.h
 *   stamps   bytes that a fleet keeps with the edits; see world_transfer.h
 *   order    a zone's id, and who is `present` in the order of its lists
 *
 * Clocks, levels, relations, roles and controls are their enums' numbers. */
#ifndef LIB_ENGINE_STATE_RECORDS_H
#define LIB_ENGINE_STATE_RECORDS_H

#include "lib/engine/internal.h"

enum { STATE_FORMAT = 2 };

_Static_assert(WORLD_CLOCK_OWN == 2 && LEVEL_INSIDE == 2 && RELATION_ENEMY == 3 &&
                   ROLE_INTRUDER == 2 && CONTROL_CONTESTED == 2,
               "stored state has these numbers");

/* An entity is stored again at each of its events, so its commonest keys are short. */
#define KEY_FACTION "f"
#define KEY_POSITION "p"
/* Of a presence. */
#define KEY_ZONE "z"
#define KEY_LEVEL "l"
#define KEY_RELATION "r"
#define KEY_ROLE "o"
#define KEY_DISTANCE "d"

enum record_detail {
    RECORD_CHANGE,   /* what outlives a restart; distances are as last measured */
    RECORD_SNAPSHOT, /* the same, with distances measured now where that is quick */
    RECORD_EXACT,    /* also the timers, speeds and waits that a restart forgets */
};

void record_select(struct buffer *out, struct text world);
void record_world(struct buffer *out, const struct world *world, enum record_detail detail);
void record_zone_state(struct buffer *out, const struct zone_state *state,
                       enum record_detail detail);
void record_entity(struct buffer *out, const struct world *world, const struct entity *entity,
                   enum record_detail detail);
void record_drop(struct buffer *out, struct text id);
void record_stamps(struct buffer *out, const struct world *world);
void record_order(struct buffer *out, const struct zone_state *state);

/* Each begins a record whose one value the caller then packs. */
void record_edit(struct buffer *out);
void record_edits(struct buffer *out);

/* Whether the entity is stored between steps. */
static inline bool record_is_kept(const struct entity *entity)
{
    return entity->is_anchor || !list_is_empty(&entity->presences);
}

#endif
