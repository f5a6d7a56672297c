#include "lib/engine/edits/edit_budget.h"

#include <stdlib.h>

#include "lib/base/share.h"

#define OVERDRAFT_BYTES ((size_t)256 << 20)

static struct text account_key(const void *account)
{
    return text_of(((const struct edit_account *)account)->name);
}

static struct edit_account *find_account(const struct edit_budget *budget, struct text by)
{
    return map_find(&budget->accounts, by.data ? by : TEXT(""));
}

static struct edit_account *charge_account(struct edit_budget *budget, struct text by, size_t bytes)
{
    struct edit_account *account = find_account(budget, by);
    if (!account) {
        account = memory_new(1, sizeof *account + by.size + 1);
        account->budget = budget;
        if (by.size)
            memcpy(account->name, by.data, by.size);
        budget->accounts.key_of = account_key;
        map_add(&budget->accounts, account);
    }
    account->bytes += bytes;
    budget->bytes += bytes;
    return account;
}

void edit_charge_clear(struct edit_charge *charge)
{
    struct edit_account *account = charge->account;
    if (!account)
        return;
    account->bytes -= charge->bytes;
    account->budget->bytes -= charge->bytes;
    if (account->bytes == 0) {
        map_remove(&account->budget->accounts, account);
        free(account);
    }
    *charge = (struct edit_charge){0};
}

void edit_charge_set(struct edit_charge *charge, struct edit_budget *budget, struct text by,
                     size_t bytes)
{
    /* The old account goes last, for `by` may be its name. */
    struct edit_charge old = *charge;
    *charge = (struct edit_charge){charge_account(budget, by, bytes), bytes};
    edit_charge_clear(&old);
}

struct text edit_charge_name(const struct edit_charge *charge)
{
    return text_of(charge->account && *charge->account->name ? charge->account->name : NULL);
}

size_t edit_budget_bytes_by(const struct edit_budget *budget, struct text by)
{
    const struct edit_account *account = find_account(budget, by);
    return account ? account->bytes : 0;
}

void edit_cost_add(struct edit_cost *cost, const struct edit_charge *old, size_t bytes)
{
    cost->added += bytes;
    cost->freed += old ? old->bytes : 0;
    if (old && text_equal(edit_charge_name(old), cost->by))
        cost->freed_of_own += old->bytes;
}

static size_t bytes_max(const struct edit_budget *budget)
{
    return budget->bytes_max ? budget->bytes_max : EDITS_DEFAULT_BUDGET_BYTES;
}

bool edit_cost_fits(const struct edit_cost *cost, struct problems *problems)
{
    if (cost->added <= cost->freed)
        return true;
    if (cost->budget->bytes + cost->added - cost->freed > bytes_max(cost->budget))
        return problems_error(problems, (struct place){0},
                              "run-time edits would take over the limit of %zu MiB; revert or "
                              "delete some, or raise `limits.edit_megabytes`",
                              bytes_max(cost->budget) >> 20);
    struct share_usage own =
        share_usage(cost->share_bytes, bytes_max(cost->budget),
                    edit_budget_bytes_by(cost->budget, cost->by), cost->budget->bytes);
    if (cost->share_bytes != SHARE_ALL && own.held + cost->added - cost->freed_of_own > own.most)
        return problems_error(
            problems, (struct place){0},
            "the run-time edits of \"%.*s\" would take over its share of %.1f MiB; "
            "revert or delete some, or raise the token's `limits.edit_megabytes`",
            TEXT_ARGS(cost->by), (double)own.most / (1 << 20));
    return true;
}

bool edit_budget_is_overdrawn(const struct edit_budget *budget)
{
    return budget->bytes > OVERDRAFT_BYTES && budget->bytes - OVERDRAFT_BYTES > bytes_max(budget);
}

void edit_budget_match(struct edit_budget *copy, const struct edit_budget *original)
{
    size_t cursor = 0;
    copy->bytes_max = original->bytes_max;
    for (const struct edit_account *account; (account = map_next(&original->accounts, &cursor));) {
        size_t copied = edit_budget_bytes_by(copy, account_key(account));
        if (account->bytes > copied)
            charge_account(copy, account_key(account), account->bytes - copied);
    }
}

void edit_budget_free(struct edit_budget *budget)
{
    size_t cursor = 0;
    for (struct edit_account *account; (account = map_next(&budget->accounts, &cursor));)
        free(account);
    map_free(&budget->accounts);
}
