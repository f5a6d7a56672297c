#include "lib/engine/refused_input_log.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    REJECTIONS_MAX = BATCH_REJECTED_LISTED,
    /* A late batch or two from the last mission is no sign of a second server. */
    RETURNS_MIN = 3,
    RETURN_GAP_SECONDS = 60,
};

void refusals_free(struct refusals *refusals)
{
    free(refusals->message);
    free(refusals->rejections.items);
}

void refusals_note_batch(struct refusals *refusals, const char *message, double now)
{
    refusals->batches++;
    refusals->batch_at = now;
    free(refusals->message);
    refusals->message = memory_copy_string(message);
}

static struct rejection *find(const struct refusals *refusals, struct text id)
{
    for (size_t i = 0; i < refusals->rejections.count; i++) {
        struct rejection *rejection = &refusals->rejections.items[i];
        if (text_equal(id, (struct text){rejection->id, rejection->id_size}))
            return rejection;
    }
    return NULL;
}

const struct rejection *refusals_find(const struct refusals *refusals, struct text id)
{
    return find(refusals, id);
}

void refusals_forget(struct refusals *refusals, struct text id)
{
    struct rejection *rejection = find(refusals, id);
    if (rejection)
        *rejection = refusals->rejections.items[--refusals->rejections.count];
}

/* A new one, or else the oldest. */
static struct rejection *spare_rejection(struct refusals *refusals)
{
    if (refusals->rejections.count < REJECTIONS_MAX)
        return ARRAY_ADD(&refusals->rejections);
    struct rejection *oldest = refusals->rejections.items;
    for (size_t i = 1; i < REJECTIONS_MAX; i++)
        if (refusals->rejections.items[i].at < oldest->at)
            oldest = &refusals->rejections.items[i];
    return oldest;
}

void refusals_note_rows(struct refusals *refusals, const struct batch *batch,
                        const struct batch_result *result, double now)
{
    refusals->rows += batch->row_count - result->accepted;
    for (size_t i = 0; i < result->rejected_count; i++) {
        refusals->row_fault = result->rejected[i].fault;
        refusals->row_at = now;
        char digits[ROW_DIGITS_MAX];
        struct text id = row_id(&batch->rows[result->rejected[i].index], digits);
        if (!id.data || id.size > TEXT_NAME_MAX)
            continue;
        struct rejection *rejection = find(refusals, id);
        if (!rejection)
            rejection = spare_rejection(refusals);
        *rejection = (struct rejection){now, refusals->row_fault, (uint8_t)id.size, {0}};
        memcpy(rejection->id, id.data, id.size);
    }
}

void refusals_note_run(struct refusals *refusals, struct text run, double now)
{
    uint64_t hash = XXH3_64bits(run.data, run.size);
    for (size_t i = 0; i < refusals->runs_seen && i < REFUSALS_RUNS_KEPT; i++) {
        if (refusals->run_hashes[i] != hash)
            continue;
        if (now - refusals->return_at > RETURN_GAP_SECONDS)
            refusals->returns = 0;
        refusals->returns += refusals->returns < RETURNS_MIN;
        refusals->return_at = now;
        return;
    }
    refusals->run_hashes[refusals->runs_seen++ % REFUSALS_RUNS_KEPT] = hash;
}

bool refusals_runs_alternate(const struct refusals *refusals, double now)
{
    return refusals->returns >= RETURNS_MIN && now - refusals->return_at <= RETURN_GAP_SECONDS;
}
