#include "lib/svg/palette.h"

#include "lib/base/memory.h"
#include "lib/base/suggest.h"

/* All are dark enough for text on a pale ground. */
static const struct {
    const char *code;
    const char *expected_for[4];
} colours[PALETTE_SIZE] = {
    {"#1f66c1", {"blue", "west", "blufor", "us"}},
    {"#cc3333", {"red", "east", "opfor", "ussr"}},
    {"#21894a", {"green", "guer", "independent", "fia"}},
    {"#8549ba", {"purple", "civ", "civilian"}},
    {"#cf6a00", {"orange"}},
    {"#0b8a96", {"teal", "cyan"}},
    {"#c73e93", {"pink"}},
    {"#8f8200", {"yellow"}},
    {"#7d4b2a", {"brown"}},
    {"#27305e", {"black"}},
};

static size_t slot_of(const struct palette *palette, const char *faction)
{
    size_t slot = 0;
    while (slot < PALETTE_SIZE && !text_is(text_of(palette->factions[slot]), faction))
        slot++;
    return slot;
}

void palette_reserve(struct palette *palette, const char *faction)
{
    for (size_t slot = 0; faction && slot < PALETTE_SIZE; slot++)
        for (size_t i = 0; !palette->factions[slot] && i < COUNT_OF(colours->expected_for); i++) {
            const char *name = colours[slot].expected_for[i];
            if (name && text_is_ignoring_case(text_of(faction), name))
                palette->factions[slot] = faction;
        }
}

const char *palette_colour(struct palette *palette, const char *faction)
{
    if (!faction) {
        palette->has_no_faction = true;
        return PALETTE_NO_FACTION;
    }
    size_t slot = slot_of(palette, faction);
    if (slot == PALETTE_SIZE)
        slot = slot_of(palette, NULL);
    if (slot == PALETTE_SIZE) {
        palette->has_others = true;
        return PALETTE_OTHERS;
    }
    palette->factions[slot] = faction;
    return colours[slot].code;
}
