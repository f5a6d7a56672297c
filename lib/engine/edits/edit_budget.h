/* The memory that an engine's edits take, in all and by who made them. */
#ifndef LIB_ENGINE_EDITS_EDIT_BUDGET_H
#define LIB_ENGINE_EDITS_EDIT_BUDGET_H

#include "lib/base/map.h"
#include "lib/base/problems.h"

#define EDITS_DEFAULT_BUDGET_BYTES ((size_t)2560 << 20)

/* Empty when zeroed. It must not move. */
struct edit_budget {
    size_t bytes;
    size_t bytes_max; /* 0 for EDITS_DEFAULT_BUDGET_BYTES */
    struct map accounts;
};

/* It exists while something is charged to it. */
struct edit_account {
    struct edit_budget *budget;
    size_t bytes;
    char name[]; /* empty for edits by nobody in particular */
};

/* What one edit or named value is charged. None when zeroed. */
struct edit_charge {
    struct edit_account *account;
    size_t bytes;
};

/* `by` may be absent. */
void edit_charge_set(struct edit_charge *charge, struct edit_budget *budget, struct text by,
                     size_t bytes);
void edit_charge_clear(struct edit_charge *charge);

/* Absent text for nobody in particular. */
struct text edit_charge_name(const struct edit_charge *charge);

size_t edit_budget_bytes_by(const struct edit_budget *budget, struct text by);

/* What a request would do to the budget. Start one with its first three fields. */
struct edit_cost {
    const struct edit_budget *budget;
    struct text by;
    size_t share_bytes; /* see lib/base/share.h */
    size_t added, freed, freed_of_own;
};

/* Counts `bytes` in place of `old`, which may be NULL. */
void edit_cost_add(struct edit_cost *cost, const struct edit_charge *old, size_t bytes);

/* Returns false, with an error, if it takes more memory than before and passes a limit. */
bool edit_cost_fits(const struct edit_cost *cost, struct problems *problems);

/* Whether removals, which the budget does not refuse, have gone far past it. */
bool edit_budget_is_overdrawn(const struct edit_budget *budget);

/* Charges `copy` for what `original` is charged and it is not, so that both have the same room. */
void edit_budget_match(struct edit_budget *copy, const struct edit_budget *original);

/* Requires that nothing is charged, but for edit_budget_match(). */
void edit_budget_free(struct edit_budget *budget);

#endif
