/* Replaces one entity's id in an event, an edit, a state or a zone file. The journal and the
 * recordings share this, so that a recording still gives the journal's events. */
#ifndef LIB_RECORDING_VALUE_ANONYMISE_H
#define LIB_RECORDING_VALUE_ANONYMISE_H

#include "lib/base/value.h"

struct id_renaming {
    struct text id, alias;
    /* Games without sides give each player a faction of their own, named by id. With this, such a
     * faction is renamed too: as an entity's, as an owner and in relations. */
    bool includes_faction;
};

/* Also replaces the label beside the id. The tree then borrows the alias. Returns whether it had
 * the id. */
bool value_anonymise(struct value *tree, const struct id_renaming *renaming, struct arena *arena);

#endif
