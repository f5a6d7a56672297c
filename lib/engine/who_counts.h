/* Who counts at a zone: for its alarm, its warnings and its capture. */
#ifndef LIB_ENGINE_WHO_COUNTS_H
#define LIB_ENGINE_WHO_COUNTS_H

#include "lib/engine/internal.h"

/* Why an entity does not count at a zone: the first of these that applies. */
enum exemption { EXEMPT_NOT, EXEMPT_RELATION, EXEMPT_KIND, EXEMPT_DISARMED, EXEMPT_SHIELDED };

/* Below every zone's priority. */
#define PRIORITY_NONE INT64_MIN

enum exemption exemption_of(const struct zone *zone, enum relation relation, struct text kind,
                            bool is_armed, bool is_shielded);

enum exemption exemption_of_presence(const struct presence *presence);

/* The side that the presence would be on at `level`. */
enum side side_of(const struct presence *presence, enum level level);

/* The zone of highest priority that the entity is inside, which shields it from those of lower;
 * NULL if it is inside none. */
const struct zone *shield_of(const struct entity *entity);

#endif
