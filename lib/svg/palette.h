/* A colour for each faction in a picture. */
#ifndef LIB_SVG_PALETTE_H
#define LIB_SVG_PALETTE_H

#include <stdbool.h>

#define PALETTE_SIZE 10
#define PALETTE_NO_FACTION "#6b7280"
#define PALETTE_OTHERS "#a39171"

/* Empty when zeroed. Names are borrowed. */
struct palette {
    const char *factions[PALETTE_SIZE]; /* who has each colour; NULL while it is free */
    bool has_no_faction, has_others;
};

/* Gives a faction such as "blue" or "OPFOR" the colour that people expect, if that is free. Call it
 * for all factions before palette_colour(). Both accept NULL. */
void palette_reserve(struct palette *palette, const char *faction);

/* The faction's colour: the next free one if it has none, and PALETTE_OTHERS once none is. */
const char *palette_colour(struct palette *palette, const char *faction);

#endif
